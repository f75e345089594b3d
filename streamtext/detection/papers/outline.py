"""How sharply a region stands out from what surrounds it."""

import numpy as np
from numba import njit

from streamtext.geometry import Image


@njit(cache=True, nogil=True)
def outline_step(mask: Image, luma: Image, left: int, top: int) -> float:
    """The mean of inside less outside, over the pairs of pixels that face each other across the region's outline.

    `mask` holds 0 and 1 within an empty frame, and lies on `luma` from `left`, `top`.
    """
    total, count = np.int32(0), np.int32(0)
    for y in range(mask.shape[0] - 1):  # without a branch, so that it compiles to vector instructions
        here, beside, below = mask[y], mask[y, 1:], mask[y + 1]
        level, level_beside, level_below = luma[top + y, left:], luma[top + y, left + 1 :], luma[top + y + 1, left:]
        for x in range(mask.shape[1] - 1):
            across, down = np.int16(beside[x] - np.int16(here[x])), np.int16(below[x] - np.int16(here[x]))
            step = across * (level_beside[x] - np.int16(level[x])) + down * (level_below[x] - np.int16(level[x]))
            total, count = np.int32(total + step), np.int32(count + (across & 1) + (down & 1))
    return float(total / count)
