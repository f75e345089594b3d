"""Spreads cameras over the workers of a cluster, and moves those of a worker that dies or falls silent.

Dask would move a task by itself, but only three times, and from a frozen worker only after five minutes.
"""

import logging
import math
import pickle
import threading
import time
import uuid
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from queue import Empty, Full, Queue
from typing import TYPE_CHECKING

from streamtext.cluster.camera_task import HEARTBEAT, Report, read_camera
from streamtext.cluster.client import CONNECT_WITHIN
from streamtext.cluster.merger import EventMerger
from streamtext.event import Event
from streamtext.sources.cameras import Camera

if TYPE_CHECKING:
    from distributed import Client, Future

log = logging.getLogger(__name__)

LONGEST_SILENCE, LONGEST_START = 5.0, 30.0
"""Seconds after which a worker loses a camera: since its latest report, and before its first."""
MOST_WAITING = 10_000


@dataclass(eq=False)
class CameraTask:
    """A camera, and who has it."""

    camera: Camera
    merger: EventMerger = field(default_factory=EventMerger)
    latest: Report = field(default_factory=Report)
    future: "Future | None" = None
    worker: str = ""
    reports: int = 0
    due: float = math.inf
    """When its worker will have been silent for too long."""


News = Iterator[tuple[CameraTask, tuple[Event, ...]]]


class Supervisor:
    def __init__(self, client: "Client", cameras: Sequence[Camera], find: Sequence[str] = ()) -> None:
        self.tasks = [CameraTask(camera) for camera in cameras]
        self._client, self._topic = client, f"streamtext-{uuid.uuid4().hex}"
        self._find = find
        self._inbox = Queue[bytes](MOST_WAITING)
        self._shunned: set[str] = set()
        client.subscribe_topic(self._topic, self._receive)

    def watch(self, stop: threading.Event) -> News:
        """Events as they come, until all cameras have ended or `stop` is set. Every text that appears also ends."""
        reviewed = -math.inf
        try:
            while not stop.is_set() and not all(task.latest.ended for task in self.tasks):
                # A worker is not silent while its reports are waiting to be read.
                if self._inbox.empty() and time.monotonic() - reviewed > HEARTBEAT:
                    yield from self._review()
                    reviewed = time.monotonic()
                with suppress(Empty):
                    yield from self._take(*pickle.loads(self._inbox.get(timeout=HEARTBEAT)))
        except Exception:
            yield from self._cancel_all()
            raise
        yield from self._cancel_all()

    def _receive(self, message: tuple[float, bytes]) -> None:
        with suppress(Full):  # the gap in the numbers will silence the worker, whose camera then starts afresh
            self._inbox.put_nowait(message[1])

    def _take(self, key: str, number: int, report: Report) -> News:
        task = next((task for task in self.tasks if task.future and task.future.key == key), None)
        if task is None or number != task.reports:
            return
        now, before = time.monotonic(), task.latest
        task.latest, task.reports, task.due = report, number + 1, now + LONGEST_SILENCE
        self._shunned.discard(task.worker)
        if report.time is not None:
            yield task, task.merger.take(report.events, report.time, live=report.live, now=now)
        if report.outage and not before.outage:
            log.warning("%s; trying again", report.outage)
        elif before.outage and not report.outage and report.frames:
            log.info("%s is back", task.camera.name)
        if report.ended:
            yield from self._cancel(task)

    def _review(self) -> News:
        if self._client.status != "running" or any(task.future and task.future.cancelled() for task in self.tasks):
            raise ConnectionError  # a scheduler that has come back since knows nothing of us
        threads, now = self._client.nthreads(callback_timeout=CONNECT_WITHIN), time.monotonic()
        self._shunned &= threads.keys()
        for task in self.tasks:
            if task.future and (task.worker not in threads or now > task.due):
                log.warning("%s has lost its worker %s", task.camera.name, task.worker)
                self._shunned.add(task.worker)
                yield from self._cancel(task)
        for task in self.tasks:
            if threads and not task.future and not task.latest.ended:
                self._assign(task, threads)

    def _assign(self, task: CameraTask, threads: dict[str, int]) -> None:
        """To the worker that will then have the fewest cameras for each of its threads."""
        held = Counter(other.worker for other in self.tasks if other.future)
        task.worker = min(threads, key=lambda worker: (worker in self._shunned, (held[worker] + 1) / threads[worker]))
        task.latest, task.reports, task.due = task.latest._replace(dropped=0), 0, time.monotonic() + LONGEST_START
        start = 0.0 if task.latest.live else task.merger.time
        task.future = self._client.submit(
            read_camera, task.camera, self._find, start, self._topic, workers=[task.worker], pure=False
        )
        log.info("%s runs on %s", task.camera.name, task.worker)

    def _cancel(self, task: CameraTask) -> News:
        if task.future is None:
            return
        task.future.release()  # which cancels it
        task.future = None
        if dropped := task.latest.dropped:
            log.warning(
                "%s: dropped %d of %d frames to keep up", task.camera.name, dropped, task.latest.frames + dropped
            )
        yield task, task.merger.cut()

    def _cancel_all(self) -> News:
        for task in self.tasks:
            yield from self._cancel(task)
