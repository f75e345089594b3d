"""The stages of the MSER detector, put together."""

import math
from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from streamtext.detection.detector import Detection
from streamtext.detection.papers import drawing
from streamtext.detection.papers.grouping import Flags, Floats
from streamtext.detection.papers.limits import warn_if_shrunk
from streamtext.detection.papers.lines import Lines, merged, padded, regularity
from streamtext.detection.papers.mser.features import Description, describe
from streamtext.detection.papers.mser.regions import ExtremalRegion, extract
from streamtext.detection.papers.mser.retrieval import counterpart_lines, few_holes, grouped, with_single_characters
from streamtext.detection.papers.svm import WEIGHTS, Svm
from streamtext.detection.papers.verification import confidences
from streamtext.frame import Frame
from streamtext.geometry import Box, Image, resized

MOST_PIXELS = 1_000_000
HOPELESS = -1.5  # a line this irregular is not saved by its texture, so that is not computed
CHARACTER_FILE, TEXTURE_FILE, LINE_FILE = "mser-character.npz", "mser-texture.npz", "mser-line.npz"


class Sorting(NamedTuple):
    """The regions that count as text after each step. Each includes the one before."""

    classified: Flags
    with_characters: Flags
    with_lines: Flags


def working_size(frame: Frame) -> tuple[Frame, float]:
    """A larger picture is shrunk to `MOST_PIXELS`; also gives the scale."""
    scale = min(math.sqrt(MOST_PIXELS / frame.luma.size), 1)
    # Always a copy: Numba would stop to compile anew for a strided or read-only view.
    return Frame.from_array(resized(frame.bgr, frame.box.width * scale, frame.box.height * scale)), scale


def surroundings(boxes: Floats) -> list[Box]:
    """What the texture classifier looks at."""
    return [padded(Box(*box)) for box in boxes.tolist()]


class MserDetector:
    """Finds level lines character by character. `weights` is a folder written by models/mser/train.py."""

    def __init__(self, weights: Path = WEIGHTS) -> None:
        self.character, self.texture, self.line = (
            Svm.load(weights / name) for name in (CHARACTER_FILE, TEXTURE_FILE, LINE_FILE)
        )

    def detect(self, frame: Frame) -> list[Detection]:
        small, scale = working_size(frame)
        warn_if_shrunk("mser", scale)
        regions, sorting = self.sort(small.luma, describe(extract(small.luma), small.bgr))
        lines = grouped(regions.taken(sorting.with_lines))
        return merged(lines, self.verify(small.luma, lines), scale, frame.box)

    def sort(self, luma: Image, regions: Description) -> tuple[Description, Sorting]:
        """Classification (4.2) and retrieval (4.3). The regions come back with their evidence."""
        regions = regions.judged(self.character.decide(regions.features))
        classified = few_holes(regions) & (regions.characters.evidence > 0)
        with_characters = with_single_characters(regions, classified)
        with_lines, wide = with_characters.copy(), counterpart_lines(regions, with_characters)
        with_lines[wide] = confidences(self.texture, luma, surroundings(regions.characters.boxes[wide])) > 0
        return regions, Sorting(classified, with_characters, with_lines)

    def verify(self, luma: Image, lines: Lines) -> Floats:
        """Positive for text: the mean of the texture's vote (4.5) and the verdict on the line's regularity."""
        verdicts = self.line.decide(regularity(lines))
        hopeful = verdicts > HOPELESS
        verdicts[hopeful] += confidences(self.texture, luma, surroundings(lines.boxes[hopeful]))
        verdicts[hopeful] /= 2
        return verdicts

    def explain(self, frame: Frame) -> dict[str, Image]:
        frame, _ = working_size(frame)
        found = extract(frame.luma)
        regions, sorting = self.sort(frame.luma, describe(found, frame.bgr))
        lines = grouped(regions.taken(sorting.with_lines))
        verdicts = self.verify(frame.luma, lines)
        refused = drawing.outlined(drawing.faded(frame.luma), surroundings(lines.boxes[verdicts <= 0]), drawing.RED)
        return {
            "dark-regions": fates(frame.luma, found, sorting, regions.characters.contrasts < 0),
            "bright-regions": fates(frame.luma, found, sorting, regions.characters.contrasts > 0),
            "verified": drawing.outlined(refused, surroundings(lines.boxes[verdicts > 0])),
            "lines": drawing.with_detections(frame.luma, merged(lines, verdicts, 1, frame.box)),
        }


def fates(luma: Image, regions: Sequence[ExtremalRegion], sorting: Sorting, shown: Flags) -> Image:
    """Regions dropped in red, retrieved as a line in yellow, retrieved as a character in blue, classified in green."""
    canvas, steps = drawing.faded(luma), np.sum(sorting, axis=0)
    for step, colour in enumerate((drawing.RED, drawing.YELLOW, drawing.BLUE, drawing.GREEN)):
        for region in compress(regions, shown & (steps == step)):
            canvas[Box(*region.box).slices][region.mask > 0] = colour
    return canvas
