"""When to search a frame for text."""

import math

STRIDE_SECONDS = 0.3
IDLE_SWEEP, SPARING_SWEEP = 0.5, 3.0  # seconds
SOONEST = 0.09  # seconds between two early searches


class Schedule:
    """A regular search every `stride` frames, or every 0.3 s, and early ones in between while those pay.

    A regular search visits the lines that want another look, and may also sweep all that has changed. With a `stride`
    each one does; otherwise every second one, while nothing new turns up. A `sparing` schedule trusts the coarse stage
    to point out what is new, and sweeps only to guard against its missing something.
    """

    def __init__(self, stride: int | None, *, sparing: bool) -> None:
        self._stride, self._sparing = stride, sparing and not stride
        self._frames_since = math.inf
        self._searched_at = self._hurried_at = -math.inf
        self._sweep_at: float | None = None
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
        due = not self._sparing if self._sweep_at is None else now >= self._sweep_at
        if due or self._sweep_at is None:
            self._sweep_at = now + (SPARING_SWEEP if self._sparing else IDLE_SWEEP)
        return due or bool(self._stride)

    def may_hurry(self, now: float) -> bool:
        return now - self._hurried_at > (SOONEST if self._sparing else self._spacing)

    def hurried(self, now: float) -> None:
        """Each early search doubles the wait for the next: rain and crowds raise the alarm in every frame."""
        self._spacing = SOONEST if now - self._hurried_at > 4 * self._spacing else min(2 * self._spacing, 0.8)
        self._hurried_at = now

    def found_news(self) -> None:
        self._spacing = SOONEST
        if not self._sparing:
            self._sweep_at = None
