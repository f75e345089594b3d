"""What is done to a crop before it is split in two: undoing blur, and evening out the light."""

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.geometry import Image, resized

STROKE, LETTER = 0.08, 0.4  # Gaussian radii, in heights of the crop
LEVELLING = 0.7  # not all of the light is evened out, or bare ground would come halfway to the colour of the text


def without_grain(crop: Image) -> Image:
    """Smooths away what is too fine to be a stroke. A crop under 64 rows has no such detail."""
    return cv2.blur(crop, (len(crop) // 64 * 2 + 1,) * 2) if len(crop) >= 64 else crop


def surround(crop: Image, radius: float) -> NDArray[np.float32]:
    """A Gaussian blur. It is computed where `radius` is at most three pixels, so a wide one costs no more."""
    zoom = min(3 / (radius * len(crop)), 1)
    small = resized(crop, crop.shape[1] * zoom, len(crop) * zoom).astype(np.float32)
    blurred = cv2.GaussianBlur(small, (0, 0), radius * len(small), borderType=cv2.BORDER_REPLICATE)
    return np.asarray(cv2.resize(blurred, crop.shape[1::-1]), np.float32)


def sharpened(crop: Image, amount: float) -> NDArray[np.float32]:
    """An unsharp mask. Blur fades hairlines and fills the holes of bold letters, and no one threshold mends both."""
    return without_grain(crop) * np.float32(1 + amount) - amount * surround(crop, STROKE)


def enhanced(crop: Image) -> Image:
    """Sharpened and evenly lit, for a method that judges all pixels alike. It is scaled to fit, never clipped."""
    light = surround(crop, LETTER)
    levels = sharpened(crop, 1) - LEVELLING * (light - light.mean(0).mean(0))
    low, high = min(float(levels.min()), 0), max(float(levels.max()), 255)
    return cv2.convertScaleAbs(levels, alpha=255 / (high - low), beta=-255 * low / (high - low))
