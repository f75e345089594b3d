"""Decides when the highlight has moved, and to which item."""

import math
from collections import deque
from statistics import fmean

import numpy as np
from numpy.typing import ArrayLike, NDArray

from streamtext.fitted import BoostedTrees, Perceptron
from streamtext.frame import Frame
from streamtext.jobs.speech.menu.features import Candidate, candidates
from streamtext.jobs.speech.menu.history import Change, StyleHistory
from streamtext.jobs.speech.menu.style import styles_of
from streamtext.jobs.speech.sign import Sign, SpokenLine
from streamtext.layout.blocks import gap_between

TREES, NETWORK = BoostedTrees("highlight.npz", "trees"), Perceptron("highlight.npz", "network")
SAMPLE_SECONDS = 0.075
LOOK_BACK_SECONDS = (0.35, 0.75)  # the longer is for a line that the tracker took a while to find again
SAMPLES = 4  # over which a line's log odds are averaged; a hand or a shadow looks like a highlight only for a moment
MIN_LOGIT = 1.0  # above even odds, since most scenes have no menu
MIN_COMPANION_LOGIT = -2.0  # for another line of the same item, such as the value of a setting
LEAST_LOGIT = -5.0  # that of a line which is no candidate
MOST_NETWORK_LOGIT = 12.0  # either way, since it can give any value for a scene unlike those that it was fitted on
HANDOVER_LOGIT = 3.0  # added if the line that gives up the highlight is the one that last received it
SAME_MOVE_SECONDS = 1.5  # within which an item is not said twice running


def compressed(features: ArrayLike) -> NDArray[np.float64]:
    """Ratios and levels on one scale, for the network."""
    return 3 * np.arcsinh(4 * np.asarray(features, float))


def logits_of(found: list[Candidate]) -> list[float]:
    """For each, the log odds that its line has received the highlight."""
    if not found:
        return []
    rows = [list(each.features.values()) for each in found]
    return ((TREES(rows) + NETWORK(compressed(rows)).clip(-MOST_NETWORK_LOGIT, MOST_NETWORK_LOGIT)) / 2).tolist()


class HighlightWatcher:
    """Give `observe` the signs of every frame. `item` is what the highlight has moved to, until it is taken."""

    def __init__(self) -> None:
        self.item: Sign | None = None
        self._history = StyleHistory()
        self._sampled_at = self._moved_at = -math.inf
        self._recent = deque[dict[int, float]]([{}] * SAMPLES, SAMPLES)
        """For each of the last samples, the log odds of each track."""
        self._highlighted: list[SpokenLine] = []

    def observe(self, signs: list[Sign], frame: Frame) -> None:
        if self.sample(signs, frame):
            found = self.candidates()
            self._decide(list(zip(found, logits_of(found), strict=True)), frame.time)

    def take(self) -> Sign | None:
        item, self.item = self.item, None
        return item

    def sample(self, signs: list[Sign], frame: Frame) -> bool:
        """Notes the styles of their lines if that is due, and says whether it has."""
        lines = [line for sign in signs for line in sign.lines if line.id]
        if not lines or 0 <= frame.time - self._sampled_at < SAMPLE_SECONDS:
            return False
        self._sampled_at = frame.time
        self._history.add(frame.time, lines, styles_of([line.quad for line in lines], frame))
        return True

    def candidates(self) -> list[Candidate]:
        return [each for seconds in LOOK_BACK_SECONDS for each in candidates(self._history.changes(seconds))]

    def _decide(self, scored: list[tuple[Candidate, float]], now: float) -> None:
        evidence = self._weigh(scored)
        if not evidence or evidence[0][1] < MIN_LOGIT:
            return
        (chosen, _), *others = evidence
        companions = (each for each, logit in others if logit > MIN_COMPANION_LOGIT and is_one_item(each, chosen))
        item = [each.line.now.line for each in (chosen, *companions)]
        if 0 <= now - self._moved_at < SAME_MOVE_SECONDS and any(map(self._has_highlight, item)):
            return
        item = sorted(item, key=lambda line: chosen.line.now.line.quad.span(line.quad))
        self.item, self._highlighted, self._moved_at = Sign((tuple(item),)), item, now

    def _weigh(self, scored: list[tuple[Candidate, float]]) -> list[tuple[Candidate, float]]:
        """The best candidate of each line, with the line's mean log odds over the last samples. Likeliest first."""
        best: dict[int, Candidate] = {}
        logits: dict[int, float] = {}
        self._recent.append(logits)
        for candidate, logit in scored:
            key = candidate.line.now.line.id
            logit += HANDOVER_LOGIT * self._has_highlight(candidate.partner.now.line)
            if logit > logits.get(key, LEAST_LOGIT):
                best[key], logits[key] = candidate, logit
        evidence = [(each, fmean(old.get(key, LEAST_LOGIT) for old in self._recent)) for key, each in best.items()]
        return sorted(evidence, key=lambda pair: -pair[1])

    def _has_highlight(self, line: SpokenLine) -> bool:
        return any(
            line.id == old.id or (line.text == old.text and line.quad.overlap(old.quad)) for old in self._highlighted
        )


def is_one_item(candidate: Candidate, chosen: Candidate) -> bool:
    """Whether they stand in one row, to which the highlight has come from another."""
    return in_one_row(candidate.line, chosen.line) and not in_one_row(chosen.line, chosen.partner)


def in_one_row(change: Change, other: Change) -> bool:
    return abs(gap_between([change.now.line], [other.now.line]).below + 1) < 0.5
