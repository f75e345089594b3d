"""The `auto` detector: a small network that marks the middle band of each line, run from coarse to fine."""

import math
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.detection.bands import joined, lines_in, text_areas
from streamtext.detection.detector import OTHER_SIZE, Detection
from streamtext.frame import Frame
from streamtext.geometry import Box, Image, overlaps, resized
from streamtext.inference import WEIGHTS, shared_network

ALIGNMENT = 32  # the network's coarsest stride
MOST_PIXELS = 600_000  # of the first look
SMALL_FRAME = 30_000  # pixels; a larger frame of video is first seen at half size or less
LEAST_STILL, LEAST_VIDEO = 16, 32  # pixels: the shortest side of a smaller copy that is worth a look
BEST_HEIGHTS = 13, 64  # the network is surest of lines this high
SMALL = 11  # pixels; lower lines need a look at twice the size
SAME_LINE = 0.45  # overlap
SURE = 0.8  # score
CLOSE = 0.1  # in merit
SECOND_LOOK_PIXELS = 400_000
CLOSER_LOOK_PIXELS = 4_000_000  # bounds time and memory on pictures that are all fine texture


class Look(NamedTuple):
    area: Box
    maps: NDArray[np.float32]
    lines: list[tuple[float, Detection]]  # each with its merit


class Locator:
    """A `thorough` one gives all but large text a second look at twice the size, if there is not much of it."""

    def __init__(self, *, still: bool = False, thorough: bool = False) -> None:
        self._network = shared_network(WEIGHTS / "locator.onnx")
        self._still, self._thorough = still, thorough

    def detect(self, frame: Frame) -> list[Detection]:
        return merged([found for look in self._looks(frame) for found in look.lines])

    def explain(self, frame: Frame) -> dict[str, Image]:
        """For each look: line bands in red, word bands in green."""
        return {
            f"look-{number}": cv2.convertScaleAbs(np.dstack([np.zeros_like(maps[0]), maps[1], maps[0]]), alpha=255)
            for number, (_, maps, _) in enumerate(self._looks(frame), 1)
        }

    def _looks(self, frame: Frame) -> Iterator[Look]:
        """The whole picture at a working size and smaller, then closer looks wherever there may be small text."""
        first = self._first_level(frame)
        for level in (first + 1, first + 2):
            if min(frame.luma.shape) >> level >= (LEAST_STILL if self._still else LEAST_VIDEO):
                yield self._look(frame, level, frame.box)
        pending, budget = deque([(first, frame.box)]), float(CLOSER_LOOK_PIXELS)
        while pending:
            level, area = pending.popleft()
            yield (look := self._look(frame, level, area))
            for hint in self._hints(look, is_first=level == first) if level > (-1 if self._still else 0) else ():
                if (budget := budget - 4 * hint.area) > 0:
                    pending.append((level - 1, hint.scaled(2.0**level).moved(*look.area[:2]).clipped(frame.box)))

    def _hints(self, look: Look, *, is_first: bool) -> list[Box]:
        if self._thorough and is_first:
            areas = text_areas(look.maps, BEST_HEIGHTS[1] / 2)
            if 4 * sum(area.area for area in areas) <= SECOND_LOOK_PIXELS:
                return areas
        return text_areas(look.maps, SMALL)

    def _first_level(self, frame: Frame) -> int:
        """One halving still shows that there is text 8 pixels high, so that is as far as 1080p is reduced."""
        if frame.luma.size <= (MOST_PIXELS if self._still else SMALL_FRAME):
            return 0
        return max(math.ceil(math.log(frame.luma.size / MOST_PIXELS, 4)), 1)

    def _look(self, frame: Frame, level: int, area: Box) -> Look:
        """At `area`, halved `level` times; -1 doubles it."""
        scale, grid = 2.0**level, 1 << max(level, 0)
        area = area.scaled(1 / grid).snapped().scaled(grid)
        picture = frame.level(max(level, 0))[area.scaled(1 / grid).slices]
        maps = self._maps(picture if level >= 0 else resized(picture, area.width / scale, area.height / scale))
        lines = joined(list(lines_in(maps, with_words=self._still)))
        placed = ((merit(line), line.scaled(scale).moved(area.x0, area.y0)) for line in lines)
        return Look(area, maps, [pair for pair in placed if not is_cut(pair[1].quad.box, area, frame.box, 2 * scale)])

    def _maps(self, picture: Image) -> NDArray[np.float32]:
        """Line probability, word probability and log line height, at half the size of `picture`."""
        height, width = picture.shape
        padded = cv2.copyMakeBorder(
            picture, 0, -height % ALIGNMENT, 0, -width % ALIGNMENT, cv2.BORDER_CONSTANT, value=int(picture[-1].mean())
        )
        return self._network(padded.astype(np.float32)[None, None])[0, :, : (height + 1) // 2, : (width + 1) // 2]


def is_cut(box: Box, area: Box, picture: Box, margin: float) -> bool:
    """Whether `box` comes within `margin` of an edge of `area` that is not an edge of the `picture`."""
    inwards = enumerate((1, 1, -1, -1))
    return any(
        way * (area[side] - picture[side]) > 0 and way * (box[side] - area[side]) < margin for side, way in inwards
    )


def merit(line: Detection) -> float:
    """The score, less for each doubling by which the line is outside the best heights, and more if it is long."""
    low, high = BEST_HEIGHTS
    misfit = max(math.log2(low / line.quad.height), math.log2(line.quad.height / high), 0)
    return line.score - 0.25 * misfit + 0.05 * math.log2(line.quad.length / line.quad.height)


def merged(found: list[tuple[float, Detection]]) -> list[Detection]:
    """Where looks at different scales report the same place, keep the line of most merit."""
    found = sorted(found, key=lambda pair: -pair[0])
    merits, lines = [merit for merit, _ in found], [line for _, line in found]
    quads = [line.quad for line in lines]
    kept: list[int] = []
    for index, shared in enumerate(overlaps(quads, quads)):
        rivals = [at for at in kept if shared[at] > SAME_LINE and not is_overprint(lines[index], lines[at])]
        peers = all(
            merits[index] > merits[other] - CLOSE and 0.75 < quads[index].height / quads[other].height < 1.33
            for other in rivals
        )
        if peers and all(quads[index].length > quads[other].length + quads[other].height for other in rivals):
            kept = [other for other in kept if other not in rivals] + [index]  # the whole of what others saw in pieces
        elif peers and len(rivals) == 1:
            lines[rivals[0]] = seconded(lines[rivals[0]], lines[index])
    return [lines[index] for index in kept]


def is_overprint(line: Detection, other: Detection) -> bool:
    """Whether one is small print on or beside the other, and too sure to be a few of its strokes."""
    small, large = sorted([line, other], key=lambda found: found.quad.height)
    return large.quad.height > OTHER_SIZE * small.quad.height and min(small.score, large.score) > SURE


def seconded(line: Detection, other: Detection) -> Detection:
    """`line`, lengthened where another look at it saw a little more. Faint first and last letters are often missed."""
    quad, (start, end) = line.quad, line.quad.span(other.quad)
    start, end = max(min(start, 0), -quad.height), min(max(end, quad.length), quad.length + quad.height)
    quad = quad.part(start / quad.length, end / quad.length)
    return Detection(quad, max(line.score, other.score), line.words if len(line.words) > 1 else (quad.box,))
