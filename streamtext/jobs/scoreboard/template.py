"""Has this field changed? Tracking's change test decides, once the lamps have been made to look like print.

It needs brightness alone, so most frames are never put in colour.
"""

import math
from functools import cached_property

import cv2
import numpy as np

from streamtext.frame import Frame
from streamtext.geometry import Image, Quad
from streamtext.jobs.scoreboard.ink import HEIGHT, MARGIN, UNLIT, Ink
from streamtext.jobs.scoreboard.stabiliser import Patch
from streamtext.tracking.alignment import Pose
from streamtext.tracking.change import Plane, Strokes, smoothed

SAME = 0.25  # of the contrast: while no pixel has moved this far, there is nothing to test
DEEPEST_FLICKER = 0.4  # the least share of its light that a lit row keeps
SWELLING = np.ones((2, 2), np.uint8)  # so that two small lamps going out are area enough to count


class FieldTemplate:
    """A field's strokes as they were when it was last read. Each `pose` takes the layout's pixels to a frame's."""

    def __init__(self, frame: Frame, quad: Quad, pose: Pose, ink: Ink) -> None:
        top, bottom = max(int(ink.box.y0) - 2, MARGIN), min(int(ink.box.y1) + 2, MARGIN + HEIGHT)
        row = quad.part(0, 1, (top - MARGIN) / HEIGHT, (bottom - MARGIN) / HEIGHT)
        self._patch, self._pose = Patch(frame, row, pose), pose
        x0, y0, x1, y1 = map(round, self._patch.box)
        self._inside = slice(max(y0, 0), y1), slice(x0, x1)
        strip = self._patch.template.pixels[self._inside]
        lit = cv2.resize(255 * ink.mask[top:bottom, MARGIN:-MARGIN], strip.shape[::-1])
        self._mask, self._height = (lit > lit.max() // 2).view(np.uint8), len(strip) * ink.box.height / (bottom - top)
        stroke, ground = (cv2.mean(strip, part)[0] for part in (self._mask, (lit == 0).view(np.uint8)))
        self._contrast = math.copysign(max(abs(stroke - ground), 1), stroke - ground)
        self._floor = ground + UNLIT * self._contrast
        self._strip = self._levelled(strip)
        self._rows = brightest(self._strip)
        self._place = quad.transformed(pose).box.slices
        self._pixels = frame.luma[self._place].copy()

    def matches(self, frame: Frame, pose: Pose) -> bool:
        limit = SAME * abs(self._contrast)
        if pose is self._pose and cv2.norm(frame.luma[self._place], self._pixels, cv2.NORM_INF) < limit:
            return True
        strip = self._patch.template.recut(frame, self._patch.expected(pose))[self._inside]
        return self._strokes.compare(self._steadied(self._levelled(strip)), in_view=1).held

    @cached_property
    def _strokes(self) -> Strokes:
        ink = cv2.dilate(self._mask, SWELLING) > 0
        return Strokes(self._strip, ink, np.ones_like(ink), self._height, trust_ground=True)

    def _levelled(self, strip: Image) -> Plane:
        """Light on black. Unlit cells sink into the ground, on which `Strokes` watches for any that light up."""
        gain = 100 / self._contrast
        return smoothed(cv2.dilate(cv2.addWeighted(strip, gain, strip, 0, -gain * self._floor), SWELLING))

    def _steadied(self, strip: Plane) -> Plane:
        """Without the bands that a rolling shutter draws across multiplexed lamps: each row as bright as it was."""
        return strip * (self._rows / brightest(strip)).clip(DEEPEST_FLICKER, 1 / DEEPEST_FLICKER)


def brightest(strip: Plane) -> Plane:
    """Of each row, plus a little so that dark rows compare as equal."""
    return strip.max(1, keepdims=True) + 10
