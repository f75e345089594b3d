"""Opens a stream or camera again and again, for as long as it takes."""

import logging
import math
import threading
import time
from collections.abc import Iterator

from streamtext.errors import SourceError
from streamtext.frame import Frame
from streamtext.sources.failures import OutageError
from streamtext.sources.playback import paced
from streamtext.sources.video import Video

log = logging.getLogger(__name__)

FIRST_PAUSE, LONGEST_PAUSE = 0.1, 1.0
"""Seconds between attempts. The pause doubles, but stays short enough to be reading soon after the return."""
PAUSE_AFTER_REFUSAL = 10.0
"""Cameras lock out a user who keeps trying a wrong password."""
SLOW_RATE = 2.0
"""Frames a second. A stream this slow gets the long time-out, or every gap between its frames would be an outage."""


class Reconnection:
    """The frames of all connections to `video`, on one clock that runs on through the outages. None marks each loss.

    Until there has been a frame, an error that waiting cannot mend is raised. After that, none is.
    It keeps `video.outage` and `video.outages` up to date, and ends once `stopped` is set. A download is read once,
    at its own speed with `real_time`.
    """

    def __init__(self, video: Video, stopped: threading.Event, real_time: bool) -> None:
        self._video, self._stopped, self._real_time = video, stopped, real_time
        self._latest: tuple[float, float] | None = None
        """The time of the latest frame, and the monotonic clock's when it came."""
        self._refused = False

    def __iter__(self) -> Iterator[Frame | None]:
        video, pause = self._video, FIRST_PAUSE
        video.impatient = True
        while not self._stopped.is_set():
            before, awaited = self._latest, video.outage is not None
            try:
                with video:
                    if not video.live:  # a broadcast that is over turns into a recording of what was already read
                        yield from () if before else self._recording(awaited)
                        return
                    yield from self._connection()
                raise OutageError(f"{video.name} has stopped")
            except SourceError as error:
                refused = not isinstance(error, OutageError)
                if refused and self._latest is None:
                    raise
                self._complain(error, refused)
            if self._latest != before:
                pause = FIRST_PAUSE
            if self._latest != before or not awaited:
                yield None
            self._stopped.wait(PAUSE_AFTER_REFUSAL if refused and video.is_remote else pause)
            pause = min(2 * pause, LONGEST_PAUSE)

    def _recording(self, awaited: bool) -> Iterator[Frame]:
        """One that had to be waited for has been taken for live by now, so it must not come any faster."""
        self._video.outage = None
        return paced(self._video) if awaited or self._real_time else iter(self._video)

    def _connection(self) -> Iterator[Frame]:
        video, count, began, offset = self._video, 0, math.inf, 0.0
        try:
            for count, frame in enumerate(video, 1):
                now = time.monotonic()
                if count == 1:
                    began = now
                    offset = self._latest[0] + now - self._latest[1] - frame.time if self._latest else 0.0
                    if video.outage:
                        log.info("%s is %s", video.name, "back" if self._latest else "up")
                    video.outage = None
                frame.time += offset
                self._latest = frame.time, now
                yield frame
        finally:
            if count:
                video.impatient = count > SLOW_RATE * (time.monotonic() - began)

    def _complain(self, error: SourceError, refused: bool) -> None:
        """Once for each outage, and once more if it turns out to need the user."""
        video = self._video
        if video.outage is None:
            video.outages += 1
            self._refused = False
        if (video.outage is None or refused > self._refused) and not self._stopped.is_set():
            log.warning("%s; trying again", error)
        video.live, video.outage, self._refused = True, str(error), refused or self._refused
