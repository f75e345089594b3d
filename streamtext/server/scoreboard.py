"""The scoreboard's routes: its values for graphics tools, the operator's overrides, and the set-up page."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable
from pathlib import Path
from typing import Annotated, Any

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from streamtext.errors import StreamtextError, UsageError
from streamtext.jobs.scoreboard.job import Scoreboard
from streamtext.jobs.scoreboard.layout import Layout
from streamtext.jobs.scoreboard.proposals import propose
from streamtext.jobs.scoreboard.publisher import State
from streamtext.jobs.scoreboard.sports import SPORTS
from streamtext.outputs.crops import png
from streamtext.outputs.scoreboard import as_csv, as_json, as_xml, save_layout
from streamtext.server.access import HEADERS
from streamtext.server.app import PAGE, Server, image
from streamtext.server.messages import Messages
from streamtext.settings import Settings

TABLES = {"json": (as_json, "application/json"), "xml": (as_xml, "application/xml"), "csv": (as_csv, "text/csv")}
PLACES_INTERVAL = 0.1
Override = Annotated[str, msgspec.Meta(max_length=200)]


class ScoreboardRoutes:
    """`path` is where the page saves the layout. `check_names` raises if an output cannot take such fields."""

    def __init__(
        self, job: Scoreboard, path: Path, settings: Settings, check_names: Callable[[Iterable[str]], None] | None
    ) -> None:
        self._job, self._path, self._settings, self._check_names = job, path, settings, check_names
        self._feed = Messages()
        self._saved = path.exists()

    def add_to(self, server: Server) -> None:
        self._page = server.messages
        self._job.publisher.outputs.append(self._announce)
        server.front_page = PAGE / "scoreboard" / "setup.html"
        server.app.middlewares.append(explain_mistakes)
        server.app.cleanup_ctx.append(self._while_serving)
        server.app.on_shutdown.append(self._say_goodbye)
        server.app.add_routes(
            [
                web.get("/overlay", self._overlay),
                web.get("/scoreboard", self._state),
                web.get("/scoreboard.{format:json|xml|csv}", self._table),
                web.get("/scoreboard/changes", self._feed.connect),
                web.patch("/scoreboard/overrides", self._override),
                web.delete("/scoreboard/overrides", self._release),
                web.get("/scoreboard/sports", self._sports),
                web.get("/scoreboard/proposal", self._propose),
                web.get("/scoreboard/masks/{name}.png", self._mask),
                web.put("/scoreboard/layout", self._rearrange),
                web.post("/scoreboard/layout/save", self._save),
            ]
        )

    def _announce(self, state: State) -> None:
        for messages in (self._feed, self._page):
            messages.publish({"type": "scoreboard", **state.to_dict()}, keep="now")

    async def _while_serving(self, _: web.Application) -> AsyncIterator[None]:
        reporting = asyncio.create_task(self._report_places())
        yield
        reporting.cancel()

    async def _say_goodbye(self, _: web.Application) -> None:
        self._feed.close()

    async def _report_places(self) -> None:
        last = None
        while True:
            if self._job.board and (places := self._places()) != last:
                self._page.publish(last := places, keep="now")
            await asyncio.sleep(PLACES_INTERVAL)

    def _places(self) -> dict[str, Any]:
        layout = msgspec.to_builtins(self._job.layout_now())
        return {"type": "layout", **layout, "file": self._path.name, "saved": self._saved}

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

    async def _sports(self, _: web.Request) -> web.Response:
        return web.json_response(SPORTS)

    async def _propose(self, _: web.Request) -> web.Response:
        if not (frame := self._job.frame):
            raise UsageError("no picture has come yet")
        return web.json_response(msgspec.to_builtins(await asyncio.to_thread(propose, frame, self._settings)))

    async def _mask(self, request: web.Request) -> web.Response:
        watcher = self._job.board and self._job.board.watchers.get(request.match_info["name"])
        return image(png(watcher.picture()) if watcher else None, "image/png")

    async def _rearrange(self, request: web.Request) -> web.Response:
        layout = Layout.parse(await body_of(request, dict[str, Any]))
        if self._check_names:
            self._check_names(layout.fields)
        await asyncio.to_thread(self._job.rearrange, layout)
        self._saved = False
        return web.json_response(self._places())

    async def _save(self, _: web.Request) -> web.Response:
        layout = self._job.layout_now()
        if self._job.frame:  # a field that has drifted out of the picture would stop the next start
            layout.boxes_in(self._job.frame.box)
        save_layout(layout, self._path)
        self._saved = True
        return web.json_response(self._places())


async def body_of(request: web.Request, kind: Any) -> Any:
    try:
        return msgspec.json.decode(await request.read(), type=kind)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise UsageError(f"expected a JSON object: {error}") from None


@web.middleware
async def explain_mistakes(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except StreamtextError as error:
        return web.Response(status=400 if isinstance(error, UsageError) else 500, text=str(error))
