"""The core for a loop that must not wait."""

import math
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from time import monotonic
from typing import Any, Self

from streamtext.errors import UsageError
from streamtext.event import Event, Result
from streamtext.frame import Frame
from streamtext.geometry import Image
from streamtext.pipeline.core import Pipeline
from streamtext.settings import Settings


class NonBlockingPipeline:
    """A `Pipeline` on threads of its own, which skips to the newest frame whenever it falls behind.

    Frames may be dropped, events never. Which frames are dropped depends on timing, so a replay may differ.
    `on_result` is called on the pipeline's thread with each result as soon as it is ready; `poll` then gives none.
    """

    def __init__(
        self, settings: Settings | None = None, *, on_result: Callable[[Result], object] | None = None, **options: Any
    ) -> None:
        self.dropped = 0
        """Frames that gave way to a newer one before their turn."""
        self._frame_thread = ThreadPoolExecutor(1, "streamtext-frames")
        self._reading_thread = ThreadPoolExecutor(1, "streamtext-reading")
        self._pipeline = Pipeline(settings, executor=self._reading_thread, **options)
        self._deliver = on_result or self._keep
        self._began = monotonic()
        self._lock = threading.Lock()
        self._waiting: Frame | None = None
        self._result: Result | None = None
        self._failure: Exception | None = None
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._closed = True
        self._frame_thread.shutdown(cancel_futures=True)
        self._reading_thread.shutdown(cancel_futures=True)

    def process(self, picture: Image | Frame, time: float | None = None) -> Result | None:
        """Hands over a `Frame`, or a copy of an array, and gives what `poll` gives. `time` defaults to the clock."""
        if self._closed:
            raise UsageError("the pipeline's `with` block has ended")
        if time is not None and not math.isfinite(time):
            raise UsageError(f"expected a finite time in seconds, got {time}")
        time = monotonic() - self._began if time is None else time
        frame = picture if isinstance(picture, Frame) else Frame.from_array(picture, time)
        with self._lock:
            if self._waiting:
                self.dropped += 1
            else:
                self._frame_thread.submit(self._work)
            self._waiting = frame
        return self.poll()

    def poll(self) -> Result | None:
        """The newest result with every event since the last one taken, or None if there is no newer result."""
        with self._lock:
            if failure := self._failure:
                self._failure = None
                raise failure
            result, self._result = self._result, None
        return result

    def finish(self) -> tuple[Event, ...]:
        """Waits for the last frame. Gives the events not yet taken, and those that end the lines still in view."""
        ending = self._frame_thread.submit(self._pipeline.finish).result()
        return result.events + ending if (result := self.poll()) else ending

    def _work(self) -> None:
        with self._lock:
            frame, self._waiting = self._waiting, None
        assert frame is not None
        try:
            self._deliver(self._pipeline.process(frame))
        except Exception as error:  # raised again on the caller's thread
            self._failure = error

    def _keep(self, result: Result) -> None:
        with self._lock:
            if untaken := self._result:
                result = replace(result, events=untaken.events + result.events, cut=untaken.cut or result.cut)
            self._result = result
