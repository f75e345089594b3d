"""How a line looked in one frame, and finding that look again in another."""

import math
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.binarisation import binarise
from streamtext.frame import Frame
from streamtext.geometry import Image, Quad
from streamtext.tracking.strokes import Comparison, Plane, Strokes, smoothed

Pose = NDArray[np.float64]
"""A 2x3 matrix from a strip's pixels to a frame's."""

LOWEST = 18  # a line is followed in the smallest halving of the frame that leaves it this high
MARGINS = 0.5, 0.08  # in line heights: room at the ends to see a character added
REACH = 1.7  # in line heights: how far a line may move between frames, enough for captions that roll up
IN_PLACE = 0.93  # a line this similar to its old self is not looked for elsewhere
CONVERGED = 0.4  # pixels; after a step this small, what is left is a few hundredths
NEARBY = 0.8  # and one this similar is within reach of a gradient descent


class Match(NamedTuple):
    pose: Pose
    comparison: Comparison


class Appearance:
    def __init__(self, frame: Frame, quad: Quad, *, trust_ground: bool = True) -> None:
        self._level = max(math.floor(math.log2(max(quad.height, 1) / LOWEST)), 0)
        self._unit = unit = 1 << self._level
        outer = quad.padded(*MARGINS)
        along = np.subtract(outer.top_right, outer.top_left) / outer.length
        down = np.subtract(outer.bottom_left, outer.top_left) / outer.height
        # On the halving's own grid, so that a level line is copied and not blurred by interpolation.
        self.pose: Pose = np.column_stack([along * unit, down * unit, np.round(np.divide(outer.top_left, unit)) * unit])
        self._size = max(round(outer.length / unit), 8), max(round(outer.height / unit), 8)
        to_strip = cv2.invertAffineTransform(self.pose)
        self._corners = cv2.transform(np.array([quad], float), to_strip)
        self._strip = self._cut(frame, self.pose, self._size, self._level)
        ink = np.zeros(self._strip.shape, bool)
        line = Quad.of(self._corners[0]).box.grown(2, 2).slices
        ink[line] = binarise(self._strip[line]) == 0
        inside = cv2.transform(np.array([frame.box.grown(-2 * unit, 0).quad], float), to_strip)[0]
        visible = cv2.fillConvexPoly(np.zeros_like(self._strip), inside.round().astype(np.int32), 1).view(bool)
        self.strokes = Strokes(smoothed(self._strip), ink, visible, quad.height / unit, trust_ground=trust_ground)
        self._first_in_view = max(share_inside(quad, frame), 0.01)
        self._search_halvings = 1 + int(quad.height / unit >= 26)
        self._reach = max(REACH * quad.height, 0.03 * frame.luma.shape[1])

    def quad(self, pose: Pose) -> Quad:
        return Quad.of(cv2.transform(self._corners, pose)[0])

    def displacement(self, before: Pose, after: Pose) -> tuple[float, float]:
        """How far the line's middle moved; exactly nothing if it only trembled."""
        x, y = ((after - before) @ (self._size[0] / 2, self._size[1] / 2, 1)).tolist()
        return (x, y) if math.hypot(x, y) > 0.15 * self._unit else (0.0, 0.0)

    def compare(self, frame: Frame, pose: Pose) -> Match:
        in_view = 1.0 if pose is self.pose else share_inside(self.quad(pose), frame) / self._first_in_view
        return Match(pose, self.strokes.compare(smoothed(self._recut(frame, pose)), in_view))

    def follow(self, frame: Frame, pose: Pose, velocity: tuple[float, float], *, roughly: bool = False) -> Match:
        """The best match near `pose`, given that the line last moved by `velocity` in one frame.

        `roughly` settles for any place at which the strokes hold.
        """
        still = velocity == (0, 0)
        here = self.compare(frame, pose if still else self._refine(frame, shifted(pose, *velocity))[0])
        similarity = here.comparison.similarity
        if (here.comparison.held and (similarity > IN_PLACE or roughly)) or (similarity > NEARBY and not still):
            return here
        start = pose if similarity > NEARBY else self._search(frame, pose if still else shifted(pose, *velocity))
        there = self.compare(frame, self._refine(frame, start)[0])
        # A caption's background moves and the caption does not, so staying put wins a close call.
        return there if there.comparison.similarity > similarity + 0.03 * still else here

    def glide(self, frame: Frame, pose: Pose, velocity: tuple[float, float]) -> Pose | None:
        """Where a moving line has gone, if that is plain. It costs a third of `follow`, as no stroke is tested."""
        found, similarity = self._refine(frame, shifted(pose, *velocity))
        return found if similarity > IN_PLACE else None

    def _search(self, frame: Frame, pose: Pose) -> Pose:
        """Whole-pixel translation, by correlation on a smaller picture."""
        step = 1 << self._search_halvings
        reach = math.ceil(self._reach / self._unit / step)
        coarse = pose * (step, step, 1)
        coarse[:, 2] -= coarse[:, :2] @ (reach, reach)
        height, width = self._miniature.shape
        window = self._cut(frame, coarse, (width + 2 * reach, height + 2 * reach), self._level + self._search_halvings)
        _, _, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(window, self._miniature, cv2.TM_CCOEFF_NORMED))
        return shifted(pose, *(coarse[:, :2] @ (x - reach, y - reach)))

    def _refine(self, frame: Frame, pose: Pose) -> tuple[Pose, float]:
        """Inverse compositional Lucas-Kanade (Baker and Matthews, 2004) for an affine warp, in any light.

        Gives the pose, and the correlation before its last step.
        """
        indices, solver = self._alignment
        (width, height), start = self._size, pose
        for _ in range(5):
            values = cv2.blur(self._recut(frame, pose), (3, 3)).take(indices).astype(np.float32)
            *step, gain, covariance, total = (solver @ values).tolist()
            if gain < 0.1:
                return start, 0
            x, y, stretch, lean, rise, grow = (part / gain for part in step)
            x0, y0 = x - (stretch + lean) / 2, y - (rise + grow) / 2  # the warp turns about the strip's middle
            change = np.array([[1 + stretch / width, lean / height, x0], [rise / width, 1 + grow / height, y0]])
            offset, pose = pose[:, 2], pose[:, :2] @ cv2.invertAffineTransform(change)
            pose[:, 2] += offset
            if max(abs(x), abs(y), abs(stretch) / 2, abs(rise) / 2) < CONVERGED * gain:
                break
        if cv2.norm(pose[:, :2], start[:, :2], cv2.NORM_INF) > 0.2 * self._unit:
            return start, 0
        return pose, covariance / max(float(values @ values) - total * total / len(values), 1) ** 0.5

    @cached_property
    def _miniature(self) -> Image:
        step = 1 << self._search_halvings
        width, height = (side // step for side in self._size)
        return cv2.resize(self._strip[: height * step, : width * step], (width, height), interpolation=cv2.INTER_AREA)

    @cached_property
    def _alignment(self) -> tuple[NDArray[np.intp], Plane]:
        """The pixels to align on, and the matrix from their values to six warp parameters, the gain,
        the covariance with the template at unit norm, and their sum.
        """
        template = cv2.blur(self._strip, (3, 3)).astype(np.float32)
        indices = np.flatnonzero(self.strokes.near)
        indices = indices[:: 1 + len(indices) // 1500]
        dx, dy = (cv2.Sobel(template, -1, *order, ksize=1, scale=0.5).ravel()[indices] for order in ((1, 0), (0, 1)))
        (width, height), values = self._size, template.ravel()[indices]
        x, y = (indices % width + 0.5) / width - 0.5, (indices // width + 0.5) / height - 0.5
        basis = np.stack([dx, dy, dx * x, dx * y, dy * x, dy * y, values - values.mean(), np.ones_like(x)])
        normal = basis @ basis.T
        # Damping keeps a short line from being bent into the shape of a different one.
        damping = np.array([1e-3, 1e-3, 0.02, 0.05, 0.02, 0.05, 0, 0]) * (normal[0, 0] + normal[1, 1]) / 2 + 1e-3
        fit = (np.linalg.inv(normal + np.diag(damping)) @ basis)[:7]
        return indices, np.vstack([fit, basis[6] / (normal[6, 6] ** 0.5 + 1e-6), basis[7]]).astype(np.float32)

    def _recut(self, frame: Frame, pose: Pose) -> Image:
        """What has left the picture is filled in as it was, so a line can be followed over the edge."""
        return self._cut(frame, pose, self._size, self._level, self._strip.copy())

    @staticmethod
    def _cut(frame: Frame, pose: Pose, size: tuple[int, int], level: int, beyond: Image | None = None) -> Image:
        matrix = pose / (1 << level)
        matrix[:, 2] += (matrix[:, 0] + matrix[:, 1] - 1) / 2  # OpenCV counts from pixel centres
        border = cv2.BORDER_REPLICATE if beyond is None else cv2.BORDER_TRANSPARENT
        return cv2.warpAffine(frame.level(level), matrix, size, beyond, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, border)


def share_inside(quad: Quad, frame: Frame) -> float:
    box, (height, width) = quad.box, frame.luma.shape
    if box.x0 >= 0 and box.y0 >= 0 and box.x1 <= width and box.y1 <= height:
        return 1.0
    return box.clipped(frame.box).area / max(box.area, 1e-6)


def shifted(pose: Pose, x: float, y: float) -> Pose:
    moved = pose.copy()
    moved[:, 2] += x, y
    return moved
