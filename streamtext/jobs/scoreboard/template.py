"""Has this field changed? The test needs brightness alone, so most frames are never put in colour."""

import math
from functools import cached_property

import cv2
import numpy as np

from streamtext.frame import Frame
from streamtext.geometry import Box, Image, Quad
from streamtext.jobs.scoreboard.ink import HEIGHT, MARGIN, UNLIT, Ink, cut
from streamtext.tracking.change import NEIGHBOURS, Plane, Strokes, smoothed

SAME = 0.25  # of the contrast: while no pixel has moved this far, there is nothing to test
STILL, FLIPPED = 20, 50  # in a levelled strip, whose contrast is 100
PLAIN_CHANGE = 0.02  # flipped pixels, in squares of the digits' height, that need no closer test
ALIKE = 0.88  # `Strokes` takes changes all along a line for noise, but a reset changes every digit
DEEPEST_FLICKER = 0.4  # the least share of its light that a lit row keeps


class FieldTemplate:
    """A field's strokes as they were when it was last read."""

    def __init__(self, frame: Frame, quad: Quad, ink: Ink) -> None:
        self._width = ink.mask.shape[1] - 2 * MARGIN
        self._part = Box(MARGIN, ink.box.y0 - 2, MARGIN + self._width, ink.box.y1 + 2).slices
        self._mask, self._height = ink.mask[self._part], ink.box.height
        strip = self._cut(frame, quad)
        stroke, ground = cv2.mean(strip, self._mask)[0], cv2.mean(strip, 1 - self._mask)[0]
        self._contrast = math.copysign(max(abs(stroke - ground), 1), stroke - ground)
        self._floor = ground + UNLIT * self._contrast
        self._template = self._levelled(strip)
        self._rows = brightest(self._template)
        self._range = cv2.erode(self._template, NEIGHBOURS), cv2.dilate(self._template, NEIGHBOURS)
        self._quad, self._place = quad, quad.box.slices
        self._pixels = frame.luma[self._place].copy()

    def matches(self, frame: Frame, quad: Quad) -> bool:
        limit = SAME * abs(self._contrast)
        if quad == self._quad and cv2.norm(frame.luma[self._place], self._pixels, cv2.NORM_INF) < limit:
            return True
        strip = self._aligned(self._steadied(self._levelled(self._cut(frame, quad))))
        moved = cv2.absdiff(strip, self._template)
        if moved.max() < STILL:
            return True
        if np.count_nonzero(moved > FLIPPED) > PLAIN_CHANGE * self._height**2:
            return False
        comparison = self._strokes.compare(strip, in_view=1)
        return bool(comparison.held and comparison.similarity > ALIKE)

    @cached_property
    def _strokes(self) -> Strokes:
        ink = thickened(self._mask) > 0
        return Strokes(self._template, ink, np.ones_like(ink), self._height, trust_ground=True)

    def _cut(self, frame: Frame, quad: Quad) -> Image:
        level = max(round(math.log2(quad.height / HEIGHT) - 0.2), 0)
        return cut(frame.level(level), quad.scaled(0.5**level), self._width)[self._part]

    def _levelled(self, strip: Image) -> Plane:
        """Light on black. Unlit cells sink into the ground, on which `Strokes` watches for any that light up."""
        gain = 100 / self._contrast
        return smoothed(thickened(cv2.addWeighted(strip, gain, strip, 0, -gain * self._floor)))

    def _steadied(self, strip: Plane) -> Plane:
        """Without the bands that a rolling shutter draws across multiplexed lamps: each row as bright as it was."""
        return strip * (self._rows / brightest(strip)).clip(DEEPEST_FLICKER, 1 / DEEPEST_FLICKER)

    def _aligned(self, strip: Plane) -> Plane:
        """Without half of what a slip of one pixel explains: the board is followed less closely than a line is."""
        return strip + (self._template - strip.clip(*self._range)) / 2


def thickened(strip: Image) -> Image:
    """So that two small lamps going out are area enough to count."""
    return cv2.dilate(strip, NEIGHBOURS)


def brightest(strip: Plane) -> Plane:
    """Of each row, plus a little so that dark rows compare as equal."""
    return strip.max(1, keepdims=True) + 10
