"""The two classic baselines, and the rule by which a plain threshold finds its polarity."""

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.geometry import Image, grey


def border(plane: NDArray[np.generic]) -> NDArray[np.generic]:
    return np.concatenate([plane[0], plane[-1], plane[:, 0], plane[:, -1]])


def off_border(side: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """`side` or its opposite, whichever holds less of the border: a crop's edge is mostly ground."""
    edge = border(side)
    return ~side if 2 * np.count_nonzero(edge) > len(edge) else side


def light_side(luma: Image) -> NDArray[np.bool_]:
    return cv2.threshold(luma, 0, 1, cv2.THRESH_OTSU)[1].view(bool)


def otsu(crop: Image) -> NDArray[np.bool_]:
    return off_border(light_side(grey(crop)))


def sauvola(crop: Image) -> NDArray[np.bool_]:
    """With a window as high as the line. Sauvola's formula is for dark text, so light text is inverted first."""
    from skimage.filters import threshold_sauvola  # brings SciPy, which nothing else waits for

    luma = grey(crop)
    if border(light_side(luma)).mean() < 0.5:
        luma = ~luma
    return luma < threshold_sauvola(luma, window_size=len(luma) | 1)
