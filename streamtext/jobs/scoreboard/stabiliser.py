"""Follows the board as the camera shakes, drifts or is knocked.

Digits change and are hidden, so no one field can be followed by its own look. Each is aligned as any line of text is,
and the board moves with those that are still alike. Their pictures are kept, so that small errors do not add up.
"""

import math
from collections.abc import Iterable
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.frame import Frame
from streamtext.geometry import Box, Quad
from streamtext.tracking.alignment import Aligner, Pose, shifted

ALIKE = 0.75  # correlation
ENOUGH = 3  # fields; while so many are alike, those that have changed are not looked for
STILL, AGREED = 0.2, 1.0  # pixels of a template
MOST_TURNED = 0.1  # radians, or share of the size, in one step
SEARCH_INTERVAL, SETTLING, SHORTEST_MEMORY = 0.09, 0.5, 1.0  # seconds
UNMOVED: Pose = np.eye(2, 3)


class Move(NamedTuple):
    old: NDArray[np.float64]
    new: NDArray[np.float64]
    likeness: float


class Patch:
    """One place on the board, and how it looked. Each `pose` takes the layout's pixels to a frame's."""

    def __init__(self, frame: Frame, quad: Quad, pose: Pose) -> None:
        self.template = Aligner(frame, quad.transformed(pose))
        self._to_layout = square(cv2.invertAffineTransform(pose) @ square(self.template.pose))
        self.quad = quad

    @property
    def box(self) -> Box:
        """Where the place lies in its template."""
        return self.quad.transformed(cv2.invertAffineTransform(self._to_layout[:2])).box

    def expected(self, pose: Pose) -> Pose:
        """Of the template, if it has moved with the board."""
        return pose @ self._to_layout


class Anchor(Patch):
    """One by which the board is followed."""

    def __init__(self, frame: Frame, quad: Quad, pose: Pose) -> None:
        super().__init__(frame, quad, pose)
        self.taken_at = frame.time
        self._middle = np.array([*self.template.size, 2]) / 2
        self._pattern = pattern_of(self.template.pixels)

    def find(self, frame: Frame, pose: Pose, shift: Iterable[float] = (0, 0), *, far: bool = False) -> Move:
        """The search starts `shift` away from where `pose` puts it."""
        template, expected = self.template, self.expected(pose)
        found = shifted(expected, *shift)
        if far:
            found, _ = template.search_close(frame, template.search_far(frame, found))
        found = template.refine(frame, found)
        x, y = new = found @ self._middle
        in_view = 0 <= x < frame.box.width and 0 <= y < frame.box.height
        likeness = float(self._pattern @ pattern_of(template.recut(frame, found))) if in_view else 0
        return Move(expected @ self._middle, new, likeness)


class Stabiliser:
    def __init__(self, frame: Frame, boxes: list[Box]) -> None:
        self.pose = UNMOVED
        """From the layout's pixels to the latest frame's."""
        self.followed_at = self._moved_at = self._searched_at = -math.inf
        self.seen = True
        """Whether the board was found when last looked for."""
        self._anchors = [Anchor(frame, box.quad, self.pose) for box in boxes]
        self._unlike: list[Anchor] = []
        margin = median(box.height for box in boxes)
        self._whole = Anchor(frame, Box.around(boxes).grown(margin / 2, margin).clipped(frame.box).quad, self.pose)
        self._unit = median(anchor.template.unit for anchor in self._anchors)

    def is_moving(self, now: float) -> bool:
        return now - self._moved_at < SETTLING

    def remember(self, frame: Frame) -> None:
        """For a frame that shows the board in full: takes new pictures of the fields that have changed."""
        for index, anchor in enumerate(self._anchors):
            if anchor in self._unlike and (not self.seen or frame.time - anchor.taken_at > SHORTEST_MEMORY):
                self._anchors[index] = Anchor(frame, anchor.quad, self.pose)
        self.seen = True

    def follow(self, frame: Frame) -> None:
        now = self.followed_at = frame.time
        self.seen = self._align(frame, self.pose) or self._align_whole(frame)
        if not self.seen and now - self._searched_at > SEARCH_INTERVAL:
            self._searched_at = now
            old, new, _ = self._whole.find(frame, self.pose, far=True)
            self.seen = any(self._align(frame, pose, far=True) for pose in (self.pose, shifted(self.pose, *new - old)))
            self.seen = self.seen or self._align_whole(frame, far=True)

    def _align(self, frame: Frame, pose: Pose, *, far: bool = False) -> bool:
        """Says whether the fields are near `pose`. From `far`, one alone could be a like digit elsewhere."""
        trusted = [anchor for anchor in self._anchors if anchor not in self._unlike]
        asked = self._anchors if far or len(trusted) < ENOUGH else trusted
        moves, shift = {}, np.zeros(2)
        for anchor in asked:
            move = moves[anchor] = anchor.find(frame, pose, shift, far=far)
            if move.likeness >= ALIKE and not far:  # the next has moved alike, and is then aligned in one step
                shift = move.new - move.old
        self._unlike = [anchor for anchor in self._anchors if anchor not in moves or moves[anchor].likeness < ALIKE]
        if not (alike := [move for move in moves.values() if move.likeness >= ALIKE]):
            return False
        old, new = np.array([move.old for move in alike]), np.array([move.new for move in alike])
        if not far and np.hypot(*(new - old).T).mean() < STILL * self._unit:
            return True
        motion, agreeing = fitted(old, new, AGREED * self._unit)
        if far and agreeing < min(len(moves) / 2, 2):
            return False
        self.pose, self._moved_at = motion @ square(pose), frame.time
        return True

    def _align_whole(self, frame: Frame, *, far: bool = False) -> bool:
        """For a lone clock that has ticked. Not until it has moved: around a score bug there is other video."""
        if self._moved_at == -math.inf:
            return False
        old, new, likeness = self._whole.find(frame, self.pose, far=far)
        if likeness >= ALIKE:
            self.pose, self._moved_at = shifted(self.pose, *new - old), frame.time
        return likeness >= ALIKE


def fitted(old: NDArray[np.float64], new: NDArray[np.float64], tolerance: float) -> tuple[Pose, int]:
    """The turn, zoom and shift from `old` to `new` by RANSAC, or else the shift alone; and how many agree with it."""
    options = {"ransacReprojThreshold": tolerance, "refineIters": 1}  # the problem is linear
    motion = cv2.estimateAffinePartial2D(old, new, **options)[0] if len(old) > 1 else None
    if motion is None or np.abs(motion[:, :2] - np.eye(2)).max() > MOST_TURNED:
        motion = shifted(UNMOVED, *min(new - old, key=np.linalg.norm))
    return motion, int((np.hypot(*(cv2.transform(old[None], motion)[0] - new).T) < tolerance).sum())


def pattern_of(strip: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Its edges at unit length, so that products are correlations. A flat strip is like nothing."""
    edges = cv2.Sobel(strip, cv2.CV_32F, 1, 0).ravel()
    return edges / np.float32(math.sqrt(edges @ edges + edges.size))


def square(pose: Pose) -> NDArray[np.float64]:
    return np.array([*pose, (0, 0, 1)])
