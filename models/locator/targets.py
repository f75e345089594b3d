"""The maps that the locator should draw for a training picture."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from models.packed import MarkedLine
from models.synthesis.camera import Plane
from streamtext.geometry import Box, Quad

SIDE = 256
STRIDE = 2
BAND = 0.2  # a line is marked this many heights either side of its middle
SMALLEST, LARGEST = 3.5, 110  # line heights to mark; the smallest only tell the detector where to look closer


def targets(lines: list[MarkedLine], ignored: list[NDArray[np.floating]]) -> Plane:
    """At half size: line bands, word bands, log line height, weight in the loss, and where words are known."""
    line_band, word_band, height, weight, has_words = maps = np.zeros((5, SIDE // STRIDE, SIDE // STRIDE), np.float32)
    weight += 1
    has_words += 1
    for polygon in ignored:
        cv2.fillPoly(weight, [outline := np.round(polygon / STRIDE).astype(np.int32)], 0)
        cv2.polylines(weight, [outline], True, 0, 2)
    lines = [line for line in lines if line.quad.box.clipped(Box(0, 0, SIDE, SIDE)).area and line.quad.length > 0.5]

    def fill(plane: Plane, quad: Quad, value: float) -> None:
        # Shrunk by half a cell: fillConvexPoly also takes every cell that the outline touches.
        inner = quad.scaled(1 / STRIDE).moved(-0.5, -0.5)
        inner = inner.padded(-min(0.45, inner.length / 2) / inner.height, -min(0.45 / inner.height, 0.5))
        cv2.fillConvexPoly(plane, np.round(np.array(inner) * 16).astype(np.int32), value, shift=4)

    for quad, words in lines:
        if not SMALLEST <= quad.height <= LARGEST:
            fill(weight, quad.padded(0.1, 0.1), 0)
            continue
        # Large text covers more cells; without this it would drown the small.
        care = min((24 / quad.height) ** 0.7, 2, quad.height / 5)
        fill(weight, quad.padded(0.5, 0.2), care)
        reach = 0.7 * quad.height / quad.length
        for end in (0, 1):  # a lost dash or full stop is few cells, but a wrong reading
            fill(weight, quad.part(end - reach, end + reach, 0.2, 0.8), 2.5 * care)
        fill(line_band, quad.part(0, 1, 0.5 - BAND, 0.5 + BAND), 1)
        fill(height, quad.part(0, 1, 0.4 - BAND, 0.6 + BAND), math.log(quad.height))
        if words is None:
            fill(has_words, quad.padded(0.1, 0.1), 0)
        for start, end in words or ():
            inset = min(0.12 * quad.height / quad.length, (end - start) / 4)
            fill(word_band, quad.part(start + inset, end - inset, 0.5 - BAND, 0.5 + BAND), 1)
    return maps
