"""From the locator's maps to lines. The maps are half the size of the picture that the network saw."""

import cmath
import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.detection.detector import Detection
from streamtext.geometry import Box, Quad

STRIDE = 2
IN_BAND, PEAK = 0.35, 0.6  # the probability all over a band, and somewhere in it
HEADROOM = 1.14  # the network's height is a median, and cutting a line short costs more than a margin
SHORT = 1.2  # line heights; the band of one character may stand any way


class Band(NamedTuple):
    """A connected mark along the middle of what may be a line."""

    quad: Quad
    """In pixels of the whole picture."""
    level: int
    """How often the picture was halved for the look that saw it, beyond the closest look at all of it."""
    clues: tuple[float, ...]
    """How much it is like the band of one whole line."""
    line: NDArray[np.float32]
    word: NDArray[np.float32]
    """The probabilities in its bounding box."""

    def detection(self, score: float, *, with_words: bool) -> Detection:
        words = words_along(self) if with_words else []
        quad = self.quad.padded(0.05, 0)
        return Detection(quad, score, tuple(words) if len(words) > 1 else (quad.box,))


def bands_in(maps: NDArray[np.float32], scale: float, area: Box, level: int) -> Iterator[Band]:
    """`maps` are line probability, word probability and log line height, for `area` made `scale` times smaller."""
    cell = STRIDE * scale
    for outline in outlines(maps[0] > IN_BAND):
        left, top, width, height = cv2.boundingRect(outline)
        planes = maps[:, top : top + height, left : left + width].copy()
        line, word, log_heights = planes
        if line.max() < PEAK:
            continue
        line *= cv2.drawContours(np.zeros(line.shape, np.float32), [outline], 0, 1, -1, offset=(-left, -top))
        weights = line / (mass := float(line.sum()))
        score, wordy, log_height = (planes.reshape(3, -1) @ weights.ravel()).tolist()
        squared = float(np.vdot(weights, log_heights**2))
        cells_high = math.exp(log_height) / STRIDE
        quad, breadth = fitted(weights, outline[:, 0] - (left, top), cells_high)
        shape = quad.length / cells_high, breadth / cells_high, mass / (quad.length * cells_high)
        unevenness = math.sqrt(max(squared - log_height**2, 0))
        clues = score, float(line.max()), wordy, log_height, unevenness, quad.rise / quad.length, *map(math.log, shape)
        yield Band(quad.scaled(cell).moved(area.x0 + left * cell, area.y0 + top * cell), level, clues, line, word)


def outlines(mask: NDArray[np.bool_]) -> tuple[NDArray[np.int32], ...]:
    return cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]


def fitted(weights: NDArray[np.float32], outline: NDArray[np.int_], height: float) -> tuple[Quad, float]:
    """The quad along the main axis of a band whose `weights` sum to 1, and the band's breadth across that axis."""
    moments = cv2.moments(weights)
    middle, xx, xy, yy = complex(moments["m10"], moments["m01"]), moments["mu20"], moments["mu11"], moments["mu02"]
    length = math.sqrt(12 * max(xx, yy, 0))  # of an even bar with that variance
    axis = cmath.rect(1, math.atan2(2 * xy, xx - yy) / 2 if length > SHORT * height else 0)
    points = (outline @ (1, 1j) - middle) / axis
    along, down = points.real.tolist(), points.imag.tolist()
    start, end, breadth = min(along) - 0.5, max(along) + 0.5, max(down) - min(down)
    half = 1j * max(height * HEADROOM, breadth * 1.1) / 2  # a curved line strays from its axis
    corners = [middle + corner * axis for corner in (start - half, end - half, end + half, start + half)]
    return Quad._make([(corner.real + 0.5, corner.imag + 0.5) for corner in corners]), breadth + 1


def words_along(band: Band) -> list[Box]:
    quad, (rows, columns) = band.quad, np.nonzero(band.line)
    line, word = band.line[rows, columns], band.word[rows, columns]
    distance = np.column_stack([columns, rows]) @ np.subtract(quad.top_right, quad.top_left) / quad.length
    steps = (distance - distance.min() + 0.5).astype(int)
    in_word = 2 * np.bincount(steps, word * line) > np.bincount(steps, line * line)
    edges = np.flatnonzero(np.diff(in_word, prepend=False, append=False)).reshape(-1, 2) / len(in_word)
    inset = 0.15 * quad.height / quad.length  # word bands are trained to stop short of each end
    return [quad.part(first - inset, last + inset).box for first, last in edges]
