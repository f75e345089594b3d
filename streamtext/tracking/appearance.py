"""How a line looked in one frame, and finding that look again in another."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from streamtext.binarisation import quick_mask
from streamtext.frame import Frame
from streamtext.geometry import Quad
from streamtext.tracking.alignment import Pose, Template, shifted
from streamtext.tracking.strokes import Comparison, Strokes, smoothed

STEP, LEAP = 0.07, 0.35  # line heights
IN_PLACE = 0.93  # a line this similar to its old self is not looked for elsewhere
FOUND = 0.6  # correlation at which a close search makes a far one needless
NEARBY = 0.8  # and one this similar is within reach of a gradient descent


class Match(NamedTuple):
    pose: Pose
    comparison: Comparison


class Appearance:
    """An `anchored` line never leaps sideways: when a centred caption grows, its first words are a new line's.

    It may tremble, as on film, but that gives it no speed.
    """

    def __init__(self, frame: Frame, quad: Quad, *, trust_ground: bool = True, anchored: bool = False) -> None:
        self._anchored = anchored
        self._template = template = Template(frame, quad)
        self.pose, strip = template.pose, template.pixels
        to_strip = cv2.invertAffineTransform(self.pose)
        self._corners = cv2.transform(np.array([quad], float), to_strip)
        ink = np.zeros(strip.shape, bool)
        line = Quad.of(self._corners[0]).box.grown(2, 2).slices
        ink[line] = quick_mask(strip[line]) == 0
        inside = cv2.transform(np.array([frame.box.grown(-2 * template.unit, 0).quad], float), to_strip)[0]
        visible = cv2.fillConvexPoly(np.zeros_like(strip), inside.round().astype(np.int32), 1).view(bool)
        self.strokes = Strokes(smoothed(strip), ink, visible, quad.height / template.unit, trust_ground=trust_ground)
        template.near = self.strokes.near
        self._first_in_view = max(share_inside(quad, frame), 0.01)
        self._longest_step, self._longest_leap = max(STEP * quad.height, 2), LEAP * quad.height

    def quad(self, pose: Pose) -> Quad:
        return Quad.of(cv2.transform(self._corners, pose)[0])

    def displacement(self, before: Pose, after: Pose) -> tuple[float, float]:
        """How far the line's middle moved; exactly nothing if it only trembled."""
        x, y = ((after - before) @ (self._template.size[0] / 2, self._template.size[1] / 2, 1)).tolist()
        return (x, y) if math.hypot(x, y) > 0.15 * self._template.unit and not self._anchored else (0.0, 0.0)

    def is_jolt(self, before: Pose, after: Pose) -> bool:
        """Whether an anchored line stepped sideways, as a centred one does when a mark is added to its end."""
        return self._anchored and abs(after[0, 2] - before[0, 2]) > self._longest_step

    def compare(self, frame: Frame, pose: Pose) -> Match:
        in_view = 1.0 if pose is self.pose else share_inside(self.quad(pose), frame) / self._first_in_view
        return Match(pose, self.strokes.compare(smoothed(self._template.recut(frame, pose)), in_view))

    def follow(self, frame: Frame, pose: Pose, velocity: tuple[float, float], *, roughly: bool = False) -> Match:
        """The best match near `pose`, given that the line last moved by `velocity` in one frame.

        `roughly` settles for any place at which the strokes hold.
        """
        still = velocity == (0, 0)
        here = self.compare(frame, pose if still else self._template.refine(frame, shifted(pose, *velocity))[0])
        similarity = here.comparison.similarity
        if (here.comparison.held and (similarity > IN_PLACE or roughly)) or (similarity > NEARBY and not still):
            return here
        expected = shifted(pose, *velocity)
        start, closeness = (pose, similarity) if similarity > NEARBY else self._template.search_close(frame, expected)
        if closeness < FOUND:
            start, _ = self._template.search_close(frame, self._template.search_far(frame, expected))
        if self._anchored and abs(start[0, 2] - pose[0, 2]) > self._longest_leap:
            return here
        there = self.compare(frame, self._template.refine(frame, start)[0])
        # A caption's background moves and the caption does not, so staying put wins a close call.
        return there if there.comparison.similarity > similarity + 0.03 * still else here

    def glide(self, frame: Frame, pose: Pose, velocity: tuple[float, float]) -> Pose | None:
        """Where a moving line has gone, if that is plain. It costs a third of `follow`, as no stroke is tested."""
        found, similarity = self._template.refine(frame, shifted(pose, *velocity))
        return found if similarity > IN_PLACE else None


def share_inside(quad: Quad, frame: Frame) -> float:
    box, (height, width) = quad.box, frame.luma.shape
    if box.x0 >= 0 and box.y0 >= 0 and box.x1 <= width and box.y1 <= height:
        return 1.0
    return box.clipped(frame.box).area / max(box.area, 1e-6)
