"""A camera that a browser sends in. The server receives its pictures and puts them here."""

import queue
import time
from collections.abc import Iterator
from contextlib import suppress

import av
import numpy as np

from streamtext.frame import Frame
from streamtext.sources.source import MOST_PIXELS, Source
from streamtext.sources.upright import Upright, layout

LONGEST_SILENCE = 1.0
"""Seconds without a picture after which the camera is taken to be off."""
NO_CAMERA = np.full((360, 640), 96, np.uint8)


class BrowserCamera(Source):
    """Cameras come and go while it lasts. Without one it shows plain grey, so the texts that were in view end."""

    name = "browser"
    live = True
    rate = 30.0

    def __init__(self) -> None:
        self._arrivals = queue.Queue[tuple[av.VideoFrame, float, float]](8)
        self._began = time.monotonic()

    def put(self, picture: av.VideoFrame) -> None:
        """Never waits. A picture is timed by its arrival, since each sender has a clock of its own."""
        if picture.width * picture.height > MOST_PIXELS:
            return
        with suppress(queue.Full):  # only once the run has stopped taking them
            self._arrivals.put_nowait((picture, *self._now()))

    def __iter__(self) -> Iterator[Frame]:
        while True:
            moment, captured = self._now()
            yield Frame(NO_CAMERA, moment, captured=captured)
            with suppress(queue.Empty):
                yield from self._until_silence()

    def _until_silence(self) -> Iterator[Frame]:
        shape = None
        while True:
            picture, moment, captured = self._arrivals.get(timeout=LONGEST_SILENCE)
            if layout(picture) != shape:
                shape, upright = layout(picture), Upright(picture, None)
            yield upright.frame(picture, moment, captured)

    def _now(self) -> tuple[float, float]:
        return time.monotonic() - self._began, time.time()
