"""Whether the whole picture has changed from one frame to the next."""

import cv2
import numpy as np

from streamtext.frame import Frame
from streamtext.geometry import Box, Image, quantile, resized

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


def is_obscured(frame: Frame, clear: Frame, line: Box) -> bool:
    """Whether a flash or a blur has taken most of the detail that the `clear` frame had, away from a `line`."""

    def detail(picture: Image) -> float:
        edges = cv2.absdiff(picture[:, 1:], picture[:, :-1])
        edges[line.scaled(0.5).grown(4, 4).slices] = 0
        return cv2.mean(edges)[0]

    return frame.luma.shape[1] > 3 and detail(frame.level(1)) < 0.5 * detail(clear.level(1)) - 0.1


def thumbnail_of(frame: Frame) -> Image:
    """Each pixel is the mean of 16 samples, which costs far less than the mean of them all."""
    width, height = THUMBNAIL
    return resized(cv2.resize(frame.luma, (4 * width, 4 * height), interpolation=cv2.INTER_NEAREST), width, height)
