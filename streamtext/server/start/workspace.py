"""The start page's sources and jobs, and the folder that holds their files."""

import asyncio
import os
import secrets
import shutil
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from streamtext.errors import StreamtextError, UsageError
from streamtext.outputs.writing import writing
from streamtext.server.start.catalogue import JOB_KINDS, Command, Order, command_for
from streamtext.server.start.jobs import Job, Record, earlier_jobs
from streamtext.server.start.sources import Chosen, examine
from streamtext.server.start.uploads import Uploads, require_self_contained
from streamtext.settings import Settings

MAX_UNUSED_SECONDS = 3600.0
MAX_RUNNING_JOBS = 2  # without a page; a long film's job uses every core
MAX_UNFINISHED_JOBS = 50
JOB_ENVIRONMENT = {
    "STREAMTEXT_SUPERVISED": "1",
    "STREAMTEXT_HOST": "127.0.0.1",
    "STREAMTEXT_PORT": "0",
    "STREAMTEXT_HTTPS": "0",
    "STREAMTEXT_CERTIFICATE": "",
    "STREAMTEXT_KEY": "",
}
"""A job's page is private to the app, which shows it at its own address."""


class Workspace:
    """`shared_options` are the command-line form of `settings`. Each job gets them, and the variables `environment`."""

    def __init__(
        self,
        folder: Path,
        settings: Settings,
        shared_options: Sequence[str],
        environment: Mapping[str, str],
        upload_limit_bytes: int,
    ) -> None:
        self.folder, self.settings = folder.absolute(), settings
        self.uploads = Uploads(self.folder / ".uploads", upload_limit_bytes)
        self.sources: dict[str, Chosen] = {}
        self.jobs = {job.folder.name: job for job in sorted(earlier_jobs(self.folder), key=lambda j: j.record.started)}
        """Oldest first."""
        self._shared_options = shared_options
        self._environment = {**os.environ, **environment, **JOB_ENVIRONMENT}
        self._turn, self._starting = asyncio.Semaphore(MAX_RUNNING_JOBS), asyncio.Lock()

    @property
    def live_job(self) -> Job | None:
        """The one job that has a page."""
        return next((job for job in self.jobs.values() if job.serves and job.is_alive), None)

    async def choose(self, spec: str) -> Chosen:
        chosen = await asyncio.to_thread(examine, spec, self.settings)
        self.sources[chosen.id] = chosen
        return chosen

    async def choose_upload(self, upload: Path) -> Chosen:
        try:
            await asyncio.to_thread(require_self_contained, upload)
            chosen = await asyncio.to_thread(examine, str(upload), self.settings, is_upload=True)
        except BaseException as error:
            self.uploads.remove(upload)
            if isinstance(error, StreamtextError):  # where it was put is no business of the visitor's
                raise UsageError(str(error).replace(str(upload), upload.name)) from None
            raise
        self.sources[chosen.id] = chosen
        return chosen

    def command_for(self, order: Order) -> Command:
        if order.source not in self.sources:
            raise UsageError("that source is no longer here; choose it again")
        return command_for(order, self.sources[order.source], self._shared_options)

    async def start(self, order: Order) -> Job:
        async with self._starting:
            command, source = self.command_for(order), self.sources[order.source]
            if sum(job.is_alive for job in self.jobs.values()) >= MAX_UNFINISHED_JOBS:
                raise UsageError(f"there are already {MAX_UNFINISHED_JOBS} unfinished jobs")
            if command.serves and (live := self.live_job):
                if live.record.state != "done":
                    raise UsageError(f"one job at a time can be watched; stop the one on {live.record.source} first")
                await live.stop()
            upload = source.name if source.is_upload else None
            record = Record(order.kind, source.name, source.stem, str(command), upload)
            job = Job(self._new_folder(order.kind), record, source)
            job.start(command, self._environment, self._turn)
            self.jobs[job.folder.name] = job
            return job

    def _new_folder(self, kind: str) -> Path:
        folder = self.folder / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{kind}-{secrets.token_hex(3)}"
        with writing(folder):
            folder.mkdir(mode=0o700, parents=True)
            if pattern := JOB_KINDS[kind].handed_on:
                earlier = (list(job.folder.glob(pattern)) for job in reversed(self.jobs.values()))
                for file in next(filter(None, earlier), []):
                    shutil.copy(file, folder)
        return folder

    async def delete(self, job: Job) -> None:
        """With its results, and with its upload unless another job has that too."""
        await job.stop()
        if job.folder.exists():
            with writing(job.folder):
                shutil.rmtree(job.folder)
        self.jobs.pop(job.folder.name, None)
        if job.source:
            self._forget_if_unused(job.source)

    def forget_old_sources(self) -> None:
        for source in list(self.sources.values()):
            if time.monotonic() - source.chosen_at > MAX_UNUSED_SECONDS:
                self._forget_if_unused(source)

    def _forget_if_unused(self, source: Chosen) -> None:
        if all(job.source is not source for job in self.jobs.values()):
            self.sources.pop(source.id, None)
            if source.is_upload:
                self.uploads.remove(Path(source.spec))

    async def close(self) -> None:
        await asyncio.gather(*(job.stop() for job in self.jobs.values()))
        self.uploads.close()
