"""DetEval (Wolf and Jolion 2006) with the ICDAR 2013 weights: how well found boxes match labelled words."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streamtext.detection import Detection
from streamtext.geometry import Box

LEAST_COVERED = 0.8  # of a word, by what was found
LEAST_FILLED = 0.4  # of what was found, by words
SPLIT_CREDIT = 0.8  # for a word found in pieces


class Tally(NamedTuple):
    """Boxes, and the credit that they earned, over any number of pictures."""

    words: int = 0
    found: int = 0
    word_credit: float = 0
    found_credit: float = 0

    @classmethod
    def total(cls, tallies: Iterable["Tally"]) -> "Tally":
        return cls(*map(sum, zip(*tallies, strict=True)))

    @property
    def recall(self) -> float:
        return self.word_credit / max(self.words, 1)

    @property
    def precision(self) -> float:
        return self.found_credit / max(self.found, 1)

    @property
    def f(self) -> float:
        return 2 * self.recall * self.precision / (self.recall + self.precision or 1)

    def __str__(self) -> str:
        return f"precision {self.precision:.3f}  recall {self.recall:.3f}  F {self.f:.3f}"


def reported_boxes(detections: Iterable[Detection]) -> list[Box]:
    """Word boxes where a detector gives them, else line boxes, as an ICDAR tool would read them from our JSON.

    Such a tool takes the right and bottom sides to name the last pixel, so each box gains one.
    """
    boxes = (box for line in detections for box in line.words or [line.quad.box])
    return [Box(round(x0), round(y0), round(x1) + 1, round(y1) + 1) for x0, y0, x1, y1 in boxes]


def shares(words: Sequence[Box], found: Sequence[Box]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The area that each pair has in common, as a share of the word and of the found box. Both `(words, found)`."""
    rows, columns = np.array(words, float).reshape(-1, 1, 4), np.array(found, float).reshape(1, -1, 4)
    common = (np.minimum(rows[..., 2:], columns[..., 2:]) - np.maximum(rows[..., :2], columns[..., :2])).clip(0).prod(2)
    word_areas, found_areas = ((boxes[..., 2:] - boxes[..., :2]).prod(2).clip(1) for boxes in (rows, columns))
    return common / word_areas, common / found_areas


def match(words: Sequence[Box], found: Sequence[Box]) -> Tally:
    """One picture: first one word to one box, then one word to several boxes, then several words to one box."""
    covered, filled = shares(words, found)
    covers, fills = covered >= LEAST_COVERED, filled >= LEAST_FILLED
    word_credit, found_credit = np.zeros(len(words)), np.zeros(len(found))
    for word, box in np.argwhere(covers & fills & (covers.sum(0) == 1)):
        if not word_credit[word] and not found_credit[box]:
            word_credit[word] = found_credit[box] = 1
    for word in np.flatnonzero(word_credit == 0):
        pieces = fills[word] & (found_credit == 0)
        if covered[word, pieces].sum() >= LEAST_COVERED:
            word_credit[word] = found_credit[pieces] = SPLIT_CREDIT
    for box in np.flatnonzero(found_credit == 0):
        inside = covers[:, box] & (word_credit == 0)
        if filled[inside, box].sum() >= LEAST_FILLED:
            found_credit[box] = word_credit[inside] = 1
    return Tally(len(words), len(found), float(word_credit.sum()), float(found_credit.sum()))
