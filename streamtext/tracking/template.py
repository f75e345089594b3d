"""A line's pixels in one frame, and the search for them in another."""

from typing import NamedTuple

import cv2
import numpy as np

from streamtext.binarisation import quick_mask
from streamtext.frame import Frame
from streamtext.geometry import Box, Image, Quad, between_centres, quantile, resized, straightened
from streamtext.recognition.view import MARGINS
from streamtext.tracking.alignment import Aligner, Pose, shifted
from streamtext.tracking.change import ALIKE, Comparison, Strokes, smoothed

IN_PLACE = 0.93  # a line this similar to its template is not looked for elsewhere
INK_LEVEL = 150  # in a mask that has been resampled
NOISE = 0.25  # of the contrast: a pixel that moves less has not changed
LEAST_IN_VIEW = 0.5  # share of a line
STRAY_AREA = 0.002  # square line heights that may change unnoticed: half a full stop


class Match(NamedTuple):
    """How well a template fits a frame at a pose."""

    pose: Pose
    comparison: Comparison

    @property
    def is_exact(self) -> bool:
        return self.comparison.similarity > IN_PLACE and self.comparison.held

    def or_better(self, other: "Match") -> "Match":
        return other if other.comparison.similarity > self.comparison.similarity else self


class Remainder(NamedTuple):
    """What a frame shows where a part of the template should be. Levels are in the template's contrast."""

    similarity: float = 1
    spread: float = 0
    """The standard deviation: near 0 where the place is blank."""
    offset: float = 0
    """How far the mean is from the line's background: near 0 where the strokes were erased rather than covered."""


class Snapshot(NamedTuple):
    """The raw pixels of a line that stands still. Comparing them costs a tenth of the change test."""

    area: tuple[slice, slice]
    pixels: Image
    tolerance: Image
    """For each pixel; 255 where it is not watched."""
    max_changed: float

    def matches(self, frame: Frame) -> bool:
        excess = cv2.subtract(cv2.absdiff(frame.luma[self.area], self.pixels), self.tolerance)
        return cv2.countNonZero(excess) <= self.max_changed


class Template:
    """A crop of a line with a mask of its strokes. A `Pose` lays it on a frame; `pose` is where it was cut."""

    def __init__(self, frame: Frame, quad: Quad, mask: Image | None = None) -> None:
        """`mask` is that of a `View` of the line, if there is one."""
        self._aligner = aligner = Aligner(frame, quad)
        self.pose, crop = aligner.pose, aligner.pixels
        to_crop = cv2.invertAffineTransform(self.pose)
        self._corners = quad.transformed(to_crop)
        self._line = self._corners.box
        if mask is None:
            mask = quick_mask(straightened(frame.luma, quad.padded(*MARGINS)))
        ink = placed(mask, self._line.quad.padded(*MARGINS).box, crop) < INK_LEVEL
        ink[:, : max(round(self._line.x0) - 2, 0)] = ink[:, round(self._line.x1) + 2 :] = False
        inside = np.array(frame.box.grown(-2 * aligner.unit, 0).quad.transformed(to_crop))
        visible = cv2.fillConvexPoly(np.zeros_like(crop), inside.round().astype(np.int32), 1).view(bool)
        self.strokes = Strokes(smoothed(crop), ink, visible, quad.height / aligner.unit)
        aligner.near = self.strokes.near
        self._tolerance: tuple[Pose, tuple[slice, slice], Image] | None = None

    def quad(self, pose: Pose) -> Quad:
        return self._corners.transformed(pose)

    def compare(self, frame: Frame, pose: Pose) -> Match:
        """The match at exactly `pose`."""
        in_view = 1.0 if pose is self.pose else share_inside(self.quad(pose), frame)
        if in_view < LEAST_IN_VIEW:
            return Match(pose, Comparison())
        return Match(pose, self.strokes.compare(smoothed(self._aligner.recut(frame, pose)), in_view))

    def align(self, frame: Frame, pose: Pose) -> Match:
        """The best match within a pixel or two of `pose`."""
        return self.compare(frame, self._aligner.refine(frame, pose))

    def search(self, frame: Frame, pose: Pose) -> Match:
        """The best match within a few pixels of `pose`, or failing that a few line heights."""
        start, similarity = self._aligner.search_close(frame, pose)
        if similarity < ALIKE:
            start, _ = self._aligner.search_close(frame, self._aligner.search_far(frame, pose))
        return self.align(frame, start)

    def remainder(self, frame: Frame, pose: Pose, other: Quad) -> Remainder:
        """Compares the longer of the two ends by which the line, at `pose`, reaches beyond `other`."""
        line, quad = self._line, self.quad(pose)
        start, end = (line.x0 + line.width * along / quad.length for along in quad.span(other))
        part = max(line._replace(x1=start), line._replace(x0=end), key=lambda box: box.width).clipped(line)
        return self._compare_part(frame, pose, part) if part.width >= 2 else Remainder()

    def is_erased(self, frame: Frame, pose: Pose) -> bool:
        """Whether only the line's background is left at `pose`."""
        _, spread, offset = self._compare_part(frame, pose, self._line)
        return max(spread, offset) < NOISE / 2

    def _compare_part(self, frame: Frame, pose: Pose, part: Box) -> Remainder:
        own, seen = (crop[part.slices] for crop in (self._aligner.pixels, self._aligner.recut(frame, pose)))
        mean, deviation = (value.item() for value in cv2.meanStdDev(seen))
        contrast = abs(self.strokes.contrast)
        similarity = cv2.matchTemplate(seen, own, cv2.TM_CCOEFF_NORMED).item()
        background = quantile(self._aligner.pixels[~self.strokes.near], 0.5)
        return Remainder(similarity, deviation / contrast, abs(mean - background) / contrast)

    def snapshot(self, frame: Frame, pose: Pose) -> Snapshot:
        """Of the watched pixels, as `frame` shows them at `pose`."""
        if not self._tolerance or self._tolerance[0] is not pose:
            self._tolerance = pose, *self._tolerance_at(frame, pose)
        _, area, tolerance = self._tolerance
        max_changed = STRAY_AREA * (self._line.height * self._aligner.unit) ** 2
        return Snapshot(area, frame.luma[area].copy(), tolerance, max_changed)

    def _tolerance_at(self, frame: Frame, pose: Pose) -> tuple[tuple[slice, slice], Image]:
        watched = self.strokes.watched
        box = Box.of(watched).quad.transformed(pose).box.snapped().clipped(frame.box)
        levels = np.where(watched, NOISE * abs(self.strokes.contrast), 255).astype(np.uint8)
        to_box = between_centres(shifted(pose, -box.x0, -box.y0).tolist())
        return box.slices, cv2.warpAffine(
            levels, to_box, (box.width, box.height), None, cv2.INTER_NEAREST, borderValue=255
        )


def placed(mask: Image, box: Box, crop: Image) -> Image:
    """A white picture the size of `crop`, with `mask` laid on `box`."""
    small = resized(mask, box.width, box.height)
    shift = np.array([[1, 0, box.x0], [0, 1, box.y0]])
    return cv2.warpAffine(small, shift, crop.shape[::-1], borderValue=255)


def share_inside(quad: Quad, frame: Frame) -> float:
    box = quad.box
    return box.clipped(frame.box).area / (box.area or 1)
