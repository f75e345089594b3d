"""Plays recorded video as if it were happening now."""

import time
from collections.abc import Iterable, Iterator
from typing import Self

from streamtext.frame import Frame
from streamtext.sources.source import Source

MOST_CATCHING_UP = 0.2
"""Seconds. After a longer hold-up, playback resumes from where it is and does not race to make up for it."""


def paced(frames: Iterable[Frame]) -> Iterator[Frame]:
    """Each of `frames` when its time has come, marked as captured then."""
    zero = -float("inf")
    for frame in frames:
        if time.monotonic() - (zero + frame.time) > MOST_CATCHING_UP:
            zero = time.monotonic() - frame.time
        time.sleep(max(zero + frame.time - time.monotonic(), 0))
        frame.captured = time.time()
        yield frame


class Looped(Source):
    """A recording over and over, with its times running on."""

    def __init__(self, recording: Source, name: str) -> None:
        self.name = name
        self._recording = recording

    def __enter__(self) -> Self:
        with self._recording:
            self.rate = self._recording.rate
        return self

    def __iter__(self) -> Iterator[Frame]:
        elapsed = 0.0
        while True:
            with self._recording:
                for frame in self._recording:
                    frame.time += elapsed
                    yield frame
            elapsed = frame.time + 1 / self.rate
