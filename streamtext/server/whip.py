"""WHIP: a camera POSTs an SDP offer to send video. It is WHEP with the picture going the other way."""

import asyncio
from contextlib import suppress

import av
from aiohttp import web
from aiortc import MediaStreamTrack, RTCIceServer
from aiortc.mediastreams import MediaStreamError

from streamtext.server.peer import answer_sender
from streamtext.server.sessions import Session, Sessions
from streamtext.sources.browser import BrowserCamera


class Whip(Sessions):
    """One camera at a time. The newest takes over, so that a page which was reloaded need not wait for its old self."""

    path = "/whip"
    expected = "an offer to send VP8 or H.264 video"

    def __init__(self, camera: BrowserCamera, servers: list[RTCIceServer]) -> None:
        super().__init__(servers)
        self._camera = camera
        self._receiving: asyncio.Task[None] | None = None

    async def join(self, request: web.Request) -> web.Response:
        async def negotiate(session: Session, offer: str, address: str) -> str:
            sdp, track = await answer_sender(session.peer, offer, address)
            for other in self.sessions.values():
                if other is not session:
                    other.over.set()
            self._receiving = receiving = asyncio.create_task(self._receive(track))
            session.life.add_done_callback(lambda _: receiving.cancel())
            return sdp

        return await self.open(request, await self.offer_in(request), negotiate)

    async def _receive(self, track: MediaStreamTrack) -> None:
        with suppress(MediaStreamError):
            while isinstance(picture := await track.recv(), av.VideoFrame):
                self._camera.put(picture)
