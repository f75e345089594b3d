"""WHEP: a player POSTs an SDP offer to receive the annotated picture."""

from aiohttp import web

from streamtext.server.broadcast import Broadcast, Viewer
from streamtext.server.peer import answer_viewer
from streamtext.server.sessions import Session, Sessions

MOST_VIEWERS = 32


class Whep(Sessions):
    path = "/whep"
    expected = "an offer to receive H.264 video"

    async def join(self, request: web.Request, broadcast: Broadcast) -> web.Response:
        async def negotiate(session: Session, offer: str, address: str) -> str:
            viewer = Viewer(broadcast)
            session.life.add_done_callback(lambda _: viewer.stop())
            return await answer_viewer(session.peer, offer, viewer, address)

        offer = await self.offer_in(request)
        if len(self.sessions) >= MOST_VIEWERS:
            raise web.HTTPServiceUnavailable(text=f"There are already {MOST_VIEWERS} viewers.")
        return await self.open(request, offer, negotiate)
