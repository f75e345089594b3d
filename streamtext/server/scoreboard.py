"""The scoreboard's routes: its values for graphics tools, and the operator's overrides."""

from typing import Annotated

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from streamtext.errors import StreamtextError, UsageError
from streamtext.jobs.scoreboard.job import Scoreboard
from streamtext.jobs.scoreboard.publisher import State
from streamtext.outputs.scoreboard import as_csv, as_json, as_xml
from streamtext.server.access import HEADERS
from streamtext.server.app import PAGE, Server
from streamtext.server.layout_editor import body_of
from streamtext.server.messages import Messages

TABLES = {"json": (as_json, "application/json"), "xml": (as_xml, "application/xml"), "csv": (as_csv, "text/csv")}
Override = Annotated[str, msgspec.Meta(max_length=200)]


class ScoreboardRoutes:
    def __init__(self, job: Scoreboard) -> None:
        self._job, self._feed = job, Messages()

    def add_to(self, server: Server) -> None:
        self._page = server.messages
        self._job.publisher.outputs.append(self._announce)
        server.app.middlewares.append(explain_mistakes)
        server.app.on_shutdown.append(self._say_goodbye)
        server.app.add_routes(
            [
                web.get("/overlay", self._overlay),
                web.get("/scoreboard", self._state),
                web.get("/scoreboard.{format:json|xml|csv}", self._table),
                web.get("/scoreboard/changes", self._feed.connect),
                web.patch("/scoreboard/overrides", self._override),
                web.delete("/scoreboard/overrides", self._release),
            ]
        )

    def _announce(self, state: State) -> None:
        for messages in (self._feed, self._page):
            messages.publish({"type": "scoreboard", **state.to_dict()}, keep="now")

    async def _say_goodbye(self, _: web.Application) -> None:
        self._feed.close()

    async def _overlay(self, _: web.Request) -> web.FileResponse:
        # OBS applies its Custom CSS as an inline style sheet.
        policy = HEADERS["Content-Security-Policy"] + "; style-src 'self' 'unsafe-inline' data:"
        return web.FileResponse(PAGE / "scoreboard" / "overlay.html", headers={"Content-Security-Policy": policy})

    async def _state(self, _: web.Request) -> web.Response:
        return web.json_response(self._job.publisher.state.to_dict())

    async def _table(self, request: web.Request) -> web.Response:
        render, content_type = TABLES[request.match_info["format"]]
        return web.Response(text=render(self._job.publisher.state), content_type=content_type)

    async def _override(self, request: web.Request) -> web.Response:
        given = await body_of(request, dict[str, Override | int | None])
        values = {name: None if value is None else str(value) for name, value in given.items()}
        for name, text in values.items():
            if name not in (known := self._job.publisher.state.fields):
                raise UsageError(f"there is no field {name!r}; known: {', '.join(known)}")
            if text and not text.isprintable():
                raise UsageError(f"field {name!r}: a value must be one line of printable text")
        self._job.publisher.override(values)
        return await self._state(request)

    async def _release(self, request: web.Request) -> web.Response:
        self._job.publisher.override(dict.fromkeys(self._job.publisher.state.fields))
        return await self._state(request)


@web.middleware
async def explain_mistakes(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except StreamtextError as error:
        return web.Response(status=400 if isinstance(error, UsageError) else 500, text=str(error))
