"""What a clear strip between lines means: columns to read one after the other, or a table to read by row."""

from collections.abc import Sequence
from statistics import mean, median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

GUTTER, APART = 0.8, 2.0  # line heights: the narrowest gap between columns of prose, and between two signs
PROSE, PROSE_WORDS = 9, 3.5  # a line of running text has more line heights or more words; few cells of a table do
OVERSHOOT = 0.3  # line heights by which the quad of such a line may reach into a gutter
LEANS = np.array(sorted(np.linspace(-0.3, 0.3, 25), key=abs))  # of a gutter, on a page seen from an angle
MOST = 0.7
TABLE_ROWS = 3  # fewer rows of words are signs that hang side by side


class Column(NamedTuple):
    boxes: NDArray[np.float64]
    texts: list[str]

    @property
    def heights(self) -> NDArray[np.float64]:
        return self.boxes[:, 3] - self.boxes[:, 1]

    @property
    def is_prose(self) -> bool:
        lengths = (self.boxes[:, 2] - self.boxes[:, 0]) / self.heights
        words = [len(text.split()) for text in self.texts]
        return len(lengths) > 1 and (median(lengths) > PROSE or mean(words) > PROSE_WORDS) and not self.is_figures

    @property
    def is_figures(self) -> bool:
        """Times, prices and the like, or the labels of a form."""
        figures = [
            text.endswith(":") or sum(map(str.isdigit, text)) > sum(map(str.isalpha, text)) for text in self.texts
        ]
        return bool(np.mean(figures) > 0.5)

    @property
    def is_centred(self) -> bool:
        left, right = self.boxes[:, 0], self.boxes[:, 2]
        return bool(np.std(left + right) < np.std(left))


def gaps(starts: NDArray[np.float64], ends: NDArray[np.float64]) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """The order of intervals along the last axis, and the clear space before each but the first."""
    order = np.argsort(starts, kind="stable")
    starts, ends = np.take_along_axis(starts, order, -1), np.take_along_axis(ends, order, -1)
    return order, starts[..., 1:] - np.maximum.accumulate(ends, -1)[..., :-1]


def gutters(boxes: NDArray[np.float64]) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """`gaps` across the page in line heights, at the least lean that opens a gutter."""
    shifts = np.outer(LEANS, boxes[:, 1] + boxes[:, 3]) / 2
    height = np.median(boxes[:, 3] - boxes[:, 1])
    insets = OVERSHOOT * height * (boxes[:, 2] - boxes[:, 0] > PROSE * height)
    orders, widths = gaps(boxes[:, 0] + insets + shifts, boxes[:, 2] - insets + shifts)
    widths /= height
    best = np.argmax((widths > GUTTER).any(1))
    return orders[best], widths[best]


def columns_of(boxes: NDArray[np.float64], texts: Sequence[str]) -> list[NDArray[np.intp]]:
    """The indices of each column's lines. A table is one column."""
    order, widths = gutters(boxes)
    cuts = np.flatnonzero(widths > 0)
    strips = np.split(order, cuts + 1)
    columns = [Column(boxes[strip], [texts[index] for index in strip]) for strip in strips]
    apart = [is_apart(columns[at], columns[at + 1], widths[cut]) for at, cut in enumerate(cuts)]
    return np.split(order, cuts[np.array(apart, bool)] + 1)


def level_pairs(first: Column, second: Column) -> NDArray[np.bool_]:
    """Which lines share a row, `(first, second)`: those of like extent, and a lone label beside a taller value."""
    offsets = first.boxes[:, None, 1::2] - second.boxes[:, 1::2]
    alike = abs(offsets).max(2) < np.minimum.outer(first.heights, second.heights) * MOST
    beside = abs(offsets.mean(2)) < np.maximum.outer(first.heights, second.heights) / 2
    is_only_pair = (beside.sum(0) == 1) & (beside.sum(1) == 1)[:, None]
    return alike | (beside & is_only_pair & (first.is_figures or second.is_figures))


def is_apart(left: Column, right: Column, gap: float) -> bool:
    """Whether all of `left` is read before `right`."""
    if left.boxes[:, 1].min() > right.boxes[:, 3].max() or right.boxes[:, 1].min() > left.boxes[:, 3].max():
        return False  # one is above the other
    few, many = sorted((left, right), key=lambda column: len(column.texts))
    rows = level_pairs(few, many).any(1)
    if rows.mean() < MOST:
        return True
    if left.is_prose and right.is_prose:
        return gap > GUTTER
    has_figures = rows.sum() > 1 and (left.is_figures or right.is_figures)
    is_table = has_figures or rows.sum() >= TABLE_ROWS + (left.is_centred or right.is_centred)
    return gap > APART and not is_table
