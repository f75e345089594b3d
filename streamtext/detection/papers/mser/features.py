"""The twelve features by which a region is judged to be a character (thesis 4.2)."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numba import njit

from streamtext.detection.papers.grouping import Characters, Flags, Floats, Indices
from streamtext.detection.papers.mser.regions import ExtremalRegion
from streamtext.detection.papers.mser.strokes import FRAME, contour, holes, rays, skeleton
from streamtext.geometry import Image, resized

GEOMETRY, STROKE, GRADIENT, COLOUR = slice(0, 4), slice(4, 7), slice(7, 11), slice(11, 12)
# Shapes are measured at one size, so that a bin of stroke width means the same for all and the cost is fixed.
HEIGHT, WIDEST = 32, 96
COLOUR_REACH = 2  # the n of 4.2.4, in pixels of that size


class Description(NamedTuple):
    """A row for each region."""

    characters: Characters
    features: Floats  # (count, 12)
    colours: Floats  # (count, 3), the mean along the skeleton
    holes: Floats

    def taken(self, chosen: Indices | Flags) -> "Description":
        return Description(self.characters.taken(chosen), *(column[chosen] for column in self[1:]))

    def judged(self, evidence: Floats) -> "Description":
        return self._replace(characters=self.characters._replace(evidence=evidence))


def describe(regions: Sequence[ExtremalRegion], bgr: Image) -> Description:
    rows = np.array([measure(normalised(region.mask), region.box, bgr) for region in regions]).reshape(-1, 17)
    characters = Characters(
        boxes=np.array([region.box for region in regions], float).reshape(-1, 4),
        planes=np.array([region.contrast > 0 for region in regions], np.intp),
        areas=np.array([cv2.countNonZero(region.mask) for region in regions], float),
        strokes=rows[:, 15],
        contrasts=np.array([region.contrast for region in regions], float),
        evidence=np.zeros(len(regions)),
    )
    return Description(characters, rows[:, :12], rows[:, 12:15], rows[:, 16])


def normalised(mask: Image) -> Image:
    """A region's mask as a `shape` of strokes.py at the standard size, with at least one pixel."""
    height, width = mask.shape
    scale = min(HEIGHT / height, WIDEST / width)
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    soft = resized(mask * 255, *size) if scale < 1 else cv2.resize(mask * 255, size)  # cubic enlarging is slow
    shape = (soft >= min(112, soft.max())).view(np.uint8)
    return cv2.copyMakeBorder(shape, FRAME, FRAME, FRAME, FRAME, cv2.BORDER_CONSTANT)


@njit(cache=True, nogil=True)
def measure(shape: Image, box: Indices, bgr: Image) -> tuple[float, ...]:
    """The twelve features of a `shape` that fills `box` of the picture; then its colour, stroke width and holes."""
    height, width = shape.shape[0] - 2 * FRAME, shape.shape[1] - 2 * FRAME
    points, directions = contour(shape)
    bones = skeleton(shape)
    angles, widths, halves = rays(shape, bones, points, directions)
    count = len(points)

    width_bins, half_bins, direction_bins = np.zeros(height + width + 1), np.zeros(height + width + 1), np.zeros(8)
    differences = np.empty(count)
    half_total = 0.0
    for index in range(count):
        x, y = points[index, 0], points[index, 1]
        width_bins[widths[index]] += angles[index] <= math.pi / 6  # only siblings (4.2.8) span a stroke
        if halves[index] >= 0:
            half_bins[halves[index]] += 1
            half_total += halves[index] + 0.5
        direction_bins[round(directions[y, x] / (math.pi / 4)) % 8] += 1
        dx, dy = COLOUR_REACH * math.cos(directions[y, x]), COLOUR_REACH * math.sin(directions[y, x])
        inner, outer = colour_at(shape, box, bgr, x + dx, y + dy), colour_at(shape, box, bgr, x - dx, y - dy)
        differences[index] = math.sqrt(
            (inner[0] - outer[0]) ** 2 + (inner[1] - outer[1]) ** 2 + (inner[2] - outer[2]) ** 2
        )

    blue = green = red = length = 0.0
    for y in range(shape.shape[0]):
        for x in range(shape.shape[1]):
            if bones[y, x]:
                colour = colour_at(shape, box, bgr, float(x), float(y))
                blue, green, red, length = blue + colour[0], green + colour[1], red + colour[2], length + 1

    return (
        min(width / height, height / width),  # (4.2.1) aspect ratio
        shape.sum() / (width * height),  # (4.2.2) occupation
        length / count,  # (4.2.3) regularity
        math.log(width * height / count**2),  # (4.2.4) compactness; as a logarithm, for the kernel's sake
        (1 - angles.sum() / count / math.pi + width_bins.sum() / count) / 2,  # (4.2.9) energy
        width_bins.max() / count,  # (4.2.11)
        half_bins.max() / count,  # (4.2.13)
        abs(direction_bins[0] - direction_bins[4]) / count,  # 4.2.3
        abs(direction_bins[1] - direction_bins[5]) / count,
        abs(direction_bins[2] - direction_bins[6]) / count,
        abs(direction_bins[3] - direction_bins[7]) / count,
        math.log1p(differences.var()),  # (4.2.14), as a logarithm too
        blue / length,
        green / length,
        red / length,
        2 * max(half_total / max(half_bins.sum(), 1), 0.5) * (box[3] - box[1]) / height,
        float(holes(shape)),  # too few if shrinking broke a thin region into pieces
    )


@njit(cache=True, nogil=True, inline="always")
def colour_at(shape: Image, box: Indices, bgr: Image, x: float, y: float) -> tuple[float, float, float]:
    """The picture's colour under a point of `shape`."""
    column = int(box[0] + (x - FRAME + 0.5) * (box[2] - box[0]) / (shape.shape[1] - 2 * FRAME))
    row = int(box[1] + (y - FRAME + 0.5) * (box[3] - box[1]) / (shape.shape[0] - 2 * FRAME))
    row, column = min(max(row, 0), bgr.shape[0] - 1), min(max(column, 0), bgr.shape[1] - 1)
    return float(bgr[row, column, 0]), float(bgr[row, column, 1]), float(bgr[row, column, 2])
