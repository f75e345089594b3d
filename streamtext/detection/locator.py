"""The `auto` detector: a small network that marks the middle band of each line, run from coarse to fine."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.detection.bands import STRIDE, Band, bands_in, outlines
from streamtext.detection.detector import Detection
from streamtext.detection.selection import chosen
from streamtext.frame import Frame
from streamtext.geometry import Box, Image, resized
from streamtext.inference import WEIGHTS, shared_network

ALIGNMENT = 32  # the network's coarsest stride
STILL_PIXELS, VIDEO_PIXELS = 600_000, 30_000  # a larger picture is first seen at half size
HINT = 0.2  # the probability from which a mark earns a closer look
SMALL, SMALLISH = 11, 22  # pixels: lower lines need a look at twice the size, or gain by one
TILE = 2048  # pixels: the longest side that the network is given at once, which bounds its memory


class Scan(NamedTuple):
    """The network's maps of `area`, halved `level` times; -1 doubles it."""

    maps: NDArray[np.float32]
    level: int
    area: Box


class Locator:
    """A `still` is seen only once, so it gets every look that may pay."""

    def __init__(self, *, still: bool = False) -> None:
        self._network = shared_network(WEIGHTS / "locator.onnx")
        self._still = still

    def detect(self, frame: Frame) -> list[Detection]:
        return [band.detection(score, with_words=self._still) for band, score in chosen(self.bands(frame))]

    def bands(self, frame: Frame) -> list[Band]:
        """Of every look, so most lines are there several times."""
        first, scans = self._first_level(frame), self._scans(frame)
        return [band for maps, level, area in scans for band in bands_in(maps, 2.0**level, area, level - first)]

    def explain(self, frame: Frame) -> dict[str, Image]:
        """For each look: line bands in red, word bands in green."""
        return {
            f"look-{number}": cv2.convertScaleAbs(np.dstack([np.zeros_like(maps[0]), maps[1], maps[0]]), alpha=255)
            for number, (maps, _, _) in enumerate(self._scans(frame), 1)
        }

    def _scans(self, frame: Frame) -> Iterator[Scan]:
        """The whole picture at every size up to a working one, then closer looks wherever there may be small text."""
        first = self._first_level(frame)
        last = int(math.log2(min(frame.luma.shape) / ALIGNMENT)) + self._still
        for level in range(last, first, -1):
            yield self._scan(frame, level, frame.box)
        yield from self._closer(frame, first, frame.box)

    def _first_level(self, frame: Frame) -> int:
        """One halving still shows that there is text 8 pixels high. Only video beyond 1440p is reduced further."""
        if self._still:
            return int(frame.luma.size > STILL_PIXELS)
        return max(round(math.log(frame.luma.size / STILL_PIXELS, 4)), int(frame.luma.size > VIDEO_PIXELS))

    def _closer(self, frame: Frame, level: int, area: Box) -> Iterator[Scan]:
        yield (scan := self._scan(frame, level, area))
        if level > 0 or (level == 0 and self._still):
            for box in small_print(scan.maps, SMALLISH if level and self._still else SMALL):
                part = box.scaled(2**level).moved(scan.area.x0, scan.area.y0).clipped(frame.box)
                yield from self._closer(frame, level - 1, part)

    def _scan(self, frame: Frame, level: int, area: Box) -> Scan:
        scale, grid = 2.0**level, 1 << max(level, 0)
        area = area.scaled(1 / grid).snapped().scaled(grid)
        picture = frame.level(max(level, 0))[area.scaled(1 / grid).slices]
        maps = self._maps(picture if level >= 0 else resized(picture, area.width / scale, area.height / scale))
        return Scan(maps, level, area)

    def _maps(self, picture: Image) -> NDArray[np.float32]:
        """Line probability, word probability and log line height, at half the size of `picture`."""
        height, width = picture.shape
        if max(height, width) > TILE:
            return self._maps_of_halves(picture, axis=int(width > height))
        padded = cv2.copyMakeBorder(
            picture, 0, -height % ALIGNMENT, 0, -width % ALIGNMENT, cv2.BORDER_CONSTANT, value=int(picture[-1].mean())
        )
        maps = self._network(padded.astype(np.float32)[None, None])[0]
        return maps[:, : math.ceil(height / STRIDE), : math.ceil(width / STRIDE)]

    def _maps_of_halves(self, picture: Image, axis: int) -> NDArray[np.float32]:
        """Each half is shown with some of the other, so that no seam shows."""
        middle, overlap = picture.shape[axis] // (2 * ALIGNMENT) * ALIGNMENT, 2 * ALIGNMENT
        first = self._maps(np.split(picture, [middle + overlap], axis)[0])
        second = self._maps(np.split(picture, [middle - overlap], axis)[1])
        halves = np.split(first, [middle // STRIDE], axis + 1)[0], np.split(second, [overlap // STRIDE], axis + 1)[1]
        return np.concatenate(halves, axis + 1)


def small_print(maps: NDArray[np.float32], tallest: float) -> list[Box]:
    """Boxes around the marks that are anywhere lower than `tallest`. No two overlap, so no pixel is paid for twice."""
    marked = maps[0] > HINT
    small = marked & (maps[2] < math.log(tallest))
    if not small.any():
        return []
    margin = ALIGNMENT / STRIDE / 2
    boxes = [around(mark).grown(margin, margin) for mark in outlines(marked) if small[mark[..., 1], mark[..., 0]].any()]
    covered, count = np.zeros_like(marked), 0
    while count != len(boxes):
        for box in boxes:
            covered[box.slices] = True
        count, boxes = len(boxes), [around(outline) for outline in outlines(covered)]
    return [box.scaled(STRIDE) for box in boxes]


def around(outline: NDArray[np.int32]) -> Box:
    x, y, width, height = cv2.boundingRect(outline)
    return Box(x, y, x + width, y + height)
