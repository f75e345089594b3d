"""Receives files from the start page. They are streamed to disk, limited in size, and removed when the app ends."""

import asyncio
import re
import secrets
import shutil
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path, PurePosixPath

import av
from aiohttp import web

from streamtext.errors import OutputError, SourceError
from streamtext.outputs.locks import claimed
from streamtext.outputs.writing import make_folder, writing
from streamtext.sources.address import address_of
from streamtext.sources.connection import DECODING, self_contained_formats
from streamtext.sources.failures import cause_of
from streamtext.sources.folder import STILLS, holds_stills
from streamtext.sources.suffixes import VIDEO_SUFFIXES

GIGABYTE = 10**9
MIN_FREE_BYTES = 200 * 10**6  # left for the results
MAX_STALL_SECONDS = 60.0
MAX_STEM_BYTES = 150
CHUNK_BYTES = 2**20


class Uploads:
    """This process's folder of uploads, inside `parent`. Those that a killed process has left there are removed."""

    def __init__(self, parent: Path, limit_bytes: int) -> None:
        self.limit_bytes = limit_bytes
        self._parent, self._held = parent, ExitStack()
        for folder in parent.glob("[0-9a-f]" * 16):
            with suppress(OutputError), claimed(folder):
                shutil.rmtree(folder, ignore_errors=True)

    @cached_property
    def _folder(self) -> Path:
        make_folder(self._parent)
        self._held.enter_context(claimed(folder := self._parent / secrets.token_hex(8)))
        self._held.callback(shutil.rmtree, folder, ignore_errors=True)
        with writing(folder):
            folder.mkdir(mode=0o700)
        return folder

    async def receive(self, request: web.Request) -> Path:
        """Saves the request's body under the name that `?name=` gives, made harmless."""
        length = self._admitted_length(request)
        path = self._folder / secrets.token_hex(8) / safe_name(request.query.get("name", ""))
        try:
            with writing(path.name):
                path.parent.mkdir()
                with path.open("wb") as file:
                    while chunk := await next_chunk(request):
                        await asyncio.to_thread(file.write, chunk)
            if path.stat().st_size != length:
                raise web.HTTPBadRequest(text="The upload broke off.")
        except BaseException:
            self.remove(path)
            raise
        return path

    def _admitted_length(self, request: web.Request) -> int:
        length = request.content_length
        if length is None or "Content-Encoding" in request.headers:  # unpacked, it might be of any size
            raise web.HTTPLengthRequired(text="An upload must state its length, and not be compressed.")
        if length > self.limit_bytes:
            refusal = f"The file is over the limit of {self.limit_bytes / GIGABYTE:g} GB, which --upload-limit sets."
            raise web.HTTPRequestEntityTooLarge(self.limit_bytes, length, text=refusal)
        if length > shutil.disk_usage(self._folder).free - MIN_FREE_BYTES:
            raise web.HTTPInsufficientStorage(text="There is not enough room on the disk for this file.")
        return length

    def remove(self, upload: Path) -> None:
        shutil.rmtree(upload.parent, ignore_errors=True)

    def close(self) -> None:
        self._held.close()


async def next_chunk(request: web.Request) -> bytes:
    try:
        return await asyncio.wait_for(request.content.read(CHUNK_BYTES), MAX_STALL_SECONDS)
    except (TimeoutError, ConnectionError):
        raise web.HTTPRequestTimeout(text="The upload broke off.") from None


def safe_name(given: str) -> str:
    """A file's name that no command can take for a path, an option, a device, a program or one of its outputs."""
    name = PurePosixPath(given.replace("\\", "/")).name
    name = "".join(c if c.isprintable() and c not in '<>:"|?*%@' else "_" for c in name).lstrip("-.~ ")
    path = PurePosixPath(name)
    is_media = path.suffix.lower() in (*VIDEO_SUFFIXES, *STILLS, ".gif", ".pdf")
    stem, suffix = (path.stem, path.suffix) if is_media else (name, ".video")
    stem = re.sub(r"(?i)^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", r"\1_", stem)  # Windows' devices
    return (stem.encode()[:MAX_STEM_BYTES].decode(errors="ignore") or "upload") + suffix


def require_self_contained(upload: Path) -> None:
    """Raises SourceError for a playlist, whatever its name, since it could make FFmpeg read the server's own files."""
    if holds_stills(str(upload)):  # FFmpeg never sees these
        return
    address = address_of(str(upload))
    options = {**address.options, "format_whitelist": self_contained_formats()}
    try:
        av.open(address.url, options=DECODING, container_options=options, metadata_errors="replace").close()
    except av.FFmpegError as error:
        raise SourceError(f"cannot open {upload.name}: {cause_of(error, address)}") from None
