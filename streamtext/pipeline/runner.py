"""Runs the core on a source. It owns the threads, and ends every track however the run ends."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any, Self

from streamtext.errors import SourceError, StreamtextError
from streamtext.event import Result
from streamtext.layout.phrase import Phrase
from streamtext.pipeline.alerts import Alerts
from streamtext.pipeline.core import Core, Pipeline
from streamtext.pipeline.feed import Feed
from streamtext.settings import Settings
from streamtext.sources import Source

Output = Callable[[Result], None]

STALLED_AFTER = 15.0
"""Seconds without a result. It is longer than any source's time-out, which has more to say about the cause."""


class Runner:
    """Enter it, then take its results with `for` or `async for`, or have `run` hand them to outputs.

    There is a result for each frame. At the end, and whenever a stream is lost, one more repeats the last frame, with
    the events that end the open tracks.
    With `real_time` a recording plays at its own speed, and is read as a live source would be, but drops nothing.
    With `may_fail`, a source that cannot be opened raises when its results are taken, not on entering.
    Each appearance of a phrase in `find` adds a `found` event.
    Other keywords go to the `Pipeline`, unless a job brings a `core` of its own.
    """

    def __init__(
        self,
        source: Source,
        settings: Settings,
        *,
        real_time: bool = False,
        may_fail: bool = False,
        core: Core | None = None,
        find: Sequence[str] = (),
        **tuning: Any,
    ) -> None:
        self.source = source
        self.frames = 0
        self.time = 0.0
        """Of the latest frame."""
        self.delay = 0.0
        """Seconds from the latest frame's arrival to its result."""
        self.ended = False
        self._failure: StreamtextError | None = None
        self._progressed = time.monotonic()
        self._real_time, self._may_fail, self._core = real_time, may_fail, core
        self._create_pipeline = partial(Pipeline, settings, source=source.name, **tuning)
        self._phrases = [Phrase(text) for text in dict.fromkeys([find] if isinstance(find, str) else find)]
        source.settings = source.settings or settings
        self._feed = Feed(source, real_time, settings.reconnect)
        # Threads start on first use. Each runner has its own, so that no source waits for another.
        self._frame_thread = ThreadPoolExecutor(1, "streamtext-frames")
        self._reading_thread = ThreadPoolExecutor(1, "streamtext-reading")

    @property
    def dropped(self) -> int:
        return self._feed.dropped

    @property
    def problem(self) -> str | None:
        """Why no frames are being read, unless the source has simply come to its end."""
        if self.ended:
            return str(self._failure) if self._failure else None
        if self.source.outage or not self.frames:
            return self.source.outage or f"no frame has come from {self.source.name} yet"
        stalled = time.monotonic() - self._progressed > STALLED_AFTER
        return f"no frame of {self.source.name} has been read for over {STALLED_AFTER:g} s" if stalled else None

    def __enter__(self) -> Self:
        try:
            with suppress(SourceError) if self._may_fail else nullcontext():
                self._feed.start()
            executor = self._reading_thread if self.source.live or self._real_time else None
            self._pipeline: Core = self._core or self._create_pipeline(executor=executor)
            if self._phrases:
                self._pipeline = Alerts(self._pipeline, self._phrases, self.source.name)
        except BaseException:
            self._feed.close()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self._feed.close()
        self._frame_thread.shutdown()
        self._reading_thread.shutdown(wait=False, cancel_futures=True)

    async def __aenter__(self) -> Self:
        try:
            return await asyncio.wrap_future(self._frame_thread.submit(self.__enter__))
        except BaseException:
            await self.__aexit__()
            raise

    async def __aexit__(self, *exception: object) -> None:
        self.stop()
        await asyncio.to_thread(self.__exit__)

    def stop(self) -> None:
        """Makes the next result the last. Any thread, or a signal handler, may call it."""
        self._feed.stop()

    def __iter__(self) -> Generator[Result]:
        result = None
        try:
            for frame in self._feed:
                if frame is None:
                    yield from self._ending(result)
                    result = None
                    continue
                result = self._pipeline.process(frame)
                self.frames, self.time, self._progressed = self.frames + 1, frame.time, time.monotonic()
                if frame.captured is not None:
                    self.delay = time.time() - frame.captured
                yield result
        except StreamtextError as error:
            self._failure = error
        self.ended = True
        yield from self._ending(result)
        if self._failure:
            raise self._failure

    def _ending(self, last: Result | None) -> Iterator[Result]:
        if last:
            yield Result(last.frame, (), self._pipeline.finish())

    async def __aiter__(self) -> AsyncIterator[Result]:
        results = iter(self)
        while result := await asyncio.wrap_future(self._frame_thread.submit(next, results, None)):
            yield result

    async def run(self, outputs: Iterable[Output]) -> None:
        """Calls each output with each result, off the event loop, until the source ends or `stop` is called."""
        await asyncio.wrap_future(self._frame_thread.submit(self._deliver, list(outputs)))

    def _deliver(self, outputs: list[Output]) -> None:
        """An output that fails stops the run, but the others still get their last events."""
        failure = None
        for result in self:
            for output in tuple(outputs):
                try:
                    output(result)
                except OSError as error:
                    failure = failure or error
                    outputs.remove(output)
                    self.stop()
        if failure:
            raise failure
