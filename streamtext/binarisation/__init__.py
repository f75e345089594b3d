"""Separating the strokes of one line of text from its ground."""

from typing import Literal

import cv2
import numpy as np

from streamtext.geometry import Image, grey

MethodName = Literal["auto", "channel-cut", "colour-clusters", "otsu", "sauvola"]


def binarise(crop: Image, method: MethodName = "auto") -> Image:
    """A mask the size of a BGR or grey `crop`: 0 on the strokes and 255 on the ground, whichever is darker."""
    mask = cv2.threshold(grey(crop), 0, 255, cv2.THRESH_OTSU)[1]
    border = np.concatenate([mask[0], mask[-1], mask[:, 0], mask[:, -1]])
    return mask if border.mean() > 127 else 255 - mask
