"""The `auto` detector: a small network that marks the middle band of each line, run from coarse to fine."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.detection.bands import lines_in, small_text_areas
from streamtext.detection.detector import Detection
from streamtext.frame import Frame
from streamtext.geometry import Box, Image, resized
from streamtext.inference import WEIGHTS, shared_network

ALIGNMENT = 32  # the network's coarsest stride
FIRST_LOOK_SIDE = 960  # the picture is halved until its long side fits
SURVEY_SIDE = 100  # and on, for large text, until it is this small
BEST_HEIGHTS = 13, 64  # the network is surest of lines this high
CLOSER_LOOK_PIXELS = 4_000_000  # bounds time and memory on pictures that are all fine texture


class Locator:
    def __init__(self, *, still: bool = False) -> None:
        self._network = shared_network(WEIGHTS / "locator.onnx")
        self._still = still

    def detect(self, frame: Frame) -> list[Detection]:
        return merged([found for _, lines in self._passes(frame) for found in lines])

    def explain(self, frame: Frame) -> dict[str, Image]:
        """For each look: line bands in red, word bands in green."""
        return {
            f"look-{number}": cv2.convertScaleAbs(np.dstack([np.zeros_like(maps[0]), maps[1], maps[0]]), alpha=255)
            for number, (maps, _) in enumerate(self._passes(frame), 1)
        }

    def _passes(self, frame: Frame) -> list[tuple[NDArray[np.float32], list[tuple[float, Detection]]]]:
        """Each look's maps, and its lines with their merit."""
        first = max(math.ceil(math.log2(max(frame.luma.shape) / FIRST_LOOK_SIDE)), 0)
        pending = [(first, frame.box)]
        pending += [
            (level, frame.box)
            for level in (first + 1 + (not self._still), first + 3)[: 1 + self._still]
            if min(frame.luma.shape) >> level >= 24
        ]
        passes, budget = [], CLOSER_LOOK_PIXELS
        while pending:
            level, area = pending.pop(0)
            scale = 2.0**level
            area = area.scaled(1 / scale).snapped()
            if level >= 0:
                picture = frame.level(level)[area.slices]
            else:
                area = area.scaled(scale).snapped().scaled(1 / scale)
                picture = resized(frame.luma[area.scaled(scale).slices], area.width, area.height)
            maps = self._maps(picture)
            whole = frame.box.scaled(1 / scale).snapped()
            lines = [line for line in lines_in(maps) if not is_cut(line.quad.box.moved(area.x0, area.y0), area, whole)]
            passes.append((maps, [(merit(line), line.moved(area.x0, area.y0).scaled(scale)) for line in lines]))
            if (-1 if self._still else 0) < level <= first:
                for hint in small_text_areas(maps):
                    if (budget := budget - 4 * hint.area) > 0:
                        pending.append((level - 1, hint.moved(area.x0, area.y0).scaled(scale).clipped(frame.box)))
        return passes

    def _maps(self, picture: Image) -> NDArray[np.float32]:
        """Line probability, word probability and log line height, at half the size of `picture`."""
        height, width = picture.shape
        padded = cv2.copyMakeBorder(
            picture, 0, -height % ALIGNMENT, 0, -width % ALIGNMENT, cv2.BORDER_CONSTANT, value=int(picture[-1].mean())
        )
        return self._network(padded.astype(np.float32)[None, None])[0, :, : (height + 1) // 2, : (width + 1) // 2]


def is_cut(box: Box, area: Box, whole: Box) -> bool:
    """Whether `box` runs into an edge of `area` that is not an edge of the picture."""
    return any(
        abs(area[side] - whole[side]) > 1 and sign * (box[side] - area[side]) < 2
        for side, sign in enumerate((1, 1, -1, -1))
    )


def merit(line: Detection) -> float:
    """The score, less for each doubling by which the line is outside the network's best heights."""
    low, high = BEST_HEIGHTS
    misfit = max(math.log2(low / line.quad.height), math.log2(line.quad.height / high), 0)
    return line.score - 0.25 * misfit


def merged(found: list[tuple[float, Detection]]) -> list[Detection]:
    """Where looks at different scales report the same place, keep the line of most merit."""
    kept: list[Detection] = []
    for _, line in sorted(found, key=lambda pair: -pair[0]):
        if all(line.quad.overlap(other.quad) < 0.45 for other in kept):
            kept.append(line)
    return kept
