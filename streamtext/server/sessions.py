"""What WHEP and WHIP share: POST an SDP offer, get the answer and a session's address, and DELETE that to leave."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress

from aiohttp import web
from aiortc import RTCIceServer

from streamtext.server.peer import new_peer, pruned

CONNECT_WITHIN = 15.0
"""Seconds. aiortc would wait for ever for a peer that never calls."""
ARRIVED_AT = "Streamtext-Arrived-At"
"""The header in which the app tells a job's server at which local address the viewer reached it."""
BEHIND_APP = web.AppKey("behind_app", bool)


class Session:
    """One peer, from its offer until it leaves, fails or never connects."""

    def __init__(self, servers: list[RTCIceServer]) -> None:
        self.peer, self.over = new_peer(servers), asyncio.Event()
        self.peer.on("connectionstatechange", self._on_change)
        self.life = asyncio.create_task(self._live())

    def _on_change(self) -> None:
        if self.peer.connectionState in ("failed", "closed"):
            self.over.set()

    async def _live(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self.over.wait(), CONNECT_WITHIN)
        if self.peer.connectionState == "connected":
            await self.over.wait()
        await self.peer.close()


Negotiate = Callable[[Session, str, str], Awaitable[str]]
"""Gives the answer to an offer that reached the server at a local address."""


class Sessions:
    path: str
    expected: str

    def __init__(self, servers: list[RTCIceServer]) -> None:
        self.sessions: dict[str, Session] = {}
        self._servers = servers

    @staticmethod
    async def describe(_: web.Request) -> web.Response:
        """The answer to OPTIONS, which some clients ask before they offer (RFC 9725, section 4.2)."""
        return web.Response(headers={"Allow": "OPTIONS, POST", "Accept-Post": "application/sdp"})

    @staticmethod
    async def offer_in(request: web.Request) -> str:
        if request.content_type != "application/sdp":
            raise web.HTTPUnsupportedMediaType(text="Expected an offer of type application/sdp.")
        return (await request.read()).decode(errors="replace")

    async def open(self, request: web.Request, offer: str, negotiate: Negotiate) -> web.Response:
        name = secrets.token_urlsafe(16)
        self.sessions[name] = session = Session(self._servers)
        session.life.add_done_callback(lambda _: self.sessions.pop(name))
        offer = pruned(offer, crossing_nat=bool(self._servers))
        address = request.get_extra_info("sockname")[0]
        if request.app[BEHIND_APP]:
            address = request.headers.get(ARRIVED_AT, address)
        try:
            sdp = await negotiate(session, offer, address)
        except Exception as error:  # aiortc's parser raises whatever a malformed line happens to cause
            session.over.set()
            raise web.HTTPBadRequest(text=f"Expected {self.expected}: {error}") from None
        headers = {"Location": f"{self.path}/sessions/{name}"}
        return web.Response(status=201, body=sdp.encode(), content_type="application/sdp", headers=headers)

    async def leave(self, request: web.Request) -> web.Response:
        if not (session := self.sessions.get(request.match_info["name"])):
            raise web.HTTPNotFound
        session.over.set()
        await asyncio.shield(session.life)
        return web.Response()

    async def close(self) -> None:
        for session in self.sessions.values():
            session.over.set()
        await asyncio.gather(*(session.life for session in self.sessions.values()))
