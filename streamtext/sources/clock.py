"""Gives each decoded picture the time at which a player would show it."""

from time import monotonic

import av

LONGEST_GAP = 10.0
"""Seconds. In a stream that may be spliced, a longer gap is a jump of its clock and not a pause."""


class Clock:
    """`origin` is the timestamp, in seconds, that a player shows as 0; None takes the first picture's.

    With `spliced`, as in broadcasts and live streams, time runs on smoothly where the timestamps jump.
    """

    def __init__(self, origin: float | None, rate: float, spliced: bool) -> None:
        self._origin, self._period, self._spliced = origin, 1 / rate, spliced
        self._last: float | None = None
        self.next = 0.0
        """When the latest picture gives way to the following one."""
        self.first_jump: float | None = None
        """The time at which a jump of the timestamps was first smoothed over."""
        self._resuming, self._ticked = False, 0.0

    def resume(self) -> "Clock":
        """For a new connection to a live source: its first picture comes as much later as the wall clock says."""
        self._origin, self._resuming = None, self._last is not None
        return self

    def time(self, picture: av.VideoFrame, *, trusted: bool = False) -> float:
        """A `trusted` timestamp is taken at its word however far it jumps, as it does across a hole in a file."""
        if self._resuming:
            self.next = (self._last or 0.0) + monotonic() - self._ticked
        self._resuming, self._ticked = False, monotonic()
        unit, stamp = float(picture.time_base or 0), picture.best_effort_timestamp
        if stamp is None or not unit:
            time = self.next
        else:
            if self._origin is None:
                self._origin = stamp * unit - self.next
            time = stamp * unit - self._origin
            if self._spliced and not trusted and self._last is not None and not -1 < time - self._last < LONGEST_GAP:
                if self.first_jump is None and abs(time - self.next) > 1:
                    self.first_jump = self.next
                self._origin += time - self.next
                time = self.next
        self._last = time = max(time, self._last or 0.0)
        self.next = time + ((picture.duration or 0) * unit or self._period)
        return time
