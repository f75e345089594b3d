"""Which parts of the picture have changed since they were last searched, and are textured like text."""

from collections.abc import Iterable

import cv2
import numpy as np

from streamtext.detection.cells import Grid, cell_means
from streamtext.detection.gradient import maximum_gradient_difference
from streamtext.frame import Frame
from streamtext.geometry import Box, Image

NOISE = 11  # grey levels by which a pixel must move to count as changed
RINGING = 0.12  # and more by this share of its MGD, because codecs err most beside sharp edges
MIN_TEXTURE = 4  # mean MGD of a cell
MARGIN = 3  # cells of context around an area to search


class Changes:
    """For frames of one size."""

    def __init__(self, first: Frame) -> None:
        self._grid = Grid(first)
        self._reference: Image | None = None
        """Each pixel as it was when it last changed."""

    def take_areas(self, frame: Frame, known: Iterable[Box]) -> list[Box]:
        """Boxes around the textured cells that have changed since the last call, outside the `known` lines."""
        picture = self._grid.working_picture(frame)
        gradient = maximum_gradient_difference(picture)
        wanted = cell_means(gradient) >= MIN_TEXTURE
        if self._reference is None:
            self._reference = picture.copy()
        else:
            tolerance = cv2.convertScaleAbs(gradient, alpha=RINGING, beta=NOISE)
            differing = cv2.compare(cv2.absdiff(picture, self._reference), tolerance, cv2.CMP_GT)
            cv2.copyTo(picture, differing, self._reference)
            wanted &= cell_means(differing) > 0
        for box in known:
            wanted[self._grid.cells_under(box)] = False
        with_margins = cv2.dilate(wanted.view(np.uint8), None, iterations=MARGIN)
        return self._grid.boxes_around(with_margins.view(bool))
