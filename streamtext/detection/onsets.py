"""Onset detection: finds strokes that are switched on and then stand still.

Scenery that moves never stands still, and scenery that stands still is never new, so most of a film has no onsets.
"""

from collections import deque
from collections.abc import Sequence
from functools import reduce

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.detection.cells import Grid, cell_means
from streamtext.frame import Frame
from streamtext.geometry import Box, Image

MEMORY = 5  # calls within which a stroke must have been absent to be new
LONG = 12  # cells
MIN_EDGE = 16  # grey levels
MIN_CELL_STRENGTH = 5  # mean strength of the new, steady edges in two neighbouring cells
MIN_STRENGTH = 30  # their sum over an onset
LEFT_AND_ABOVE = np.array([[0, 1], [1, 1]], np.uint8)


class Onsets:
    """For frames of one size. Call `update` about ten times a second."""

    def __init__(self, first: Frame) -> None:
        self._grid = Grid(first)
        self._edges = rising_edges(self._grid.working_picture(first))
        self._nearby_edges = deque([cv2.dilate(self._edges, None)], MEMORY)
        self._strength = np.zeros_like(cell_means(self._edges))
        self._along = deque([self._strength], MEMORY)
        self._risen_rows = self._strength[:, :1] > 0

    def update(self, frame: Frame, known: Sequence[Box]) -> list[Box]:
        """Areas around what was switched on outside the `known` lines."""
        before, self._strength = self._strength, self._new_steady_edges(frame)
        sudden = (self._strength >= MIN_CELL_STRENGTH) & (self._strength // 2 >= before)
        marked = sudden | self._faded_in()
        if not marked.any():
            return []
        for box in known:
            marked[self._grid.cells_under(box)] = False
        grid = self._grid
        onsets = [
            box for box in grid.boxes_around(marked) if self._strength[grid.cells_under(box)].sum() >= MIN_STRENGTH
        ]
        return [box.grown(4 * grid.cell, 1.5 * grid.cell) for box in onsets]

    def _new_steady_edges(self, frame: Frame) -> Image:
        before, self._edges = self._edges, rising_edges(self._grid.working_picture(frame))
        old = reduce(cv2.min, self._nearby_edges)
        self._nearby_edges.append(cv2.dilate(before, None))  # widened, so that an edge which has only crept is not new
        flicker = cv2.absdiff(self._edges, before)
        new = cv2.subtract(self._edges, cv2.add(cv2.add(flicker, flicker), cv2.max(old, MIN_EDGE)))
        return cv2.blur(cell_means(new), (2, 1))

    def _faded_in(self) -> NDArray[np.bool_]:
        """A faint line, or one that comes slowly, is weak in every cell and at every call. But it is long."""
        along = cv2.blur(self._strength, (LONG, 1), borderType=cv2.BORDER_CONSTANT)
        risen = (along >= MIN_CELL_STRENGTH - 1) & (along // 3 >= self._along[0])
        self._along.append(along)
        rows, self._risen_rows = self._risen_rows, risen.any(1, keepdims=True)
        return risen & ~rows


def rising_edges(picture: Image) -> Image:
    """Every stroke has one, to its left or above it, and an unsigned difference is the quickest kind."""
    return cv2.subtract(picture, cv2.erode(picture, LEFT_AND_ABOVE, anchor=(1, 1)))
