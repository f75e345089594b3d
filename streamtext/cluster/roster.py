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

from streamtext.cluster.client import CONNECT_WITHIN
from streamtext.cluster.post import HEARTBEAT, Report, keep_post
from streamtext.cluster.splice import Splice
from streamtext.event import Event
from streamtext.sources.cameras import Camera

if TYPE_CHECKING:
    from distributed import Client, Future

log = logging.getLogger(__name__)

LONGEST_SILENCE, LONGEST_START = 5.0, 30.0
"""Seconds after which a worker loses a camera: since its latest report, and before its first."""
MOST_WAITING = 10_000


@dataclass(eq=False)
class Duty:
    """A camera, and who has it."""

    camera: Camera
    splice: Splice = field(default_factory=Splice)
    latest: Report = field(default_factory=Report)
    task: "Future | None" = None
    worker: str = ""
    reports: int = 0
    due: float = math.inf
    """When its worker will have been silent for too long."""


News = Iterator[tuple[Duty, tuple[Event, ...]]]


class Roster:
    def __init__(self, client: "Client", cameras: Sequence[Camera]) -> None:
        self.duties = [Duty(camera) for camera in cameras]
        self._client, self._topic = client, f"streamtext-{uuid.uuid4().hex}"
        self._inbox = Queue[bytes](MOST_WAITING)
        self._shunned: set[str] = set()
        client.subscribe_topic(self._topic, self._receive)

    def watch(self, stop: threading.Event) -> News:
        """Events as they come, until all cameras have ended or `stop` is set. Every text that appears also ends."""
        reviewed = -math.inf
        try:
            while not stop.is_set() and not all(duty.latest.ended for duty in self.duties):
                # A worker is not silent while its reports are waiting to be read.
                if self._inbox.empty() and time.monotonic() - reviewed > HEARTBEAT:
                    yield from self._review()
                    reviewed = time.monotonic()
                with suppress(Empty):
                    yield from self._take(*pickle.loads(self._inbox.get(timeout=HEARTBEAT)))
        except Exception:
            yield from self._dismiss()
            raise
        yield from self._dismiss()

    def _receive(self, message: tuple[float, bytes]) -> None:
        with suppress(Full):  # the gap in the numbers will silence the worker, whose camera then starts afresh
            self._inbox.put_nowait(message[1])

    def _take(self, key: str, number: int, report: Report) -> News:
        duty = next((duty for duty in self.duties if duty.task and duty.task.key == key), None)
        if duty is None or number != duty.reports:
            return
        now, before = time.monotonic(), duty.latest
        duty.latest, duty.reports, duty.due = report, number + 1, now + LONGEST_SILENCE
        self._shunned.discard(duty.worker)
        if report.time is not None:
            yield duty, duty.splice.take(report.events, report.time, live=report.live, now=now)
        if report.outage and not before.outage:
            log.warning("%s; trying again", report.outage)
        elif before.outage and not report.outage and report.frames:
            log.info("%s is back", duty.camera.name)
        if report.ended:
            yield from self._relieve(duty)

    def _review(self) -> News:
        if self._client.status != "running" or any(duty.task and duty.task.cancelled() for duty in self.duties):
            raise ConnectionError  # a scheduler that has come back since knows nothing of us
        threads, now = self._client.nthreads(callback_timeout=CONNECT_WITHIN), time.monotonic()
        self._shunned &= threads.keys()
        for duty in self.duties:
            if duty.task and (duty.worker not in threads or now > duty.due):
                log.warning("%s has lost its worker %s", duty.camera.name, duty.worker)
                self._shunned.add(duty.worker)
                yield from self._relieve(duty)
        for duty in self.duties:
            if threads and not duty.task and not duty.latest.ended:
                self._assign(duty, threads)

    def _assign(self, duty: Duty, threads: dict[str, int]) -> None:
        """To the worker that will then have the fewest cameras for each of its threads."""
        held = Counter(other.worker for other in self.duties if other.task)
        duty.worker = min(threads, key=lambda worker: (worker in self._shunned, (held[worker] + 1) / threads[worker]))
        duty.latest, duty.reports, duty.due = duty.latest._replace(dropped=0), 0, time.monotonic() + LONGEST_START
        start = 0.0 if duty.latest.live else duty.splice.time
        duty.task = self._client.submit(keep_post, duty.camera, start, self._topic, workers=[duty.worker], pure=False)
        log.info("%s runs on %s", duty.camera.name, duty.worker)

    def _relieve(self, duty: Duty) -> News:
        if duty.task is None:
            return
        duty.task.release()  # which cancels it
        duty.task = None
        if dropped := duty.latest.dropped:
            log.warning(
                "%s: dropped %d of %d frames to keep up", duty.camera.name, dropped, duty.latest.frames + dropped
            )
        yield duty, duty.splice.cut()

    def _dismiss(self) -> News:
        for duty in self.duties:
            yield from self._relieve(duty)
