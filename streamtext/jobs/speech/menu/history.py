"""The styles that each tracked line has had in the last moments."""

import math
from collections import deque
from difflib import SequenceMatcher
from typing import NamedTuple

from streamtext.jobs.speech.menu.style import Styles
from streamtext.jobs.speech.sign import SpokenLine
from streamtext.jobs.speech.wording import sound

KEPT_SECONDS = 1.5
MIN_LIKENESS = 0.6  # of two readings of one item, which may differ by a pointer that was read as a letter


class Sample(NamedTuple):
    time: float
    line: SpokenLine
    style: Styles


class Change(NamedTuple):
    """A line now and earlier, each with the sample before it, which tells whether it stood still."""

    now: Sample
    before_now: Sample
    then: Sample
    before_then: Sample


class StyleHistory:
    """Lines are known by their track ids. One whose colours invert may get a new track, which takes over its past."""

    def __init__(self) -> None:
        self._samples: dict[int, deque[Sample]] = {}
        self._now = -math.inf

    def add(self, now: float, lines: list[SpokenLine], styles: Styles) -> None:
        self._samples = {key: past for key, past in self._samples.items() if 0 < now - past[-1].time < KEPT_SECONDS}
        self._now = now
        shown = {line.id for line in lines if not line.hidden}
        for line, style in zip(lines, styles, strict=True):
            if line.id not in self._samples:
                self._samples[line.id] = self._inherited(line, shown)
            past = self._samples[line.id]
            past.append(Sample(now, line, style))
            while now - past[0].time > KEPT_SECONDS:
                past.popleft()

    def changes(self, seconds: float) -> list[Change]:
        """For each line in view that was also seen at least so many `seconds` ago."""
        changes = []
        for past in self._samples.values():
            earlier = [sample for sample in past if sample.time <= self._now - seconds and not sample.line.hidden]
            if earlier and past[-1].time == self._now:
                changes.append(Change(past[-1], past[-2], earlier[-1], earlier[-2:][0]))
        return changes

    def _inherited(self, line: SpokenLine, shown: set[int]) -> deque[Sample]:
        """Takes the past of the nearest line with the same words that has gone, so that no later line gets it stale."""
        gone = {key: past[-1].line for key, past in self._samples.items() if key not in shown}
        alike = [key for key, old in gone.items() if likeness(old, line) >= MIN_LIKENESS]
        if not alike:
            return deque()
        nearest = min(alike, key=lambda key: math.dist(gone[key].quad.box.centre, line.quad.box.centre))
        return deque(sample for sample in self._samples.pop(nearest) if sample.time < self._now)


def likeness(line: SpokenLine, other: SpokenLine) -> float:
    """Of their words, from 0 to 1."""
    if line.text == other.text:
        return 1
    return SequenceMatcher(None, sound(line.text or ""), sound(other.text or "")).ratio()
