"""The search page: hits with their pictures, and the indexed videos to play them in."""

import asyncio
from pathlib import Path

from aiohttp import web

from streamtext.errors import StreamtextError
from streamtext.jobs.search import query
from streamtext.jobs.search.store import Index
from streamtext.matching import marked, pieces_of
from streamtext.server.app import PAGE, Server, image
from streamtext.server.history import number_in
from streamtext.server.sessions import BEHIND_APP
from streamtext.server.start.routes import attachment
from streamtext.server.start.sources import jpeg
from streamtext.sources import open_source


class SearchPage:
    """A request names an entry, never a path, so only indexed files are served. The page opens with `words`."""

    def __init__(self, index: Index, words: str = "") -> None:
        self._index, self._words = index, words

    def add_to(self, server: Server) -> None:
        server.front_page, server.history.index = PAGE / "search" / "search.html", self._index
        server.app.add_routes(
            [
                web.get("/search", self._about),
                web.get("/search/hits", self._hits),
                web.get(r"/search/entries/{id:\d{1,18}}/video", self._video),
                web.get(r"/search/entries/{id:\d{1,18}}/frame.jpg", self._frame),
            ]
        )

    async def _about(self, request: web.Request) -> web.Response:
        total = await asyncio.to_thread(self._index.count)
        return web.json_response({"words": self._words, "total": total, "has_start_page": request.app[BEHIND_APP]})

    async def _hits(self, request: web.Request) -> web.Response:
        words, limit = request.query.get("q", ""), number_in(request, "limit") or query.DEFAULT_LIMIT
        try:
            hits = await asyncio.to_thread(query.find, self._index, words, limit) if pieces_of(words) else []
        except StreamtextError as error:
            raise web.HTTPBadRequest(text=str(error)) from None
        return web.json_response(
            [
                {
                    **hit.to_dict(),
                    "source": query.shown_name(hit.source),
                    "id": hit.id,
                    "parts": marked(hit.text, hit.spans),
                    "size": hit.size,
                    "picture": hit.picture,
                }
                for hit in hits
            ]
        )

    def _file(self, request: web.Request) -> Path:
        file = self._index.file_of(int(request.match_info["id"]))
        if not (file and file.is_file()):
            raise web.HTTPNotFound(text="The video is not there.")
        return file

    async def _video(self, request: web.Request) -> web.FileResponse:
        return attachment(await asyncio.to_thread(self._file, request))

    async def _frame(self, request: web.Request) -> web.Response:
        def decode() -> bytes | None:
            with open_source(self._file(request), start=float(request.query.get("time", 0))) as source:
                return next(map(jpeg, source), None)

        try:
            return image(await asyncio.to_thread(decode), "image/jpeg")
        except (ValueError, StreamtextError):
            raise web.HTTPNotFound(text="There is no frame at that time.") from None
