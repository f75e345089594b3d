"""Decodes a source on a thread of its own, a few frames ahead of whoever takes them."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing

from streamtext.frame import Frame
from streamtext.sources import Source
from streamtext.sources.playback import paced
from streamtext.sources.reconnection import Reconnection
from streamtext.sources.video import Video

BACKLOG = 0.3
"""Seconds of video that may wait: enough to ride out a hiccup, and the most delay that waiting can add."""
LONGEST_START = 3.0
"""Seconds for which a stream that says nothing holds up the start of the page and of other sources."""


class Decoders(set[threading.Thread]):
    """The threads that may be inside FFmpeg.

    While FFmpeg waits for the network it calls PyAV ten times a second, which crashes once the interpreter is gone.
    A call made while the interpreter shuts down ends the thread instead, so the shutdown waits for one.
    """

    def __del__(self, sleep: Callable[[float], None] = time.sleep) -> None:
        if self:
            sleep(0.25)


DECODERS = Decoders()


class Feed:
    """When the queue is full a recording waits, and a live source drops its oldest frame and counts it.

    With `reconnect` a stream that is away is waited for, and None stands in the frames for each outage.
    """

    def __init__(self, source: Source, real_time: bool, reconnect: bool = False) -> None:
        self._source, self._real_time, self._reconnect = source, real_time, reconnect
        self._frames = deque[Frame | None]()
        self._dropped = 0
        self._changed = threading.Condition()
        self._taking = self._ended = False
        self._stopped = threading.Event()
        self._error: Exception | None = None
        # A daemon, because a read from a silent network cannot be interrupted, and must not hold up the exit.
        self._thread = threading.Thread(target=self._decode, name="streamtext-source", daemon=True)

    @property
    def dropped(self) -> int:
        return self._dropped + self._source.skipped

    def start(self) -> None:
        """Returns once the source has given a frame or is being waited for, or raises the reason why it cannot."""
        DECODERS.add(self._thread)
        self._thread.start()
        with self._changed:
            self._changed.wait_for(self._has_news, LONGEST_START if self._reconnect and self._source.live else None)
            if self._error and not self._frames:
                raise self._error

    def stop(self) -> None:
        """Ends the iteration. Any thread may call it."""
        with self._changed:
            self._stopped.set()
            self._changed.notify_all()

    def close(self) -> None:
        self.stop()
        if self._thread.is_alive():
            self._thread.join(timeout=1)

    def __iter__(self) -> Iterator[Frame | None]:
        with self._changed:
            self._taking = True
            while self._source.live and len(self._frames) > 1:  # start from now, not from when the source opened
                self._frames.popleft()
        while True:
            with self._changed:
                while not self._changed.wait_for(self._has_news, BACKLOG):  # a slow recording may not fill a batch
                    pass
                if len(self._frames) <= self._room // 2:
                    self._changed.notify_all()
                if self._stopped.is_set() or not self._frames:
                    break
                frame = self._frames.popleft()
            yield frame
        if self._error and not self._stopped.is_set():
            raise self._error

    @property
    def _room(self) -> int:
        return min(max(round(BACKLOG * self._source.rate), 2), 20)

    def _has_news(self) -> bool:
        return bool(self._frames) or self._ended or self._stopped.is_set()

    def _put(self, frame: Frame | None) -> None:
        frames, room = self._frames, self._room
        with self._changed:
            if not self._source.live:
                self._changed.wait_for(lambda: len(frames) < room or self._stopped.is_set())
            elif len(frames) >= room:
                oldest = int(frames[0] is None)  # news of an outage is not dropped, unless other such news follows
                self._dropped += self._taking and frames[oldest] is not None
                del frames[oldest]
            frames.append(frame)
            # A recording changes hands in batches: waking a thread for each frame costs a tenth of a cheap job.
            if self._source.live or self._real_time or not self._taking or len(frames) > room // 2:
                self._changed.notify_all()

    def _arrivals(self) -> Generator[Frame | None]:
        source = self._source
        if self._reconnect and isinstance(source, Video) and not source.files():
            yield from Reconnection(source, self._stopped, self._real_time)
            return
        with source:
            yield from paced(source) if self._real_time and not source.live else source

    def _decode(self) -> None:
        try:
            with closing(self._arrivals()) as arrivals:  # PyAV crashes unless the thread that reads is the one to close
                for frame in arrivals:
                    self._put(frame)
                    if self._stopped.is_set():
                        break
        except Exception as error:  # raised again on the thread that takes the frames
            self._error = error
        DECODERS.discard(self._thread)
        with self._changed:
            self._ended = True
            self._changed.notify_all()
