"""A job of the start page: a `streamtext` command in a process of its own, and the folder that gets its results.

The other end of the pipes is cli/supervised.py.
"""

import asyncio
import logging
import os
import re
import secrets
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Literal

import msgspec

from streamtext.errors import OutputError
from streamtext.outputs.locks import claimed
from streamtext.outputs.writing import replace_atomically, writing
from streamtext.server.start.catalogue import JOB_KINDS, Command
from streamtext.server.start.sources import Chosen

log = logging.getLogger(__name__)

RECORD_NAME = ".job.json"
MAX_MESSAGES = 20
MAX_STOPPING_SECONDS = 20.0
MAX_LINE_BYTES = 2**20
SQLITE_SIDE_FILES = (".db-wal", ".db-shm")
PAGE_ADDRESS = re.compile(r"streamtext: watch at (http://127\.0\.0\.1:\d+)/")


class Record(msgspec.Struct):
    """What is kept of a job in its folder, so that it is listed again after a restart."""

    kind: str
    source: str
    stem: str
    command: str
    upload: str | None
    """The name under which the uploaded file is linked into the folder while the job runs."""
    started: float = msgspec.field(default_factory=time.time)
    state: Literal["waiting", "running", "done", "stopped", "failed"] = "waiting"
    messages: list[str] = []
    version: int = 1


class Job:
    """`source` is None for a job from before a restart."""

    def __init__(self, folder: Path, record: Record, source: Chosen | None = None) -> None:
        self.folder, self.record, self.source = folder, record, source
        self.kind = JOB_KINDS[record.kind]
        self.progress: tuple[float, float] | None = None
        """The seconds of a recording that have been read, and its length, or 0 if it states none."""
        self.serves = False
        self.page: str | None = None
        """The address of the command's own page, while that is up. It takes `token`."""
        self.token = secrets.token_urlsafe(16)
        self._stopping = asyncio.Event()
        self._life: asyncio.Task[None] | None = None

    @property
    def is_alive(self) -> bool:
        """A job that is done stays alive for as long as its page is up."""
        return self._life is not None and not self._life.done()

    @property
    def editor(self) -> Path | None:
        """The editor page, once it has been written."""
        page = self.kind.editor and self.folder / self.kind.editor.format(name=self.record.stem)
        return page if page and page.is_file() and self.record.state != "running" else None

    def text(self) -> str:
        """The result as plain text, if it has such a form."""
        if not self.kind.as_text:
            return ""
        name, convert = self.kind.as_text
        path = self.folder / name.format(name=self.record.stem)
        return convert(path.read_text("utf-8", "replace")) if path.is_file() else ""

    def files(self) -> list[Path]:
        names = (file for file in sorted(self.folder.glob("[!.]*")) if file.name != self.record.upload)
        return [file for file in names if file.is_file() and not file.name.endswith(SQLITE_SIDE_FILES)]

    def start(self, command: Command, environment: Mapping[str, str], turn: asyncio.Semaphore) -> None:
        """A command with a page starts at once. Any other first waits for its `turn`."""
        self.serves = command.serves
        self.save()
        self._life = asyncio.create_task(self._live(command, environment, asyncio.Semaphore() if self.serves else turn))

    async def stop(self) -> None:
        """As Ctrl-C does, so that what was read is kept."""
        self._stopping.set()
        if self._life:
            if self.record.state == "waiting":
                self._life.cancel()
            await asyncio.wait([self._life])
            self.settle()  # a task that is cancelled before its first step runs none of its code

    def save(self) -> None:
        replace_atomically(self.folder / RECORD_NAME, msgspec.json.encode(self.record))

    def settle(self) -> None:
        """For when no process is at work in the folder any more."""
        self.page = None
        if self.record.state in ("waiting", "running"):
            self.record.state = "stopped"
        try:
            if self.record.upload:
                (self.folder / self.record.upload).unlink(missing_ok=True)
            self.save()
        except OSError as error:
            log.warning(error)

    async def _live(self, command: Command, environment: Mapping[str, str], turn: asyncio.Semaphore) -> None:
        try:
            with claimed(self.folder / RECORD_NAME):
                async with turn:
                    self.record.state = "running"
                    await self._run(command, environment)
        except OSError as error:
            self.record.state = "failed"
            self.record.messages.append(str(error))
        finally:
            self.settle()

    async def _run(self, command: Command, environment: Mapping[str, str]) -> None:
        with ExitStack() as stack, writing("the job's folder"):
            if self.source and self.record.upload:
                os.link(self.source.spec, self.folder / self.record.upload)
            output = stack.enter_context((self.folder / command.output).open("wb")) if command.output else None
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "streamtext", *command.arguments),  # -P: no imports from the folder
                cwd=self.folder,
                env={**environment, "STREAMTEXT_TOKEN": self.token},
                stdin=asyncio.subprocess.PIPE,
                stdout=output or asyncio.subprocess.DEVNULL,
                stderr=asyncio.subprocess.PIPE,
                limit=MAX_LINE_BYTES,
                start_new_session=True,  # or Ctrl-C in the app's terminal would reach it twice
            )
        stopper = asyncio.create_task(self._stop_when_asked(process))
        assert process.stderr
        async for line in process.stderr:
            self._hear(line.decode(errors="replace").rstrip())
        status = await process.wait()
        stopper.cancel()
        self._conclude(status)

    def _conclude(self, status: int) -> None:
        if self.record.state == "done":
            return
        if self._stopping.is_set():
            self.record.state = "stopped"
            return
        self.record.state = "failed" if status else "done"
        if status < 0:
            self.record.messages.append(f"the job was ended by signal {-status}, perhaps for lack of memory")

    async def _stop_when_asked(self, process: asyncio.subprocess.Process) -> None:
        await self._stopping.wait()
        assert process.stdin
        process.stdin.close()
        await asyncio.sleep(MAX_STOPPING_SECONDS)
        process.kill()

    def _hear(self, line: str) -> None:
        """Takes in one line of the command's standard error."""
        match line.split():
            case ["progress", reached, length]:
                self.progress = float(reached), float(length)
            case ["finished"]:
                self.record.state = "done"
                with suppress(OutputError):  # it is tried again, and reported, at the end
                    self.save()
            case _ if found := PAGE_ADDRESS.fullmatch(line):
                self.page = found[1]
            case [_, *_]:
                self.record.messages = [*self.record.messages, line.removeprefix("streamtext: ")][-MAX_MESSAGES:]


def earlier_jobs(parent: Path) -> Iterator[Job]:
    """Those in the folders under `parent`, unless another process is still running them."""
    for path in parent.glob(f"*/{RECORD_NAME}"):
        with suppress(OSError, msgspec.DecodeError, KeyError), claimed(path):  # KeyError: a later release's kind of job
            job = Job(path.parent, msgspec.json.decode(path.read_bytes(), type=Record))
            job.settle()
            yield job
