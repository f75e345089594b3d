"""Decides which readings of one field become its value."""

from collections.abc import Mapping
from typing import NamedTuple

from streamtext.jobs.scoreboard.rules import Rules, Shown, Transition

STALE_AFTER, STALE_UNDER_COVER = 0.35, 0.12
"""Seconds that a value may go unseen and still count as current."""
WAIT_UNDER_COVER = {Transition.START: 0.25, Transition.USUAL: 1.0, Transition.FIRST: 3.0, Transition.ODD: 3.0}
"""With something in front of the field. A cover takes digits away, so a loss is then never believed."""


class Challenger(NamedTuple):
    """A reading that differs from the value. It may be a clock that keeps running while it waits."""

    shown: Shown
    began: float
    looks: int
    is_remnant: bool = False
    """Whether it may be what is left of the value behind a cover that was not noticed. It is then never believed."""


class Debouncer:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.shown: Shown | None = None
        self._challenger: Challenger | None = None
        self._covered = False

    @property
    def value(self) -> str | None:
        return self.shown.text if self.shown else None

    @property
    def recent(self) -> list[Shown]:
        """The value, and the reading that challenges it."""
        return [shown for shown in (self.shown, self._challenger and self._challenger.shown) if shown]

    def is_stale(self, now: float) -> bool:
        return self.shown is None or now - self.shown.seen > (STALE_UNDER_COVER if self._covered else STALE_AFTER)

    def is_deciding(self, now: float) -> bool:
        """Whether a new value has just turned up, so that the next frames matter."""
        return self._challenger is not None and now - self._challenger.began < 0.5

    def remnant(self, now: float) -> str | None:
        """The reading, if any, that has lasted long enough and is withheld as a possible part of the value."""
        rival = self._challenger
        return rival.shown.text if rival and rival.is_remnant and now - rival.began > Transition.LOSS.wait else None

    def expectations(self, now: float) -> list[str]:
        """The value and what may follow it."""
        return [self.shown.text, *self.rules.successors(self.shown, now)] if self.shown and self.shown.text else []

    def step_to(self, text: str, now: float) -> Transition:
        return self.rules.step(self.shown, text, now)

    def favourite(self, odds: Mapping[str, float], now: float) -> str | None:
        """Of readings with their probabilities, the one that picture and game together prefer, if it is legible."""
        steps = {text: self.step_to(text, now) for text in odds}
        best = max(odds, key=lambda text: odds[text] * steps[text].prior, default=None)
        return best if best is not None and odds[best] >= steps[best].least else None

    def hear(
        self,
        text: str | None,
        now: float,
        *,
        covered: bool = False,
        dimmed: bool = False,
        is_reset: bool = False,
        blended: int = 1,
    ) -> bool:
        """Takes one frame's reading, or None if it was illegible. Says whether that reading is now the value.

        `dimmed` says that strokes have gone out since the value was read, and none has come on.
        `is_reset` says that the other scores read zero too, which explains that.
        `blended` is the number of frames in the picture that was read. Until all are new, a 6 and a 7 make an 8.
        """
        self._covered = covered
        if text is None:
            if self._challenger and now - self._challenger.shown.seen > STALE_AFTER:
                self._challenger = None
            return False
        step = self.step_to(text, now)
        if covered and step.wait and self.shown and (not text or step is Transition.LOSS):
            self._challenger = None
            return False
        shown = self.rules.advanced(self.shown, text, now)
        if step.wait:
            rival = self._challenger = self._challenge(text, now, dimmed=dimmed)
            if rival.shown.text != text or (rival.is_remnant and not is_reset):
                return False
            wait = WAIT_UNDER_COVER.get(step, step.wait) if covered else step.wait
            if rival.looks <= blended or now - rival.began < wait:
                return False
            shown = shown._replace(since=rival.shown.since, direction=rival.shown.direction or shown.direction)
        self.shown, self._challenger, self._covered = shown, None, False
        return True

    def _challenge(self, text: str, now: float, *, dimmed: bool) -> Challenger:
        rival = self._challenger
        if rival and self.rules.step(rival.shown, text, now) in (Transition.NONE, Transition.TICK, Transition.START):
            return rival._replace(shown=self.rules.advanced(rival.shown, text, now), looks=rival.looks + 1)
        if rival and rival.shown.direction and now - rival.shown.seen < STALE_UNDER_COVER:
            return rival  # a running clock is often caught with two digits blended
        is_remnant = self.shown and self.shown.text and text and self.rules.is_remnant(self.shown, text, now, dimmed)
        return Challenger(Shown(text, now, now), now, 1, bool(is_remnant))
