"""Tells blurred frames from the sharp ones around them. A hand-held camera gives both several times a second."""

from collections import deque

import cv2
import numpy as np

from streamtext.detection.cells import Grid
from streamtext.frame import Frame
from streamtext.geometry import Image, quantile

WINDOW_SECONDS = 0.4
MAX_WAIT_SECONDS = 0.25  # for a sharp frame: the picture also loses edges when things leave it
SHARP_ENOUGH = 0.93  # of the sharpness of the better recent frames


class Focus:
    """For frames of one size."""

    def __init__(self, first: Frame) -> None:
        self._grid = Grid(first)
        self._recent = deque[tuple[float, float]]()
        """Times, each with its sharpness."""
        self._sharp_at = first.time

    def is_blurred(self, frame: Frame) -> bool:
        """Whether it is clearly less sharp than the frames that were asked about just before."""
        own = sharpness(self._grid.working_picture(frame))
        while self._recent and self._recent[0][0] < frame.time - WINDOW_SECONDS:
            self._recent.popleft()
        self._recent.append((frame.time, own))
        is_sharp = own >= SHARP_ENOUGH * quantile(np.array(self._recent)[:, 1], 0.75)
        if is_sharp or frame.time - self._sharp_at > MAX_WAIT_SECONDS:
            self._sharp_at = frame.time
        return self._sharp_at != frame.time


def sharpness(picture: Image) -> float:
    """The product of the gradient's norms across and down, so that a smear in either direction counts."""
    across = cv2.norm(picture[:, 1:], picture[:, :-1], cv2.NORM_L2)
    down = cv2.norm(picture[1:], picture[:-1], cv2.NORM_L2)
    return across * down
