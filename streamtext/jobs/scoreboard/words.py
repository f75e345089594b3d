"""Finds the numbers and labels on a board.

The locator looks for lines of text. It passes over a lone digit and runs a score bug's panels together, so it is only
asked for the labels, and for where digits are and how tall. Blobs of strokes of that height then give the numbers.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from streamtext.frame import Frame
from streamtext.geometry import Box, resized
from streamtext.jobs.scoreboard.ink import LIT, WIDEST_STROKE, Ink, cut, opened, strip_width
from streamtext.jobs.scoreboard.reading import NUMERALS, widened
from streamtext.pipeline.stills import PictureReader
from streamtext.recognition.readers import BuiltinReader
from streamtext.settings import Settings

TALL = 32  # a number's height in the search for blobs
REACH = 12, 4  # in heights: how far from a known number others are sought, sideways and up or down
JOINED = np.ones((TALL // 5, 2 * TALL // 3), np.uint8)  # gaps this small are inside a number
MOST_SEARCHES = 4
LEAST_CONFIDENCE = 0.3  # of a located line
LEAST_PROBABILITY = 0.5  # of a blob's digits


class Token(NamedTuple):
    text: str
    box: Box


def words_in(frame: Frame, settings: Settings) -> list[Token]:
    """Tallest first."""
    reader = PictureReader(Settings(reader="builtin", detector=settings.detector, region=settings.region))
    views = frame, Frame(frame.bgr.max(2))  # red lamps are dark in luma
    lines = sorted((line for view in views for line in reader.read(view)), key=lambda line: -line.confidence)
    sure = [word for line in lines if line.confidence > LEAST_CONFIDENCE for word in line.words]
    located = apart([Token(word.text, word.box) for word in sure if word.text])
    known = [word for word in located if re.fullmatch(r"[\d:.]*\d", word.text)]
    region = Box(*settings.region).clipped(frame.box) if settings.region else frame.box
    numbers = [number for word in known[:MOST_SEARCHES] for number in numbers_near(word.box, frame, region)]
    return sorted(apart([*numbers, *located]), key=lambda word: -word.box.height)


def apart(words: list[Token]) -> list[Token]:
    """Without those that lie on an earlier one."""
    kept: list[Token] = []
    for word in words:
        if all(word.box.overlap(other.box) < 0.3 for other in kept):
            kept.append(word)
    return kept


def numbers_near(known: Box, frame: Frame, region: Box) -> Iterator[Token]:
    contrast, scale = ink_in(known, frame).contrast, TALL / known.height
    area = known.grown(*(reach * known.height for reach in REACH)).clipped(region).snapped()
    picture = resized(frame.bgr[area.slices], area.width * scale, area.height * scale)
    for shade in (picture, 255 - picture):
        strokes = cv2.subtract(shade, opened(shade, WIDEST_STROKE // 2)).max(2) > LIT * contrast
        for blob in blobs(strokes.view(np.uint8)):
            box = blob.scaled(1 / scale).moved(area.x0, area.y0)
            ink = ink_in(box, frame)
            if ink.box.area and ink.light == (shade is picture) and (text := number_in(ink)):
                yield Token(text, box)


def blobs(strokes: np.ndarray) -> Iterator[Box]:
    """Groups of strokes of about a number's size. Long lines, such as frames, are taken out first."""
    for line in (np.ones((1, 2 * TALL + 1), np.uint8), np.ones((2 * TALL + 1, 1), np.uint8)):
        strokes = cv2.subtract(strokes, cv2.dilate(cv2.morphologyEx(strokes, cv2.MORPH_OPEN, line), None))
    joined = cv2.morphologyEx(strokes, cv2.MORPH_CLOSE, JOINED)
    for x, y, width, height, _ in cv2.connectedComponentsWithStats(joined)[2][1:].tolist():
        if 0.5 * TALL < height < 1.7 * TALL and width < 5 * height:
            yield Box(x, y, x + width, y + height)


def ink_in(box: Box, frame: Frame) -> Ink:
    box = box.grown(0.3 * box.height, 0.15 * box.height)
    return Ink(cut(frame.bgr, box.quad, strip_width(box)))


def number_in(ink: Ink) -> str | None:
    """Any upright streak reads as a 1, so a lone one is left to the locator."""
    lattice = NUMERALS.restrict(BuiltinReader().read(widened(ink.clean)))
    text = lattice.best()
    is_likely = lattice.log_likelihood(text) > np.log(LEAST_PROBABILITY)
    return text.replace(" ", "") if is_likely and re.fullmatch(r"\d[\d:. ]*", text) and text != "1" else None
