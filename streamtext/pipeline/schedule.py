"""When to search a frame for text."""

import math

STRIDE_SECONDS = 0.3
SPARING_SECONDS = 3.0
SOONEST = 0.09  # seconds between two early searches


class Schedule:
    """A regular search every `stride` frames, or every 0.3 s, and early ones in between while those pay.

    A regular search sweeps all that has changed, unless the schedule is `sparing`: the coarse stage is then trusted
    to point out what is new, and a rare sweep only guards against its missing something.
    """

    def __init__(self, stride: int | None, *, sparing: bool = False) -> None:
        self._stride, self._sparing = stride, sparing and not stride
        self._swept_at: float | None = None
        self._frames_since = math.inf
        self._searched_at = self._hurried_at = -math.inf
        self._spacing = SOONEST

    def tick(self) -> None:
        self._frames_since += 1

    def take_regular(self, now: float) -> bool:
        """Whether a regular search is due. If so, the next stride starts now."""
        due = self._frames_since >= self._stride if self._stride else now - self._searched_at > STRIDE_SECONDS - 1e-3
        if due:
            self._searched_at, self._frames_since = now, 0
        return due

    def take_sweep(self, now: float) -> bool:
        """Whether the regular search that is due now is a sweep."""
        self._swept_at = now if self._swept_at is None else self._swept_at
        if due := not self._sparing or now - self._swept_at > SPARING_SECONDS:
            self._swept_at = now
        return due

    def may_hurry(self, now: float) -> bool:
        return now - self._hurried_at > (SOONEST if self._sparing else self._spacing)

    def hurried(self, now: float) -> None:
        """Each early search doubles the wait for the next: rain and crowds raise the alarm in every frame."""
        self._spacing = SOONEST if now - self._hurried_at > 4 * self._spacing else min(2 * self._spacing, 0.8)
        self._hurried_at = now

    def found_news(self) -> None:
        self._spacing = SOONEST
