"""When to search a frame for text."""

import math

STRIDE_SECONDS = 0.3
SOONEST = 0.09  # seconds between two early searches


class Schedule:
    """A regular search every `stride` frames, or every 0.3 s, and early ones in between while those pay.

    A regular search visits the lines that want another look, and may also sweep all that has changed. With a `stride`
    each one does; otherwise one in every `sweep` seconds, and the first after any news.
    """

    def __init__(self, stride: int | None, sweep: float) -> None:
        self._stride, self._sweep = stride, sweep
        self._frames_since = math.inf
        self._searched_at = self._hurried_at = self._swept_at = -math.inf
        self._spacing = SOONEST

    def tick(self) -> None:
        self._frames_since += 1

    def take_regular(self, now: float) -> bool:
        """Whether a regular search is due. If so, the next stride starts now."""
        due = (
            self._frames_since >= self._stride if self._stride else round(now - self._searched_at, 3) >= STRIDE_SECONDS
        )
        if due:
            self._searched_at, self._frames_since = now, 0
        return due

    def take_sweep(self, now: float) -> bool:
        """Whether the regular search that is due now is a sweep."""
        if due := now - self._swept_at >= self._sweep:
            self._swept_at = now
        return due or bool(self._stride)

    def may_hurry(self, now: float) -> bool:
        return now - self._hurried_at > self._spacing

    def hurried(self, now: float) -> None:
        """Each early search doubles the wait for the next: rain and crowds raise the alarm in every frame."""
        self._spacing = SOONEST if now - self._hurried_at > 4 * self._spacing else min(2 * self._spacing, 0.8)
        self._hurried_at = now

    def found_news(self) -> None:
        self._spacing, self._swept_at = SOONEST, -math.inf
