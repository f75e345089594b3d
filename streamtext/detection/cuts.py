"""Whether the whole picture has changed from one frame to the next."""

import cv2
import numpy as np

from streamtext.frame import Frame
from streamtext.geometry import Image, quantile, resized

THUMBNAIL = 32, 18
CUT = 11  # mean change of a thumbnail, beyond what the camera's movement explains


class Cuts:
    """Give it every frame that differs from the one before."""

    def __init__(self) -> None:
        self._thumbnail = np.zeros(THUMBNAIL[::-1], np.uint8)
        self._usual_step = 0.0

    def is_cut(self, frame: Frame) -> bool:
        before, self._thumbnail = self._thumbnail, thumbnail_of(frame)
        step, usual = cv2.norm(before, self._thumbnail, cv2.NORM_L1) / before.size, self._usual_step
        self._usual_step += (min(step, 2 * CUT) - usual) / 4
        return step > CUT + 2.5 * usual


def scene_changes(before: Frame, after: Frame) -> bool:
    """For two frames alone. It asks that most of the picture change, since a caption may fill much of it."""
    return quantile(cv2.absdiff(thumbnail_of(before), thumbnail_of(after)).ravel(), 0.5) > CUT


def thumbnail_of(frame: Frame) -> Image:
    halvings = max(frame.luma.shape[1] // THUMBNAIL[0], 1).bit_length() - 1
    return resized(frame.level(halvings), *THUMBNAIL)
