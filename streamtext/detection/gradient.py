"""Maximum gradient difference: high wherever strokes and ground alternate along a row."""

import cv2
import numpy as np

from streamtext.geometry import Image

WINDOW = 21


def maximum_gradient_difference(luma: Image, window: int = WINDOW) -> Image:
    """Thesis (3.1.1), halved to fit a byte: max g - min g over `window` pixels of a row, g(x) = f(x + 1) - f(x)."""
    gradient = cv2.addWeighted(luma[:, 1:], 0.5, luma[:, :-1], -0.5, 128) if luma.shape[1] > 1 else luma[:, :0]
    padded = np.full(luma.shape, 128, np.uint8)
    padded[:, :-1] = gradient
    return cv2.morphologyEx(padded, cv2.MORPH_GRADIENT, np.ones((1, window), np.uint8))
