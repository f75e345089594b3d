"""Long polling, for browsers that refuse a WebSocket, as iPhones are reported to under a self-signed certificate."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, suppress
from dataclasses import dataclass, field

from aiohttp import web

from streamtext.server.client import MAX_MESSAGE_BYTES, Client, Hear

HOLD_SECONDS = 2.0  # for which a poll waits: a browser has only six connections to a server, for all its tabs
EXPIRY_SECONDS = 10.0  # without a poll, after which a client has left


@dataclass
class Session:
    client: Client
    polled: asyncio.Event = field(default_factory=asyncio.Event)
    has_ended: bool = False

    def end(self) -> None:
        self.has_ended = True
        self.client.offer(None)
        self.polled.set()


class Polling:
    """POST to the path opens a session, at the `Location` in the reply (page/channel.js).

    There, GET gives an array of the messages that wait, POST sends a text, and DELETE leaves. After that it is 404.
    """

    def __init__(self, join: Callable[[web.Request], AbstractAsyncContextManager[Client]], hear: Hear) -> None:
        self._join, self._hear = join, hear
        self._sessions: dict[str, Session] = {}
        self._expiries: set[asyncio.Task[None]] = set()

    def routes(self, path: str) -> list[web.RouteDef]:
        session = path + "/sessions/{name}"
        return [
            web.post(path, self._open),
            web.get(session, self._poll, allow_head=False),
            web.post(session, self._receive),
            web.delete(session, self._leave),
        ]

    async def _open(self, request: web.Request) -> web.Response:
        membership, name = AsyncExitStack(), secrets.token_urlsafe(16)
        self._sessions[name] = session = Session(await membership.enter_async_context(self._join(request)))
        session.client.drop = session.end
        self._expiries.add(expiry := asyncio.create_task(self._expire(name, membership)))
        expiry.add_done_callback(self._expiries.discard)
        return web.Response(status=201, headers={"Location": f"{request.path}/sessions/{name}"})

    async def _expire(self, name: str, membership: AsyncExitStack) -> None:
        session = self._sessions[name]
        async with membership:
            with suppress(TimeoutError):
                while not session.has_ended:
                    await asyncio.wait_for(session.polled.wait(), EXPIRY_SECONDS)
                    session.polled.clear()
            del self._sessions[name]

    async def _poll(self, request: web.Request) -> web.Response:
        session, texts = self._session(request), []
        session.polled.set()
        with suppress(TimeoutError):
            async with asyncio.timeout(HOLD_SECONDS):
                if not (texts := await session.client.take()):
                    session.end()
                    raise web.HTTPNotFound
        return web.json_response(text=f"[{','.join(texts)}]", headers={"Cache-Control": "no-store"})

    async def _receive(self, request: web.Request) -> web.Response:
        session, body = self._session(request), await request.read()
        if len(body) > MAX_MESSAGE_BYTES:
            raise web.HTTPRequestEntityTooLarge(MAX_MESSAGE_BYTES, len(body))
        await self._hear(session.client.request, body.decode(errors="replace"))
        return web.Response(status=204)

    async def _leave(self, request: web.Request) -> web.Response:
        self._session(request).end()
        return web.Response(status=204)

    def _session(self, request: web.Request) -> Session:
        if not (session := self._sessions.get(request.match_info["name"])) or session.has_ended:
            raise web.HTTPNotFound
        return session
