"""Character candidates and how they are chained into lines, for the detectors that work on regions."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating]
Indices: TypeAlias = NDArray[np.intp]
Flags: TypeAlias = NDArray[np.bool_]

HEIGHT_RATIO = 0.5  # thesis (4.3.3) and (4.4.3)
REACH = 2  # no rule links boxes that are more heights apart


class Characters(NamedTuple):
    """Connected regions that may be characters, one in each row of every array."""

    boxes: Floats  # (count, 4): x0, y0, x1, y1
    planes: Indices  # the polarity or binary level; only regions of one plane make a line
    areas: Floats
    strokes: Floats  # mean stroke width
    contrasts: Floats  # mean step in brightness across the outline; positive if the region is the brighter side
    evidence: Floats  # positive if its shape is that of a character; 0 until a classifier has spoken

    @property
    def widths(self) -> Floats:
        return self.boxes[:, 2] - self.boxes[:, 0]

    @property
    def heights(self) -> Floats:
        return self.boxes[:, 3] - self.boxes[:, 1]

    @property
    def fills(self) -> Floats:
        return self.areas / (self.widths * self.heights)

    def taken(self, chosen: Indices | Flags) -> "Characters":
        return Characters._make(column[chosen] for column in self)


class Pairs(NamedTuple):
    """Indices of characters; `left` never starts further right than `right`."""

    left: Indices
    right: Indices

    def where(self, chosen: Flags) -> "Pairs":
        return Pairs(self.left[chosen], self.right[chosen])

    def ratios(self, values: Floats) -> Floats:
        """The larger value of each pair over the smaller."""
        return self.larger(values) / self.smaller(values)

    def larger(self, values: Floats) -> Floats:
        return np.maximum(values[self.left], values[self.right])

    def smaller(self, values: Floats | Flags) -> Floats:
        return np.minimum(values[self.left], values[self.right])

    def differences(self, values: Floats) -> Floats:
        return values[self.right] - values[self.left]

    def gaps(self, boxes: Floats) -> Floats:
        """The columns between the boxes; negative where they overlap."""
        return boxes[self.right, 0] - boxes[self.left, 2]


def neighbours(characters: Characters) -> Pairs:
    """The pairs of one plane and a like height (4.3.3) that share rows (4.4.2), within `REACH`."""
    order = np.lexsort([characters.boxes[:, 0], characters.planes])
    return Pairs(*order[sweep(characters.boxes[order], characters.planes[order])].T)


def level(characters: Characters, pairs: Pairs) -> Pairs:
    """Those in which each box reaches below the middle of the other (4.3.2)."""
    tops, bottoms = characters.boxes[:, 1], characters.boxes[:, 3]
    return pairs.where(pairs.smaller(bottoms) > pairs.larger((tops + bottoms) / 2))


@njit(cache=True, nogil=True)
def sweep(boxes: Floats, planes: Indices) -> Indices:
    found = []
    for left in range(len(boxes)):
        _, top, end, bottom = boxes[left]
        for right in range(left + 1, len(boxes)):
            gap, other_top, other_bottom = boxes[right, 0] - end, boxes[right, 1], boxes[right, 3]
            if planes[right] != planes[left] or gap > REACH * (bottom - top) / HEIGHT_RATIO:
                break
            if bottom > other_top and other_bottom > top:
                low, high = min(bottom - top, other_bottom - other_top), max(bottom - top, other_bottom - other_top)
                if low > HEIGHT_RATIO * high and gap <= REACH * high:
                    found.append(left)
                    found.append(right)
    return np.array(found, np.intp).reshape(-1, 2)


def chains(count: int, pairs: Pairs) -> Indices:
    """For each of `count` characters, the number of the group that `pairs` join it to, counted from 0."""
    return np.unique(roots(count, np.array(pairs)), return_inverse=True)[1]


@njit(cache=True, nogil=True)
def roots(count: int, pairs: Indices) -> Indices:
    parents = np.arange(count)
    for pair in range(pairs.shape[1]):
        one, other = pairs[0, pair], pairs[1, pair]
        while parents[one] != parents[other]:  # Rem's union-find: a parent is never greater than its child
            if parents[one] < parents[other]:
                one, other = other, one
            above = parents[one]
            parents[one] = parents[other]
            one = above
    for node in range(count):
        parents[node] = parents[parents[node]]
    return parents


def means(values: Floats | Flags, groups: Indices) -> Floats:
    """The mean of `values` in each of the groups that `chains` numbered."""
    return np.bincount(groups, values) / np.bincount(groups)
