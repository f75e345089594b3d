"""The routes of the scoreboard's set-up page: edits to the layout, and keeping them until they are saved."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import msgspec
from aiohttp import web

from streamtext.errors import StreamtextError, UsageError
from streamtext.jobs.scoreboard.job import Scoreboard
from streamtext.jobs.scoreboard.layout import Layout
from streamtext.jobs.scoreboard.sports import SPORTS, Sport
from streamtext.outputs.crops import png
from streamtext.outputs.scoreboard import draft_of, numbered, save_layout, unused
from streamtext.outputs.writing import writing
from streamtext.server.app import PAGE, Server, image

log = logging.getLogger(__name__)

REPORT_INTERVAL = 0.1


class Checklist(msgspec.Struct):
    """The chosen sport, and those of its fields that have yet to be drawn."""

    sport: str = ""
    undrawn: list[str] = []


class LayoutEditor:
    """`path` is where the page saves the layout. `check_names` raises if an output cannot take such fields.

    Until then each edit is written to a draft beside it, which later runs offer to restore. Each run has its own.
    Fields that were searched for replace no file: they get a new one, unless they came from one of those `saved`.
    """

    def __init__(
        self,
        job: Scoreboard,
        path: Path,
        saved: Mapping[Path, Layout],
        check_names: Callable[[Iterable[str]], None] | None,
    ) -> None:
        self._job, self._name, self._candidates, self._check_names = job, path, saved, check_names
        self._own_file = None if job.finder else path
        self._has_edits = False
        self._checklist = Checklist(
            job.sport, described(SPORTS[job.sport])["usual"] if job.sport and not (job.finder or path.exists()) else []
        )
        self._left_over = numbered(draft_of(path))
        self._draft: Path | None = None
        self._draft_failure: str | None = None

    @property
    def _file(self) -> Path | None:
        """The file that holds this run's layout, or is to."""
        resumed = (path for path, layout in self._candidates.items() if layout is self._job.resumed)
        return self._own_file or next(resumed, None)

    def add_to(self, server: Server) -> None:
        self._page = server.messages
        server.front_page = PAGE / "scoreboard" / "setup.html"
        server.app.cleanup_ctx.append(self._while_serving)
        server.app.add_routes(
            [
                web.get("/scoreboard/sports", self._sports),
                web.put("/scoreboard/checklist", self._keep_checklist),
                web.get("/scoreboard/proposal", self._propose),
                web.get("/scoreboard/masks/{name}.png", self._mask),
                web.put("/scoreboard/layout", self._rearrange),
                web.post("/scoreboard/layout/swap", self._swap),
                web.post("/scoreboard/layout/save", self._save),
                web.post("/scoreboard/draft", self._restore),
                web.delete("/scoreboard/draft", self._discard),
            ]
        )

    async def _while_serving(self, _: web.Application) -> AsyncIterator[None]:
        reporting = asyncio.create_task(self._report())
        yield
        reporting.cancel()
        if drafts := ", ".join(map(str, numbered(draft_of(self._name)))):
            log.warning("edits that were not saved are in %s; the page will offer to restore them", drafts)

    async def _report(self) -> None:
        last = None
        while True:
            if self._job.board and (status := await asyncio.to_thread(self._status)) != last:
                self._page.publish(last := status, keep="now")
            await asyncio.sleep(REPORT_INTERVAL)

    def _status(self) -> dict[str, Any]:
        finder, file = self._job.finder, self._file
        return {
            "type": "layout",
            "layout": msgspec.to_builtins(self._job.layout_now()),
            "checklist": {"sport": self._job.sport, "undrawn": self._checklist.undrawn},
            "file": (file or unused(self._name)).name,
            "saved": file is not None and file.exists() and not self._has_edits,
            "left_over": bool(self._left_over),
            "draft_failure": self._draft_failure,
            "auto": finder is not None,
            "doubt": finder and finder.doubt,
        }

    async def _sports(self, _: web.Request) -> web.Response:
        return web.json_response({name: described(sport) for name, sport in SPORTS.items()})

    async def _keep_checklist(self, request: web.Request) -> web.Response:
        """Choosing a sport does not end a search, which then looks for that sport's fields."""
        checklist = await body_of(request, Checklist)
        if is_new_sport := checklist.sport != self._job.sport:
            await asyncio.to_thread(self._job.choose_sport, checklist.sport)
        self._checklist = checklist
        if is_new_sport and not self._job.finder and self._job.layout_now().fields:
            return self._edited()
        return web.json_response(self._status())

    async def _propose(self, _: web.Request) -> web.Response:
        proposal = await asyncio.to_thread(self._job.propose)
        return web.json_response(msgspec.to_builtins(proposal.layout) | {"doubt": proposal.doubt})

    async def _mask(self, request: web.Request) -> web.Response:
        watcher = self._job.board and self._job.board.watchers.get(request.match_info["name"])
        return image(png(watcher.picture()) if watcher else None, "image/png")

    async def _rearrange(self, request: web.Request) -> web.Response:
        """`?rename=old&to=new` says that a field is the same one under another name."""
        renamed = {request.query["rename"]: request.query.get("to", "")} if "rename" in request.query else {}
        await self._apply(Layout.parse(await body_of(request, dict[str, Any])), renamed)
        return self._edited()

    async def _apply(self, layout: Layout, renamed: dict[str, str]) -> None:
        if self._check_names:
            self._check_names(layout.fields)
        await asyncio.to_thread(self._job.rearrange, layout, renamed)

    async def _swap(self, _: web.Request) -> web.Response:
        await asyncio.to_thread(self._job.swap_sides)
        return web.json_response(self._status()) if self._job.finder else self._edited()

    def _edited(self) -> web.Response:
        self._has_edits, self._draft_failure = True, None
        self._draft = self._draft or unused(draft_of(self._name))
        try:
            save_layout(self._job.layout_now(), self._draft)
        except StreamtextError as error:  # the edit is on air all the same
            self._draft_failure = str(error)
        return web.json_response(self._status())

    async def _save(self, _: web.Request) -> web.Response:
        layout = self._job.layout_now()
        if self._job.frame:  # a field that has drifted out of the picture would stop the next start
            layout.boxes_in(self._job.frame.box)
        file = self._file or unused(self._name)
        save_layout(layout.swapped() if self._job.swaps_layout else layout, file)  # the same command swaps it again
        self._own_file, self._has_edits, self._job.finder = file, False, None
        if draft := self._draft:
            self._draft = None
            remove(draft)
        return web.json_response(self._status())

    async def _restore(self, _: web.Request) -> web.Response:
        """Takes up the newest draft on offer. This run's own edits are offered in its place."""
        if not self._left_over:
            raise UsageError("there are no edits to restore")
        await self._apply(Layout.load(self._left_over[0]), {})
        own, self._draft = self._draft, self._left_over.pop(0)
        if own and own.exists():
            self._left_over.insert(0, own)
        return self._edited()

    async def _discard(self, _: web.Request) -> web.Response:
        if self._left_over:
            remove(self._left_over[0])
            del self._left_over[0]
        return web.json_response(self._status())


def described(sport: Sport) -> dict[str, Any]:
    """With its fields as a layout has them, but for their boxes."""
    fields = {
        name: {"kind": quantity.kind} | ({"steps": quantity.steps} if quantity.kind == "score" else {})
        for name, quantity in sport.fields.items()
    }
    usual = [name for name, quantity in sport.fields.items() if quantity.is_usual]
    return {"title": sport.title, "family": sport.family, "fields": fields, "usual": usual}


def remove(draft: Path) -> None:
    with writing(draft):
        draft.unlink(missing_ok=True)


async def body_of(request: web.Request, kind: Any) -> Any:
    try:
        return msgspec.json.decode(await request.read(), type=kind)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise UsageError(f"expected a JSON object: {error}") from None
