"""The routes of the start page."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import aiohttp
import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from streamtext.errors import SourceError, StreamtextError, UsageError
from streamtext.outputs.review import with_links
from streamtext.recognition.languages import NAMES
from streamtext.server.app import PAGE, Server, image
from streamtext.server.layout_editor import body_of
from streamtext.server.limits import STREAMED
from streamtext.server.start.catalogue import JOB_KINDS, Order
from streamtext.server.start.jobs import Job
from streamtext.server.start.proxy import forward
from streamtext.server.start.sources import Chosen, frame_at
from streamtext.server.start.workspace import Workspace
from streamtext.sources.devices import system_driver

OWN_PATHS = ("/start", "/page/", "/site.css")
"""Every other path belongs to the job that is being watched."""
SWEEP_SECONDS = 60.0


class SourceName(msgspec.Struct):
    spec: str


class StartPage:
    """Only with `allow_sources` can a visitor name this machine's files, cameras and screen, or a stream's address.

    `stop_demo` ends what the server shows by itself. It is called when the first job starts.
    """

    def __init__(
        self, workspace: Workspace, *, allow_sources: bool, stop_demo: Callable[[], None] | None = None
    ) -> None:
        self._workspace, self._allow_sources, self._stop_demo = workspace, allow_sources, stop_demo

    def add_to(self, server: Server) -> None:
        server.app.middlewares.append(self._dispatch)
        server.app.cleanup_ctx.append(self._while_serving)
        server.app.on_shutdown.append(self._stop_jobs)
        server.app.add_routes(
            [
                web.get("/start", self._page),
                web.get("/start/choices", self._choices),
                web.post("/start/uploads", self._upload, name=STREAMED),
                web.post("/start/sources", self._choose),
                web.get("/start/sources/{source}/frame.jpg", self._frame),
                web.get("/start/sources/{source}/video", self._video),
                web.post("/start/command", self._command),
                web.get("/start/jobs", self._list),
                web.post("/start/jobs", self._start),
                web.post("/start/jobs/{job}/stop", self._stop),
                web.delete("/start/jobs/{job}", self._delete),
                web.get("/start/jobs/{job}/files/{name}", self._download),
                web.get("/start/jobs/{job}/text", self._text),
                web.get("/start/jobs/{job}/editor", self._editor),
            ]
        )

    @web.middleware
    async def _dispatch(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path.startswith(OWN_PATHS):
            try:
                return await handler(request)
            except StreamtextError as error:
                status = 400 if isinstance(error, UsageError | SourceError) else 500
                return web.Response(status=status, text=str(error).encode(errors="replace").decode())
        if (job := self._workspace.live_job) and job.page:
            return await forward(request, self._client, job.page, job.token)
        if self._stop_demo:
            return await handler(request)
        if request.path == "/":
            raise web.HTTPSeeOther("/start")
        raise web.HTTPServiceUnavailable(text="No job is being watched. Start one at /start.")

    async def _while_serving(self, _: web.Application) -> AsyncIterator[None]:
        async def sweep() -> None:
            while True:
                await asyncio.sleep(SWEEP_SECONDS)
                self._workspace.forget_old_sources()

        sweeping = asyncio.create_task(sweep())
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as self._client:
            yield
        sweeping.cancel()

    async def _stop_jobs(self, _: web.Application) -> None:
        await self._workspace.close()

    async def _page(self, _: web.Request) -> web.FileResponse:
        return web.FileResponse(PAGE / "start" / "start.html")

    async def _choices(self, _: web.Request) -> web.Response:
        kinds = [
            {"id": name, "title": kind.title, "summary": kind.summary, "media": kind.media, "page": kind.page}
            for name, kind in JOB_KINDS.items()
        ]
        choices = {
            "kinds": kinds,
            "languages": NAMES,
            "upload_limit": self._workspace.uploads.limit_bytes,
            "allow_sources": self._allow_sources,
            "cameras": await asyncio.to_thread(cameras) if self._allow_sources else [],
            "folder": str(self._workspace.folder) if self._allow_sources else None,
        }
        return web.json_response(choices)

    async def _upload(self, request: web.Request) -> web.Response:
        upload = await self._workspace.uploads.receive(request)
        return web.json_response((await self._workspace.choose_upload(upload)).to_dict())

    async def _choose(self, request: web.Request) -> web.Response:
        spec = (await body_of(request, SourceName)).spec.strip().strip('"')  # Windows copies a path in quotes
        if spec != "browser" and not self._allow_sources:
            raise web.HTTPForbidden(text="This server takes only uploads, unless it is started with --allow-sources.")
        if not spec or "\0" in spec:
            raise UsageError("expected a file's path or a stream's address")
        return web.json_response((await self._workspace.choose(spec)).to_dict())

    def _source(self, request: web.Request) -> Chosen:
        if not (source := self._workspace.sources.get(request.match_info["source"])):
            raise web.HTTPNotFound(text="That source is no longer here.")
        return source

    async def _frame(self, request: web.Request) -> web.Response:
        source = self._source(request)
        try:
            seconds = float(request.query.get("time", 0))
            return image(await asyncio.to_thread(frame_at, source, seconds, self._workspace.settings), "image/jpeg")
        except (ValueError, SourceError):
            raise web.HTTPNotFound(text="There is no frame at that time.") from None

    async def _video(self, request: web.Request) -> web.FileResponse:
        if not (file := self._source(request).file):
            raise web.HTTPNotFound
        return attachment(file)

    async def _command(self, request: web.Request) -> web.Response:
        return web.json_response({"command": str(self._workspace.command_for(await body_of(request, Order)))})

    async def _list(self, _: web.Request) -> web.Response:
        return web.json_response([described(job) for job in reversed(self._workspace.jobs.values())])

    async def _start(self, request: web.Request) -> web.Response:
        job = await self._workspace.start(await body_of(request, Order))
        if self._stop_demo:
            self._stop_demo()
            self._stop_demo = None
        return web.json_response(described(job), status=201)

    def _job(self, request: web.Request) -> Job:
        if not (job := self._workspace.jobs.get(request.match_info["job"])):
            raise web.HTTPNotFound(text="There is no such job.")
        return job

    async def _stop(self, request: web.Request) -> web.Response:
        await (job := self._job(request)).stop()
        return web.json_response(described(job))

    async def _delete(self, request: web.Request) -> web.Response:
        await self._workspace.delete(self._job(request))
        return web.json_response({})

    async def _download(self, request: web.Request) -> web.FileResponse:
        files = {file.name: file for file in self._job(request).files()}
        if not (file := files.get(request.match_info["name"])):
            raise web.HTTPNotFound
        return attachment(file)

    async def _text(self, request: web.Request) -> web.Response:
        return web.Response(text=await asyncio.to_thread(self._job(request).text))

    async def _editor(self, request: web.Request) -> web.Response:
        job, links = self._job(request), {"start": "/start"}
        if not job.editor:
            raise web.HTTPNotFound
        if (source := job.source) and source.medium == "recording":
            base = f"/start/sources/{source.id}"
            links |= {"video": f"{base}/video", "frames": f"{base}/frame.jpg", "duration": str(source.duration or 0)}
        page = with_links(await asyncio.to_thread(job.editor.read_text, "utf-8"), **links)
        policy = "base-uri 'none'; frame-ancestors 'none'"  # the page brings the rest, with the hash of its script
        return web.Response(text=page, content_type="text/html", headers={"Content-Security-Policy": policy})


def described(job: Job) -> dict[str, Any]:
    record = job.record
    return {
        **msgspec.structs.asdict(record),
        "id": job.folder.name,
        "title": job.kind.title,
        "progress": job.progress,
        "serves": job.serves and job.is_alive,
        "has_page": job.page is not None,
        "has_editor": job.editor is not None,
        "has_text": job.kind.as_text is not None,
        "files": [file.name for file in job.files() if file != job.editor],
    }


def cameras() -> list[dict[str, str]]:
    with suppress(StreamtextError):
        return [{"spec": f"camera:{camera.number}", "name": camera.name} for camera in system_driver().devices()]
    return []


def attachment(file: Path) -> web.FileResponse:
    """A browser saves it or plays it, and never takes it for a page of this site."""
    disposition = f"attachment; filename*=UTF-8''{quote(file.name, errors='replace')}"
    headers = {"Content-Type": "application/octet-stream", "Content-Disposition": disposition}
    return web.FileResponse(file, headers=headers)
