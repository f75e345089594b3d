"""The contour, skeleton and holes of a region, and rays across its strokes (thesis 4.2.2).

Every `shape` here is a mask of 0 and 1 inside an empty frame `FRAME` pixels wide. Unsigned indices spare Numba
its check for negative ones.
"""

import math

import numpy as np
from numba import njit

from streamtext.detection.papers.grouping import Floats, Indices
from streamtext.geometry import Image

FRAME = 2


@njit(cache=True, nogil=True)
def contour(shape: Image) -> tuple[Indices, Floats]:
    """The `(count, 2)` x, y of the pixels beside the ground, and the gradient direction at every such pixel.

    Directions are angles from -pi to pi that point into the stroke, in an array the size of `shape`.
    """
    points, directions = np.empty((shape.size, 2), np.intp), np.zeros(shape.shape)
    count = 0
    for y in range(FRAME, shape.shape[0] - FRAME):
        for x in range(FRAME, shape.shape[1] - FRAME):
            if shape[y, x] and not (shape[y - 1, x] & shape[y + 1, x] & shape[y, x - 1] & shape[y, x + 1]):
                across, down = 0, 0
                for offset, weight in enumerate((1, 4, 6, 4, 1)):  # Sobel's 5x5 operator
                    for step, slope in enumerate((-1, -2, 0, 2, 1)):
                        across += weight * slope * shape[y + offset - 2, x + step - 2]
                        down += weight * slope * shape[y + step - 2, x + offset - 2]
                directions[y, x] = math.atan2(down, across)
                points[count, 0], points[count, 1] = x, y
                count += 1
    return points[:count], directions


def removable_neighbourhoods() -> Image:
    """Guo and Hall's (1989) two thinning passes, as tables over the eight neighbours, clockwise from north."""
    n, ne, e, se, s, sw, w, nw = ring = (np.arange(256) >> np.arange(8)[:, None]) & 1
    sides, corners, next_sides = ring[::2], ring[1::2], np.roll(ring[::2], -1, 0)
    joins = ((1 - sides) & (corners | next_sides)).sum(0)
    company = np.minimum((sides | corners).sum(0), (corners | next_sides).sum(0))
    simple = (joins == 1) & (company >= 2) & (company <= 3)
    return np.array([simple & ((s | sw | (1 - nw)) & w == 0), simple & ((n | ne | (1 - se)) & e == 0)], np.uint8)


REMOVABLE = removable_neighbourhoods()


@njit(cache=True, nogil=True)
def skeleton(shape: Image) -> Image:
    """`shape` thinned to lines one pixel wide."""
    bones, row = shape.copy().ravel(), shape.shape[1]
    ring = (-row, 1 - row, 1, row + 1, row, row - 1, -1, -row - 1)
    alive = np.flatnonzero(bones)
    doomed = np.empty(len(alive), np.uint8)
    count, passes, idle = len(alive), 0, 0
    while idle < 2:
        for index in range(count):
            at, code = alive[index], 0
            for bit in range(8):
                code |= bones[np.uintp(at + ring[bit])] << bit
            doomed[index] = REMOVABLE[passes % 2, code]
        left = 0
        for index in range(count):
            bones[np.uintp(alive[index])] = 1 - doomed[index]
            alive[left] = alive[index]
            left += 0 if doomed[index] else 1
        count, passes, idle = left, passes + 1, idle + 1 if left == count else 0
    return bones.reshape(shape.shape)


@njit(cache=True, nogil=True)
def holes(shape: Image) -> int:
    """Of one 8-connected piece: 1 less its Euler number, which Gray's count of 2x2 patterns gives."""
    euler = 0
    for y in range(shape.shape[0] - 1):
        for x in range(shape.shape[1] - 1):
            falling, rising = shape[y, x] + shape[y + 1, x + 1], shape[y, x + 1] + shape[y + 1, x]
            total = falling + rising
            euler += (total == 1) - (total == 3) - 2 * (total == 2 and falling != 1)
    return 1 - euler // 4


@njit(cache=True, nogil=True)
def rays(shape: Image, bones: Image, points: Indices, directions: Floats) -> tuple[Floats, Indices, Indices]:
    """From each contour point along its gradient to the far side of the stroke.

    Gives (4.2.5), how far the gradient there is from opposite; the pixels crossed; and the steps to the skeleton,
    or -1 if the ray missed it.
    """
    angles, widths, halves = np.empty(len(points)), np.empty(len(points), np.intp), np.empty(len(points), np.intp)
    for index in range(len(points)):
        x, y = start_x, start_y = points[index, 0], points[index, 1]
        direction = directions[y, x]
        dx, dy = math.cos(direction), math.sin(direction)
        steps, half = 0, -1
        while True:
            next_x, next_y = int(start_x + steps * dx + 0.5), int(start_y + steps * dy + 0.5)
            if not shape[np.uintp(next_y), np.uintp(next_x)]:
                break
            # A diagonal step could slip between two pixels of a diagonal skeleton.
            if half < 0 and (bones[next_y, next_x] or bones[y, next_x]):
                half = steps
            x, y, steps = next_x, next_y, steps + 1
        angles[index] = abs(math.pi - abs(direction - directions[y, x]))
        widths[index], halves[index] = steps, half
    return angles, widths, halves
