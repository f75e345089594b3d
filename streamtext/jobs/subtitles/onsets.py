"""The coarse stage: it watches for strokes that are switched on and then stand still.

Scenery that moves never stands still, and scenery that stands still is never new, so most of a film is not searched.
"""

import math
from collections import deque
from collections.abc import Iterable
from functools import reduce

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.frame import Frame
from streamtext.geometry import Box, Image

WORKING_SIDE = 960
SMALL = 150_000  # pixels; anything larger is halved at least once, which also averages its noise away
CELL = 8  # pixels of the working picture
MEMORY = 5  # ticks within which a stroke must have been absent to be new; a fade may take twice as long
LONG = 12  # cells
FAINTEST_EDGE = 16  # grey levels
SWITCHED, SWITCHED_IN_LANE = 6, 4  # mean strength of the new, steady edges in two neighbouring cells
BOLDEST = 0.97  # the quantile of the edges in a line that stands for those of its strokes
LEFT_AND_ABOVE = np.array([[0, 1], [1, 1]], np.uint8)


class Onsets:
    """For frames of one size. Give it one every tick."""

    def __init__(self, frame: Frame) -> None:
        self._level = max(math.ceil(math.log2(max(frame.luma.shape) / WORKING_SIDE)), int(frame.luma.size > SMALL))
        self.cell = CELL << self._level
        """In pixels of the frame."""
        self._edges = np.zeros_like(frame.level(self._level))
        self._nearby_edges = deque([self._edges], MEMORY)
        self._switched = cell_means(self._edges)
        self._along = deque([self._switched], MEMORY)
        self._risen_rows = self._switched[:, :1] > 0
        self._row_peaks = deque([self._switched[:, :1]], 2 * MEMORY)

    def update(self, frame: Frame, lanes: Iterable[Box], known: Iterable[Box]) -> list[tuple[Box, float]]:
        """Where something was switched on outside the `known` lines, and how strongly. In `lanes`, less will do."""
        before, self._edges = self._edges, rising_edges(frame.level(self._level))
        absent = reduce(cv2.min, self._nearby_edges)
        self._nearby_edges.append(cv2.dilate(before, None))  # widened, so that an edge which has only crept is not new
        flicker = cv2.absdiff(self._edges, before)
        new = cv2.subtract(self._edges, cv2.add(cv2.add(flicker, flicker), cv2.max(absent, FAINTEST_EDGE)))
        switched = cv2.blur(cell_means(new), (2, 1))
        # In a ticker some strokes always land on others, so a row must stand out from its own quietest moment.
        usual = np.maximum(self._switched, reduce(np.minimum, self._row_peaks))
        self._row_peaks.append(cv2.subtract(switched, self._switched).max(1, keepdims=True))
        self._switched = switched
        least = np.full_like(switched, SWITCHED)
        for boxes, strength in ((lanes, SWITCHED_IN_LANE), (known, 255)):
            for box in boxes:
                least[box.scaled(1 / self.cell).slices] = strength
        sudden = (switched >= least) & (switched // 2 >= usual)
        gradual = self._faded_in(switched) & (least < 255)
        outlines = cv2.findContours((sudden | gradual).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        boxes = (Box(x, y, x + width, y + height) for x, y, width, height in map(cv2.boundingRect, outlines))
        return [
            (box.scaled(self.cell), math.inf if gradual[box.slices].any() else int(switched[box.slices].sum()))
            for box in boxes
        ]

    def _faded_in(self, switched: Image) -> NDArray[np.bool_]:
        """A faint line, or one that comes slowly, is weak in every cell and at every tick. But it is long."""
        along = cv2.blur(switched, (LONG, 1), borderType=cv2.BORDER_CONSTANT)
        risen = (along >= SWITCHED_IN_LANE) & (along // 3 >= self._along[0])
        self._along.append(along)
        rows, self._risen_rows = self._risen_rows, risen.any(1, keepdims=True)
        return risen & ~rows


def rising_edges(picture: Image) -> Image:
    """Every stroke has one, to its left or above it, and an unsigned difference is the quickest kind."""
    return cv2.subtract(picture, cv2.erode(picture, LEFT_AND_ABOVE, anchor=(1, 1)))


def cell_means(plane: Image) -> Image:
    height, width = plane.shape
    if height % CELL or width % CELL:
        plane = cv2.copyMakeBorder(plane, 0, -height % CELL, 0, -width % CELL, cv2.BORDER_CONSTANT)
    for _ in range(CELL.bit_length() - 1):  # halving has a fast path that a single step of eight lacks
        plane = cv2.resize(plane, None, fx=0.5, fy=0.5)
    return plane
