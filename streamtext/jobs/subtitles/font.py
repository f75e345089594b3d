"""The film's font: how its letters look where they were read beyond doubt, to hold against those that were not."""

from collections import defaultdict
from statistics import fmean
from typing import NamedTuple

import cv2
import numpy as np

from streamtext.geometry import Box, Image, grey, resized, straightened
from streamtext.recognition.scripts import runs_leftwards
from streamtext.recognition.view import View
from streamtext.recognition.words import letter_places

TALLEST = 40  # pixels; a taller line is halved
NARROWEST, WIDEST, PLAY = 0.2, 0.5, 0.25  # line heights: half a glyph's width, and how far it may lie from its place
KEPT, HEARD = 8, 2  # glyphs of each letter, and how many of the likest have a say
NATS = 25  # for a difference of 1 in correlation


class Lettering(NamedTuple):
    """A line in grey, halved `level` times, with its height and the middle of each letter in those pixels."""

    pixels: Image
    level: int
    height: float
    letters: str
    places: list[float]

    @classmethod
    def of(cls, view: View, text: str) -> "Lettering | None":
        """None for the scripts that run leftwards, whose letters change their shape with their neighbours."""
        if runs_leftwards(text) or not view.hypothesis:
            return None
        pixels, level, letters = grey(view.crop), int(view.quad.height / TALLEST).bit_length(), text.replace(" ", "")
        places = letter_places(view, letters) + (pixels.shape[1] - view.quad.length) / 2
        for _ in range(level):
            pixels = cv2.pyrDown(pixels)
        return cls(pixels, level, view.quad.height / 2**level, letters, (places / 2**level).tolist())

    def half_width(self, at: int) -> float:
        """Of a letter: halfway to its nearer neighbour."""
        nearest = np.diff(self.places[max(at - 1, 0) : at + 2]).min(initial=2 * WIDEST * self.height)
        return max(float(nearest) / 2, NARROWEST * self.height)

    def around(self, at: int, reach: float, margin: float) -> Image:
        """A letter at twice the size, so that a match does not hang on where the pixels happen to fall."""
        middle, height = self.places[at], len(self.pixels)
        box = Box(middle - reach, -margin, middle + reach, height + margin).snapped()
        return resized(straightened(self.pixels, box.quad), 2 * box.width, 2 * box.height)


class Font:
    def __init__(self) -> None:
        self._glyphs = defaultdict[tuple[str, int], list[tuple[Lettering, int]]](list)

    def learn(self, line: Lettering) -> bool:
        """Whether it still lacked glyphs of any of the letters."""
        lacked = False
        for at, letter in enumerate(line.letters):
            if len(glyphs := self._glyphs[letter, line.level]) < KEPT:
                glyphs.append((line, at))
                lacked = True
        return lacked

    def log_ratio(self, line: Lettering, at: int, rival: str) -> float:
        """How much more the letter `at` some place looks like the film's `rival` than like what it was read as."""
        own, other = (self._likeness(line, at, letter) for letter in (line.letters[at], rival))
        return 0 if own is None or other is None else NATS * (other - own)

    def _likeness(self, line: Lettering, at: int, letter: str) -> float | None:
        scores, play = [], PLAY * line.height
        for source, index in self._glyphs.get((letter, line.level), ()):
            if source is not line and abs(len(source.pixels) - len(line.pixels)) < play:
                half = source.half_width(index)
                glyph, window = source.around(index, half, -1), line.around(at, half + play + 1, play)
                scores.append(float(cv2.matchTemplate(window, glyph, cv2.TM_CCOEFF_NORMED).max()))
        return fmean(sorted(scores)[-HEARD:]) if scores else None
