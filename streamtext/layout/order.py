"""Reading order: a recursive X-Y cut (Nagy and Seth, 1984) that keeps columns whole and reads tables by row."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from streamtext.layout.columns import GUTTER, columns_of, gaps, gutters
from streamtext.layout.orientation import Zone


def rows_in(zone: Zone, texts: Sequence[str], *, from_right: bool = False) -> Iterator[list[int]]:
    """The indices of each row's lines, in reading order. Figures are read the same way as the text around them."""
    if len(zone) == 1:
        yield zone.indices.tolist()
        return
    from_right = zone.letters.sum() < 0 if zone.letters.any() else from_right
    boxes = zone.levelled(from_right=from_right)
    parts = columns_of(boxes, [texts[index] for index in zone.indices])
    if len(parts) == 1:
        parts = list(sections_of(boxes))
    if len(parts) == 1:
        yield from (zone.indices[row].tolist() for row in rows_of(boxes))
        return
    for part in parts:
        yield from rows_in(zone[part], texts, from_right=from_right)


def sections_of(boxes: NDArray[np.float64]) -> Iterator[NDArray[np.intp]]:
    """From the top. Rows that share a gutter stay together, so a heading is parted from the columns under it."""
    order, spaces = gaps(*cores(boxes))
    ends = [*np.flatnonzero(spaces > 0) + 1, len(boxes)]
    start = band = 0

    def closes_gutter(end: int) -> bool:
        return not (gutters(boxes[order[start:end]])[1] > GUTTER).any()

    while band < len(ends):
        if band + 1 < len(ends) and not closes_gutter(ends[band + 1]):
            band = bisect_left(ends, True, band + 1, key=closes_gutter) - 1
        yield order[start : ends[band]]
        start, band = ends[band], band + 1


def rows_of(boxes: NDArray[np.float64]) -> Iterator[list[int]]:
    """A row is the topmost line that is left, and those level with it."""
    tops, bottoms = cores(boxes)
    row: list[int] = []
    for index in np.argsort(tops + bottoms, kind="stable").tolist():
        if row and tops[index] > bottoms[row[0]] and not is_label_of(boxes[index], boxes[row]):
            yield sorted(row, key=lambda at: boxes[at, 0])
            row = []
        row.append(index)
    yield sorted(row, key=lambda at: boxes[at, 0])


def is_label_of(box: NDArray[np.float64], row: NDArray[np.float64]) -> bool:
    """Whether a small line and a tall one stand side by side, as a label does at the top or the foot of its value."""
    offsets = abs(box[1] + box[3] - row[:, 1] - row[:, 3]) / 2
    is_level = offsets < np.maximum(box[3] - box[1], row[:, 3] - row[:, 1]) / 2
    is_beside = (row[:, 0] > box[2]) | (row[:, 2] < box[0])
    return bool(is_level.any() and is_beside.all())


def cores(boxes: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The top and bottom of each line's middle half. The whole boxes of close-set lines overlap."""
    quarters = (boxes[:, 3] - boxes[:, 1]) / 4
    return boxes[:, 1] + quarters, boxes[:, 3] - quarters
