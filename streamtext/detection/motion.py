"""How the picture as a whole has moved between two frames."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.frame import Frame

WORKING_WIDTH = 200  # pixels, at most


def camera_motion(before: Frame, after: Frame) -> NDArray[np.float64]:
    """The 3x3 similarity that most corners agree on, by sparse optical flow and RANSAC. Failing that, no motion."""
    level, motion = max(math.ceil(math.log2(max(before.luma.shape) / WORKING_WIDTH)), 0), np.eye(3)
    corners = cv2.goodFeaturesToTrack(before.level(level), maxCorners=40, qualityLevel=0.02, minDistance=8)
    if corners is None:
        return motion
    moved, found, _ = cv2.calcOpticalFlowPyrLK(before.level(level), after.level(level), corners, None, winSize=(11, 11))
    if found.sum() > 1:
        fit, agree = cv2.estimateAffinePartial2D(corners[found > 0], moved[found > 0], ransacReprojThreshold=1)
        if fit is not None and 2 * agree.sum() > found.sum():
            motion[:2] = fit * (1, 1, 1 << level)
    return motion
