"""Opens a stream or camera again and again, for as long as it takes."""

import logging
import threading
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
    """The frames of all connections to `video`, with None at the start of each outage, until `stopped` is set.

    Until there has been a frame, an error that waiting cannot mend is raised. After that, none is. It keeps
    `video.outage` and `video.outages` up to date. A download is read once, at its own speed with `real_time`.
    """

    def __init__(self, video: Video, stopped: threading.Event, real_time: bool) -> None:
        self._video, self._stopped, self._real_time = video, stopped, real_time
        self._has_worked = self._told_of_refusal = False

    def __iter__(self) -> Iterator[Frame | None]:
        video, pause = self._video, FIRST_PAUSE
        video.impatient = True
        while not self._stopped.is_set():
            try:
                with video:
                    yield from self._live_frames() if video.live else self._recorded_frames()
                if video.reached_end or not video.live:
                    return
                raise OutageError(f"{video.name} has stopped")
            except SourceError as error:
                refused, problem = not isinstance(error, OutageError), str(error)
                if refused and not self._has_worked:
                    raise
            is_news = video.outage is None
            self._complain(problem, refused, is_news)
            video.live, video.outage, video.outages = True, problem, video.outages + is_news
            if is_news:
                yield None
            pause = FIRST_PAUSE if is_news else min(2 * pause, LONGEST_PAUSE)
            self._stopped.wait(PAUSE_AFTER_REFUSAL if refused and video.is_remote else pause)

    def _live_frames(self) -> Iterator[Frame]:
        video, began = self._video, 0.0
        for index, frame in enumerate(video):
            if not index:
                if video.outage:
                    log.info("%s is %s", video.name, "back" if self._has_worked else "up")
                video.outage, self._has_worked, began = None, True, frame.time
            video.impatient = index > SLOW_RATE * (frame.time - began)
            yield frame

    def _recorded_frames(self) -> Iterator[Frame]:
        awaited, self._video.outage = self._video.outage, None
        if self._has_worked:  # a broadcast that is over turns into a recording of what has been read
            return iter(())
        # One that had to be waited for has been taken for live by now, so it must not come any faster.
        return paced(self._video) if awaited or self._real_time else iter(self._video)

    def _complain(self, problem: str, refused: bool, is_news: bool) -> None:
        """Once for each outage, and once more if it turns out to need the user."""
        if (is_news or (refused and not self._told_of_refusal)) and not self._stopped.is_set():
            log.warning("%s; trying again", problem)
            self._told_of_refusal = refused
