"""The live page's History: an index of what this run's sources have shown."""

import asyncio
from typing import Any

from aiohttp import web

from streamtext.errors import StreamtextError
from streamtext.jobs.search import query
from streamtext.jobs.search.entry import Hit
from streamtext.jobs.search.recorder import Recorder
from streamtext.jobs.search.store import Index
from streamtext.matching import Matcher, marked, pieces_of
from streamtext.server.messages import Messages
from streamtext.sources import Source

MAX_ENTRIES_IN_MEMORY = 100_000
MAX_PICTURES_IN_MEMORY = 2000


class History:
    """It is in memory, unless `index` is replaced before the first source is added."""

    def __init__(self, run: str, messages: Messages) -> None:
        self.index = Index()
        self.max_age: float | None = None
        self.found: dict[str, Matcher] = {}
        """The phrases of `--find` that have been seen. Entries that hold one stand out."""
        self._run, self._messages = run, messages
        self._recorders: dict[int, Recorder] = {}

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/history", self._list), web.get(r"/pictures/{id:\d{1,18}}.jpg", self._picture)]

    def add(self, view: int, source: Source) -> Recorder:
        """The output that records `source`."""
        recorder = Recorder(self.index, source, self.max_age, name=None if self.index.path else str(view))
        recorder.on_change = self._announce
        self._recorders = {**self._recorders, view: recorder}  # other threads may be reading the old one
        return recorder

    def note_found(self, phrase: str) -> None:
        self.found = {**self.found, phrase: Matcher(phrase)}
        self._messages.publish({"type": "history"})

    def _announce(self) -> None:
        if not self.index.path:
            in_view = [number for recorder in self._recorders.values() for number in recorder.in_view]
            self.index.trim(MAX_ENTRIES_IN_MEMORY, MAX_PICTURES_IN_MEMORY, spared=in_view)
        self._messages.publish({"type": "history"})

    async def _list(self, request: web.Request) -> web.Response:
        words, view, limit = request.query.get("q", ""), number_in(request, "view"), number_in(request, "limit")
        try:
            return web.json_response(await asyncio.to_thread(self._listing, words, view, limit or None))
        except StreamtextError as error:
            raise web.HTTPBadRequest(text=str(error)) from None

    def _listing(self, words: str, view: int, limit: int | None) -> dict[str, Any]:
        recorders = {number: each for number, each in self._recorders.items() if view in (0, number)}
        sources = {recorder.source_id for recorder in recorders.values()}
        if pieces_of(words):
            hits = query.find(self.index, words, limit, sources)
            named = {each.source_id for each in recorders.values() if Matcher(words).match(each.source.name)}
            matched = {hit.id for hit in hits}
            if len(self._recorders) > 1:  # a camera's name finds its texts
                hits += [hit for hit in query.newest(self.index, named, limit) if hit.id not in matched]
        else:
            hits = query.newest(self.index, sources, limit)
        views = {recorder.name: number for number, recorder in recorders.items()}
        return {
            "run": self._run,
            "on_disk": bool(self.index.path),
            "total": query.total(self.index, sources),
            "entries": [self._described(hit, views[hit.source]) for hit in hits[:limit]],
        }

    def _described(self, hit: Hit, view: int) -> dict[str, Any]:
        matches = (phrase.match(hit.text) for phrase in self.found.values() if phrase.occurs_in(hit.text))
        found = sorted(span for match in matches if match for span in match.spans)
        return {
            **hit.to_dict(),
            "source": self._recorders[view].source.name,
            "id": hit.id,
            "view": view,
            "parts": marked(hit.text, hit.spans or found),
            "picture": hit.picture,
            "found": bool(found),
            "in_view": hit.id in self._recorders[view].in_view,
        }

    async def _picture(self, request: web.Request) -> web.Response:
        if not (jpeg := await asyncio.to_thread(self.index.picture, int(request.match_info["id"]))):
            raise web.HTTPNotFound
        return web.Response(body=jpeg, content_type="image/jpeg")


def number_in(request: web.Request, name: str) -> int:
    """A whole number of the query string, or 0."""
    given = request.query.get(name, "")
    return int(given) if given.isdecimal() and len(given) < 10 else 0
