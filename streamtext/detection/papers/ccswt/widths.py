"""The connected-component stroke width transform (Jiang and Li, II.B)."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from streamtext.geometry import Image


@njit(cache=True, nogil=True)
def width_image(mask: Image) -> NDArray[np.int16]:
    """At each pixel of a region, the shortest of the runs through it at 0, 45, 90 and 135 degrees; elsewhere 0.

    `mask` holds 0 and 1 within an empty frame, so that in the flattened array every run ends by itself.
    """
    pixels, row = mask.ravel(), mask.shape[1]
    inside = np.flatnonzero(pixels).astype(np.uintp)
    widths, runs = np.zeros(pixels.size, np.int16), np.zeros(pixels.size, np.int16)
    for step in (np.uintp(1), np.uintp(row - 1), np.uintp(row), np.uintp(row + 1)):
        for at in inside:
            runs[at] = runs[at - step] + 1
        for at in inside[::-1]:  # the last pixel of a run knows its length, and hands it back
            runs[at] = max(runs[at], runs[at + step])
            widths[at] = runs[at] if step == 1 else min(widths[at], runs[at])
    return widths.reshape(mask.shape)


@njit(cache=True, nogil=True)
def stroke_width(widths: NDArray[np.int16]) -> float:
    """The mean of a width image, or 0 for a ragged region: one with a width of 1 at 50 to 90% of its pixels.

    Corners always have a width of 1, so such pixels are left out while they are fewer than 15%.
    """
    count, ones, total = int((widths > 0).sum()), int((widths == 1).sum()), int(widths.sum())
    if 0.5 < ones / count < 0.9:
        return 0.0
    return (total - ones) / (count - ones) if ones / count < 0.15 else total / count
