"""WHEP: a player POSTs an SDP offer, gets the answer and the address of its session, and DELETEs that to leave."""

import asyncio
import secrets
from contextlib import suppress

from aiohttp import web

from streamtext.server.broadcast import Broadcast, Viewer
from streamtext.server.peer import answer, new_peer

MOST_VIEWERS = 32
CONNECT_WITHIN = 15.0
"""Seconds. aiortc would wait for ever for a peer that never calls."""


class Session:
    """One viewer, from its offer until it leaves, fails or never connects."""

    def __init__(self, broadcast: Broadcast) -> None:
        self.peer, self.viewer, self.over = new_peer(), Viewer(broadcast), asyncio.Event()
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
        self.viewer.stop()
        await self.peer.close()


class Whep:
    def __init__(self) -> None:
        self.sessions: dict[str, Session] = {}

    async def join(self, request: web.Request, broadcast: Broadcast) -> web.Response:
        if request.content_type != "application/sdp":
            raise web.HTTPUnsupportedMediaType(text="Expected an offer of type application/sdp.")
        offer = (await request.read()).decode(errors="replace")
        if len(self.sessions) >= MOST_VIEWERS:
            raise web.HTTPServiceUnavailable(text=f"There are already {MOST_VIEWERS} viewers.")
        name = secrets.token_urlsafe(16)
        self.sessions[name] = session = Session(broadcast)
        session.life.add_done_callback(lambda _: self.sessions.pop(name))
        try:
            sdp = await answer(session.peer, offer, session.viewer, request.get_extra_info("sockname")[0])
        except Exception as error:  # aiortc's parser raises whatever a malformed line happens to cause
            session.over.set()
            raise web.HTTPBadRequest(text=f"Expected an offer to receive H.264 video: {error}") from None
        headers = {"Location": f"/whep/sessions/{name}"}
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
