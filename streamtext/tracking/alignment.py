"""A strip cut from one frame, and the warp that lays it on another."""

import math
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.frame import Frame
from streamtext.geometry import SAMPLING, Image, Quad, between_centres
from streamtext.tracking.change import FAINTEST, Plane

Pose = NDArray[np.float64]
"""A 2x3 matrix from a strip's pixels to a frame's."""

LOWEST = 18  # a line is followed in the smallest halving of the frame that leaves it this high
MARGINS = 0.7, 0.08  # in line heights: room at the ends to see a character added
REACH = 1.7  # in line heights: how far a line may move between frames, enough for captions that roll up
CLOSE = 5  # pixels
MOST_BENT = 0.2  # of a stretch or a lean; a warp that needs more in one frame has gone astray
CONVERGED = 0.4  # pixels; after a step this small, what is left is a few hundredths


class Aligner:
    def __init__(self, frame: Frame, quad: Quad) -> None:
        self._level = max(math.floor(math.log2(max(quad.height, 1) / LOWEST)), 0)
        self.unit = unit = 1 << self._level
        """Pixels of the frame in one of the strip."""
        outer = quad.padded(*MARGINS)
        along = np.subtract(outer.top_right, outer.top_left) / outer.length
        down = np.subtract(outer.bottom_left, outer.top_left) / outer.height
        # On the halving's own grid, so that a level line is copied and not blurred by interpolation.
        self.pose: Pose = np.column_stack([along * unit, down * unit, np.round(np.divide(outer.top_left, unit)) * unit])
        self.size = max(round(outer.length / unit), 8), max(round(outer.height / unit), 8)
        self.pixels = self._cut(frame, self.pose, self.size, self._level)
        self.near = np.ones(self.pixels.shape, bool)
        """The pixels to align on. Narrow it before the first search."""
        self._search_halvings = 1 + int(quad.height / unit >= 26)
        self._reach = max(REACH * quad.height, 0.03 * frame.luma.shape[1])

    def search_far(self, frame: Frame, pose: Pose) -> Pose:
        """Whole-pixel translation, by correlation on a smaller picture."""
        step = 1 << self._search_halvings
        reach = math.ceil(self._reach / self.unit / step)
        coarse = pose * (step, step, 1)
        coarse[:, 2] -= coarse[:, :2] @ (reach, reach)
        height, width = self._miniature.shape
        window = self._cut(frame, coarse, (width + 2 * reach, height + 2 * reach), self._level + self._search_halvings)
        _, _, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(window, self._miniature, cv2.TM_CCOEFF_NORMED))
        return shifted(pose, *(coarse[:, :2] @ (x - reach, y - reach)))

    def search_close(self, frame: Frame, pose: Pose) -> tuple[Pose, float]:
        """The best of the shifts by a few pixels, and its correlation. Shrunk, outlined strokes cancel out."""
        (width, height), (indices, template) = self.size, self._samples
        corner = shifted(pose, *(pose[:, :2] @ (-CLOSE, -CLOSE)))
        window = self._cut(frame, corner, (width + 2 * CLOSE, height + 2 * CLOSE), self._level)
        values = window.take(indices).astype(np.float32)
        values -= values.mean(1, keepdims=True)
        scores = values @ template / np.sqrt(np.einsum("ij,ij->i", values, values) + 1)
        y, x = divmod(int(scores.argmax()), 2 * CLOSE + 1)
        return shifted(corner, *(pose[:, :2] @ (x, y))), float(scores.max())

    @cached_property
    def _samples(self) -> tuple[NDArray[np.intp], Plane]:
        """For each shift, where some pixels of the strokes lie in the window; and their values, at unit norm."""
        rows, columns = (along[:: 1 + len(along) // 300] for along in np.nonzero(self.near))
        pitch, steps = self.size[0] + 2 * CLOSE, np.arange(2 * CLOSE + 1)
        template = self.pixels[rows, columns].astype(np.float32)
        template -= template.mean()
        shifts = (steps[:, None] * pitch + steps).reshape(-1, 1)
        return shifts + rows * pitch + columns, template / (np.linalg.norm(template) + 1e-3)

    def refine(self, frame: Frame, pose: Pose) -> Pose:
        """Inverse compositional Lucas-Kanade (Baker and Matthews, 2004) for an affine warp, in any light."""
        indices, solver = self._alignment
        (width, height), start = self.size, pose
        for _ in range(5):
            values = cv2.blur(self.recut(frame, pose), (3, 3)).take(indices).astype(np.float32)
            *step, gain = (solver @ values).tolist()
            if gain < FAINTEST:
                return start
            x, y, stretch, lean, rise, grow = (part / gain for part in step)
            x0, y0 = x - (stretch + lean) / 2, y - (rise + grow) / 2  # the warp turns about the strip's middle
            pose = undone(pose, 1 + stretch / width, lean / height, x0, rise / width, 1 + grow / height, y0)
            if max(abs(x), abs(y), abs(stretch) / 2, abs(rise) / 2) < CONVERGED * gain:
                break
        return pose if cv2.norm(pose[:, :2], start[:, :2], cv2.NORM_INF) < MOST_BENT * self.unit else start

    @cached_property
    def _miniature(self) -> Image:
        step = 1 << self._search_halvings
        width, height = (side // step for side in self.size)
        return cv2.resize(self.pixels[: height * step, : width * step], (width, height), interpolation=cv2.INTER_AREA)

    @cached_property
    def _alignment(self) -> tuple[NDArray[np.intp], Plane]:
        """The pixels to align on, and the matrix from their values to six warp parameters and the gain."""
        template = cv2.blur(self.pixels, (3, 3)).astype(np.float32)
        indices = np.flatnonzero(self.near)
        indices = indices[:: 1 + len(indices) // 1500]
        dx, dy = (cv2.Sobel(template, -1, *order, ksize=1, scale=0.5).ravel()[indices] for order in ((1, 0), (0, 1)))
        (width, height), values = self.size, template.ravel()[indices]
        x, y = (indices % width + 0.5) / width - 0.5, (indices // width + 0.5) / height - 0.5
        basis = np.stack([dx, dy, dx * x, dx * y, dy * x, dy * y, values - values.mean(), np.ones_like(x)])
        normal = basis @ basis.T
        # Damping keeps a short line from being bent into the shape of a different one.
        damping = np.array([1e-3, 1e-3, 0.02, 0.05, 0.02, 0.05, 0, 0]) * (normal[0, 0] + normal[1, 1]) / 2 + 1e-3
        return indices, (np.linalg.inv(normal + np.diag(damping)) @ basis)[:-1].astype(np.float32)

    def recut(self, frame: Frame, pose: Pose) -> Image:
        """What has left the picture is filled in as it was, so a line can be followed over the edge."""
        return self._cut(frame, pose, self.size, self._level, self.pixels.copy())

    @staticmethod
    def _cut(frame: Frame, pose: Pose, size: tuple[int, int], level: int, beyond: Image | None = None) -> Image:
        matrix = between_centres(pose.tolist(), 0.5**level)
        border = cv2.BORDER_REPLICATE if beyond is None else cv2.BORDER_TRANSPARENT
        return cv2.warpAffine(frame.level(level), matrix, size, beyond, SAMPLING, border)


def undone(pose: Pose, a: float, b: float, x: float, c: float, d: float, y: float) -> Pose:
    """`pose` after the inverse of the warp with the rows `a b x` and `c d y`. Plain floats beat arrays of six."""
    determinant, rows = (a * d - b * c) or 1, []
    for along, down, origin in pose.tolist():
        along, down = (along * d - down * c) / determinant, (down * a - along * b) / determinant
        rows.append((along, down, origin - along * x - down * y))
    return np.array(rows)


def shifted(pose: Pose, x: float, y: float) -> Pose:
    moved = pose.copy()
    moved[0, 2] += x
    moved[1, 2] += y
    return moved
