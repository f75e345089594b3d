"""The two classic baselines, and the rules by which a plain threshold finds its polarity."""

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.geometry import Image, grey

ISLANDS = 1.5  # what a share of the area counts for, against a share of the border
SAUVOLA_K, SAUVOLA_R = 0.2, 127.5  # the weight of the deviation, and its range


def border(plane: NDArray[np.generic]) -> NDArray[np.generic]:
    return np.concatenate([plane[0], plane[-1], plane[:, 0], plane[:, -1]])


def off_border(side: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """`side` or its opposite, whichever holds less of the border: a crop's edge is mostly ground."""
    edge = border(side)
    return ~side if 2 * np.count_nonzero(edge) > len(edge) else side


def text_side(side: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Like `off_border`, but not misled by a frame: text is also the side that lies in islands."""
    islands = enclosed_share(side) - enclosed_share(~side)
    return side if border(side).mean() - ISLANDS * islands <= 0.5 else ~side


def enclosed_share(side: NDArray[np.bool_]) -> float:
    """The share of the crop that is on `side` and has no path along it to the border."""
    framed = cv2.copyMakeBorder(side.view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=1)
    return cv2.countNonZero(cv2.floodFill(framed, None, (0, 0), 0)[1]) / side.size


def light_side(luma: Image) -> NDArray[np.bool_]:
    return cv2.threshold(luma, 0, 1, cv2.THRESH_OTSU)[1].view(bool)


def otsu(crop: Image) -> NDArray[np.bool_]:
    return off_border(light_side(grey(crop)))


def sauvola(crop: Image) -> NDArray[np.bool_]:
    """With a window as high as the line. Sauvola's formula is for dark text, so light text is inverted first."""
    luma = grey(crop)
    if border(light_side(luma)).mean() < 0.5:
        luma = ~luma
    window = (len(luma) | 1,) * 2
    mean, mean_square = cv2.boxFilter(luma, cv2.CV_64F, window), cv2.sqrBoxFilter(luma, cv2.CV_64F, window)
    deviation = np.sqrt(np.maximum(mean_square - mean**2, 0))
    return luma < mean * (1 + SAUVOLA_K * (deviation / SAUVOLA_R - 1))
