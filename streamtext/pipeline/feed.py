"""Decodes a source on a thread of its own, a few frames ahead of whoever takes them."""

import threading
from collections import deque
from collections.abc import Iterator

from streamtext.frame import Frame
from streamtext.sources import Source
from streamtext.sources.playback import paced

BACKLOG = 0.3
"""Seconds of video that may wait: enough to ride out a hiccup, and the most delay that waiting can add."""


class Feed:
    """When the queue is full a recording waits, and a live source drops its oldest frame and counts it."""

    def __init__(self, source: Source, real_time: bool) -> None:
        self.dropped = 0
        self._source, self._real_time = source, real_time
        self._frames = deque[Frame]()
        self._changed = threading.Condition()
        self._taking = self._ended = self._stopped = False
        self._error: Exception | None = None
        # A daemon, because a read from a silent network cannot be interrupted, and must not hold up the exit.
        self._thread = threading.Thread(target=self._decode, name="streamtext-source", daemon=True)

    def start(self) -> None:
        """Returns once the source has given a frame, or raises the reason why it cannot."""
        self._thread.start()
        with self._changed:
            self._changed.wait_for(self._has_news)
            if self._error and not self._frames:
                raise self._error

    def stop(self) -> None:
        """Ends the iteration. Any thread may call it."""
        with self._changed:
            self._stopped = True
            self._changed.notify_all()

    def close(self) -> None:
        self.stop()
        if self._thread.is_alive():
            self._thread.join(timeout=1)

    def __iter__(self) -> Iterator[Frame]:
        with self._changed:
            self._taking = True
            while self._source.live and len(self._frames) > 1:  # start from now, not from when the source opened
                self._frames.popleft()
        while frame := self._take():
            yield frame
        if self._error and not self._stopped:
            raise self._error

    def _has_news(self) -> bool:
        return bool(self._frames) or self._ended or self._stopped

    def _take(self) -> Frame | None:
        with self._changed:
            self._changed.wait_for(self._has_news)
            self._changed.notify_all()
            return self._frames.popleft() if self._frames and not self._stopped else None

    def _put(self, frame: Frame, room: int) -> None:
        with self._changed:
            if not self._source.live:
                self._changed.wait_for(lambda: len(self._frames) < room or self._stopped)
            elif len(self._frames) >= room:
                self._frames.popleft()
                self.dropped += self._taking
            self._frames.append(frame)
            self._changed.notify_all()

    def _decode(self) -> None:
        try:
            with self._source as source:  # PyAV crashes unless the thread that reads is the one that closes
                room = min(max(round(BACKLOG * source.rate), 2), 20)
                for frame in paced(source) if self._real_time and not source.live else source:
                    self._put(frame, room)
                    if self._stopped:
                        break
        except Exception as error:  # raised again on the thread that takes the frames
            self._error = error
        with self._changed:
            self._ended = True
            self._changed.notify_all()
