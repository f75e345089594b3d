"""A camera's task on a Dask worker: it reads the camera there, and reports to the client."""

import asyncio
import pickle
import threading
from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

import cv2

from streamtext.errors import StreamtextError
from streamtext.event import Event, Result
from streamtext.pipeline.runner import Runner
from streamtext.sources.cameras import Camera

HEARTBEAT = 0.5
"""Seconds between reports while nothing happens."""


class Report(NamedTuple):
    """`time` is that of the latest frame, if there has been one. The last report has `ended`."""

    events: tuple[Event, ...] = ()
    time: float | None = None
    live: bool = False
    outage: str | None = None
    frames: int = 0
    dropped: int = 0
    ended: bool = False
    failure: str | None = None


def read_camera(camera: Camera, find: Sequence[str], start: float, topic: str) -> None:
    """A Dask task that lasts until the camera ends or the task is cancelled. It sends `(key, number, Report)`s.

    It raises nothing, because Dask would log that in the worker's files with the task's arguments.
    """
    from distributed import Status, get_worker, secede

    worker, numbers, lock = get_worker(), count(), threading.Lock()
    key = worker.get_current_task()
    secede()  # gives the thread's place back, so that a worker can hold more cameras than it has threads
    cv2.setNumThreads(1)

    def is_wanted() -> bool:
        task = worker.state.tasks.get(key)
        return bool(task) and task.state != "cancelled" and worker.status in (Status.running, Status.paused)

    def send(report: Report) -> None:
        with lock:
            if is_wanted():  # or a worker that is shutting down would pass for a camera that has ended
                worker.log_event(topic, pickle.dumps((key, next(numbers), report)))

    try:
        with Runner(camera.source(start=start), camera.settings, find=find) as runner:
            asyncio.run(read(runner, send, is_wanted))
        send(report_on(runner)._replace(ended=True))
    except Exception as error:
        send(Report(ended=True, failure=str(error) if isinstance(error, StreamtextError) else repr(error)))


async def read(runner: Runner, send: Callable[[Report], None], is_wanted: Callable[[], bool]) -> None:
    def send_events(result: Result) -> None:
        if result.events:
            send(report_on(runner)._replace(events=result.events))

    reading = asyncio.create_task(runner.run([send_events]))
    while is_wanted() and not reading.done():
        send(report_on(runner))
        await asyncio.wait([reading], timeout=HEARTBEAT)
    runner.stop()
    await reading


def report_on(runner: Runner) -> Report:
    source, time = runner.source, runner.time if runner.frames else None
    return Report((), time, source.live, source.outage, runner.frames, runner.dropped)
