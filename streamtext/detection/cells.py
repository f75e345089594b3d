"""The coarse grid on which frames are watched for new text."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.frame import Frame
from streamtext.geometry import Box, Image

WORKING_SIDE = 960
SMALL_PIXELS = 150_000  # a larger frame is halved at least once, which also averages its noise away
CELL = 8  # pixels of the working picture


class Grid:
    """Square cells over frames of one size."""

    def __init__(self, frame: Frame) -> None:
        halvings = math.ceil(math.log2(max(frame.luma.shape) / WORKING_SIDE))
        self._level = max(halvings, int(frame.luma.size > SMALL_PIXELS))
        self.cell = CELL << self._level
        """The side of a cell, in pixels of the frame."""

    def working_picture(self, frame: Frame) -> Image:
        return frame.level(self._level)

    def cells_under(self, box: Box) -> tuple[slice, slice]:
        return box.scaled(1 / self.cell).slices

    def boxes_around(self, marked: NDArray[np.bool_]) -> list[Box]:
        """In pixels of the frame, one for each connected group of cells."""
        outlines = cv2.findContours(marked.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        return [
            Box(x, y, x + width, y + height).scaled(self.cell)
            for x, y, width, height in map(cv2.boundingRect, outlines)
        ]


def cell_means(plane: Image) -> Image:
    height, width = plane.shape
    if height % CELL or width % CELL:
        plane = cv2.copyMakeBorder(plane, 0, -height % CELL, 0, -width % CELL, cv2.BORDER_CONSTANT)
    for _ in range(CELL.bit_length() - 1):  # halving has a fast path that a single step of eight lacks
        plane = cv2.resize(plane, None, fx=0.5, fy=0.5)
    return plane
