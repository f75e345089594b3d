"""The stages of the CCSWT detector, put together."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from streamtext.detection.detector import Detection
from streamtext.detection.papers import drawing
from streamtext.detection.papers.ccswt.components import Components, components
from streamtext.detection.papers.ccswt.field import labelled_text
from streamtext.detection.papers.ccswt.levels import binary_levels, palette, quantised
from streamtext.detection.papers.ccswt.sparse import Dictionary, error_rates
from streamtext.detection.papers.ccswt.widths import width_image
from streamtext.detection.papers.grouping import Characters, Flags, Pairs, level, neighbours
from streamtext.detection.papers.limits import warn_if_shrunk
from streamtext.detection.papers.lines import Lines, merged, regularity
from streamtext.detection.papers.svm import WEIGHTS, Svm
from streamtext.frame import Frame
from streamtext.geometry import Box, Image, resized

MOST_PIXELS = 1_000_000
MOST_ENLARGED, ENLARGED_SIDE = 2, 1280
WIDEST_GAP, STROKE_RATIO = 1, 2  # between the components of a group: in heights; thicker over thinner
FONT_FILE, BACKGROUND_FILE, LINE_FILE = "ccswt-font.npz", "ccswt-background.npz", "ccswt-line.npz"


class Cut(NamedTuple):
    """Components with their evidence, and those that the field labels text."""

    characters: Characters
    is_text: Flags

    @property
    def lines(self) -> Lines:
        text = self.characters.taken(self.is_text)
        return Lines.chained(text, group_links(text)).without_strays()


def working_size(frame: Frame) -> tuple[Frame, float]:
    """A small picture is enlarged, so that letters a pixel apart come apart, and a large one shrunk; and the scale."""
    enlarged = min(max(ENLARGED_SIDE / max(frame.luma.shape), 1), MOST_ENLARGED)
    scale = min(enlarged, math.sqrt(MOST_PIXELS / frame.luma.size))
    return Frame.from_array(resized(frame.bgr, frame.box.width * scale, frame.box.height * scale)), scale


def candidates(frame: Frame, scale: float) -> Components:
    colours = palette(frame.bgr)
    return components(binary_levels(quantised(frame.bgr, colours), len(colours)), frame.luma, scale)


def group_links(characters: Characters) -> Pairs:
    """The rules that the paper takes from Ren and Huang, designed anew: level, close, alike in height and stroke."""
    pairs = level(characters, neighbours(characters))
    close = pairs.gaps(characters.boxes) < WIDEST_GAP * pairs.larger(characters.heights)
    return pairs.where(close & (pairs.ratios(characters.strokes) < STROKE_RATIO))


def cut(found: Components, font: Dictionary, background: Dictionary) -> Cut:
    font_errors, background_errors = font.errors(found.samples), background.errors(found.samples)
    rates = error_rates(font_errors, background_errors, found.samples.sum(1, np.intp))
    characters = found.characters._replace(evidence=np.log((background_errors + 3) / (font_errors + 3)))
    return Cut(characters, labelled_text(characters, rates, group_links(characters)))


class CcswtDetector:
    """Finds level lines of one colour. `weights` is a folder written by models/ccswt/train.py."""

    def __init__(self, weights: Path = WEIGHTS) -> None:
        self.font, self.background = Dictionary.load(weights / FONT_FILE), Dictionary.load(weights / BACKGROUND_FILE)
        self.line = Svm.load(weights / LINE_FILE)

    def detect(self, frame: Frame) -> list[Detection]:
        working, scale = working_size(frame)
        warn_if_shrunk("ccswt", scale)
        lines = cut(candidates(working, scale), self.font, self.background).lines
        return merged(lines, self.line.decide(regularity(lines)), scale, frame.box)

    def explain(self, frame: Frame) -> dict[str, Image]:
        working, scale = working_size(frame)
        colours, found = palette(working.bgr), candidates(working, scale)
        labelled = cut(found, self.font, self.background)
        widths, sides = np.zeros(working.luma.shape, np.int16), drawing.faded(working.luma)
        # The levels overlap, so text is drawn last, and of that the likeliest.
        for index in np.lexsort([labelled.characters.evidence, labelled.is_text]):
            place, mask = Box(*found.characters.boxes[index]).slices, found.masks[index]
            inside = mask[1:-1, 1:-1] > 0
            widths[place][inside] = width_image(mask)[1:-1, 1:-1][inside]
            sides[place][inside] = drawing.GREEN if labelled.is_text[index] else drawing.RED
        return {
            "colours": colours.round().astype(np.uint8)[quantised(working.bgr, colours)],
            "stroke-widths": drawing.heat(np.sqrt(widths)),
            "cut": sides,
            "lines": drawing.with_detections(working.luma, [line.scaled(scale) for line in self.detect(frame)]),
        }
