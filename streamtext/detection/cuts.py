"""Whether the whole picture has changed from one frame to the next."""

import cv2
import numpy as np

from streamtext.frame import Frame
from streamtext.geometry import resized

THUMBNAIL = 32, 18
CUT = 11  # mean change of a thumbnail, beyond what the camera's movement explains


class Cuts:
    """Give it every frame that differs from the one before."""

    def __init__(self) -> None:
        self._thumbnail = np.zeros(THUMBNAIL[::-1], np.uint8)
        self._usual_step = 0.0

    def is_cut(self, frame: Frame) -> bool:
        halvings = max(frame.luma.shape[1] // THUMBNAIL[0], 1).bit_length() - 1
        before, self._thumbnail = self._thumbnail, resized(frame.level(halvings), *THUMBNAIL)
        step, usual = cv2.norm(before, self._thumbnail, cv2.NORM_L1) / before.size, self._usual_step
        self._usual_step += (min(step, 2 * CUT) - usual) / 4
        return step > CUT + 2.5 * usual
