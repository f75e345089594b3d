"""How a line looked in one frame, and finding that look again in another."""

from typing import NamedTuple

import cv2
import numpy as np

from streamtext.binarisation import quick_mask
from streamtext.frame import Frame
from streamtext.geometry import Point, Quad
from streamtext.tracking.alignment import Pose, Template, shifted
from streamtext.tracking.change import ALIKE, Comparison, Strokes, smoothed

IN_PLACE = 0.93  # a line this similar to its old self is not looked for elsewhere


class Match(NamedTuple):
    pose: Pose
    comparison: Comparison

    @property
    def is_plain(self) -> bool:
        return self.comparison.similarity > IN_PLACE

    def or_better(self, other: "Match") -> "Match":
        return other if other.comparison.similarity > self.comparison.similarity else self


class Appearance:
    """Unless told to `trust_ground`, it watches only the strokes, even on a ground that seems plain."""

    def __init__(self, frame: Frame, quad: Quad, *, trust_ground: bool = True) -> None:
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

    def quad(self, pose: Pose) -> Quad:
        return Quad.of(cv2.transform(self._corners, pose)[0])

    def compare(self, frame: Frame, pose: Pose) -> Match:
        """Just at `pose`."""
        in_view = 1.0 if pose is self.pose else share_inside(self.quad(pose), frame)
        return Match(pose, self.strokes.compare(smoothed(self._template.recut(frame, pose)), in_view))

    def align(self, frame: Frame, pose: Pose) -> Match:
        """Within a pixel or two of `pose`."""
        return self.compare(frame, self._template.refine(frame, pose))

    def search(self, frame: Frame, pose: Pose) -> Match:
        """Within a few pixels of `pose`, or failing that a few line heights."""
        start, similarity = self._template.search_close(frame, pose)
        if similarity < ALIKE:
            start, _ = self._template.search_close(frame, self._template.search_far(frame, pose))
        return self.align(frame, start)

    def follow(self, frame: Frame, pose: Pose, velocity: Point) -> Match:
        """The best match near `pose`, given that the line last moved by `velocity` in one frame."""
        expected = shifted(pose, *velocity)
        here = self.align(frame, expected) if any(velocity) else self.compare(frame, pose)
        return here if here.is_plain and here.comparison.held else here.or_better(self.search(frame, expected))


def share_inside(quad: Quad, frame: Frame) -> float:
    box = quad.box
    return box.clipped(frame.box).area / (box.area or 1)
