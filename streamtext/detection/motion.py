"""How the picture, or a page in it, has moved between two frames."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.frame import Frame
from streamtext.geometry import Point

WORKING_WIDTH, SCROLL_WIDTH = 200, 640  # pixels, at most
MIN_DIFFERENCE = 12  # grey levels
MIN_PEAK = 0.1  # of the phase correlation


def camera_motion(before: Frame, after: Frame) -> NDArray[np.float64]:
    """The 3x3 similarity that most corners agree on, by sparse optical flow and RANSAC. Failing that, no motion."""
    level, motion = level_within(before, WORKING_WIDTH), np.eye(3)
    corners = cv2.goodFeaturesToTrack(before.level(level), maxCorners=40, qualityLevel=0.02, minDistance=8)
    if corners is None:
        return motion
    moved, found, _ = cv2.calcOpticalFlowPyrLK(before.level(level), after.level(level), corners, None, winSize=(11, 11))
    if found.sum() > 1:
        fit, agree = cv2.estimateAffinePartial2D(corners[found > 0], moved[found > 0], ransacReprojThreshold=1)
        if fit is not None and 2 * agree.sum() > found.sum():
            motion[:2] = fit * (1, 1, 1 << level)
    return motion


def scroll_between(before: Frame, after: Frame) -> Point | None:
    """The one shift, of any size, that explains much of the change; by phase correlation (Kuglin and Hines, 1975)."""
    level = level_within(before, SCROLL_WIDTH)
    pictures = before.level(level), after.level(level)
    changed = cv2.dilate(cv2.compare(cv2.absdiff(*pictures), MIN_DIFFERENCE, cv2.CMP_GT), None)
    x, y, width, height = cv2.boundingRect(changed)
    if min(width, height) < 8:
        return None
    area = np.s_[y : y + height, x : x + width]
    # What stood still, such as a window's frame, would vote for no shift.
    edges = (cv2.Laplacian(picture[area], cv2.CV_32F) * (changed[area] > 0) for picture in pictures)
    (right, down), peak = cv2.phaseCorrelate(*map(padded_for_dft, edges))
    return (right * 2**level, down * 2**level) if peak > MIN_PEAK else None


def padded_for_dft(plane: NDArray[np.float32]) -> NDArray[np.float32]:
    """By a quarter, so that a long shift does not wrap around; and to even sides, or the peak is half a pixel off."""
    return np.pad(plane, [(0, 2 * cv2.getOptimalDFTSize(side * 5 // 8) - side) for side in plane.shape])


def level_within(frame: Frame, side: int) -> int:
    """The halvings that bring its longer side down to so many pixels."""
    return max(math.ceil(math.log2(max(frame.luma.shape) / side)), 0)
