"""Turns the picture so that a board's writing is level and reads from the left."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import product

import cv2
import numpy as np

from streamtext.detection import Detection, create_detector
from streamtext.frame import Frame
from streamtext.geometry import Box, Image, Quad, between_centres, grey, straightened
from streamtext.jobs.scoreboard.finding.tokens import Token, likeliest, tokens_in, with_history
from streamtext.jobs.scoreboard.viewpoint import STEEPEST, Viewpoint
from streamtext.recognition.readers import BuiltinReader, WideReader

UPRIGHT = False, False
LEVEL = 3  # degrees
WITNESSES = 10  # lines that are read all four ways
MIN_FLIP_GAIN = 1.25  # times as many letters must be legible another way


class LevelledPicture:
    def __init__(self, picture: Image, lines: list[Detection], viewpoint: Viewpoint) -> None:
        self.viewpoint, self.lines, self.whole = viewpoint, lines, Box.of(picture)
        axes = np.linalg.inv(viewpoint.axes)
        corners = np.array(self.whole.quad) @ axes.T
        self._matrix = np.column_stack([axes, -corners.min(0)])
        self._size = np.ptp(corners, axis=0).round().astype(int).tolist()
        self.picture = self._levelled(picture)

    def tokens(self, earlier: Image | None = None, seconds: float = 0) -> list[Token]:
        """`earlier` is the picture of so many `seconds` before."""
        tokens = tokens_in(self.picture, *self.located())
        if earlier is None:
            return tokens
        earlier = self._levelled(earlier)
        return [with_history(token, self.picture, earlier, seconds) for token in tokens]

    def located(self) -> tuple[list[Box], list[Box]]:
        """The locator's lines and words."""
        lines = [self.moved(line.quad).box for line in self.lines]
        words = [
            self.moved(word.quad).box._replace(y0=box.y0, y1=box.y1)
            for line, box in zip(self.lines, lines, strict=True)
            for word in line.words
            if len(line.words) > 1
        ]
        return lines, words

    def moved(self, quad: Quad) -> Quad:
        return quad.transformed(self._matrix)

    def in_layout(self, box: Box) -> Box:
        """The box that `viewpoint` turns into this one."""
        x, y = cv2.invertAffineTransform(self._matrix) @ (*box.centre, 1) - box.centre
        return box.moved(float(x), float(y))

    def _levelled(self, picture: Image) -> Image:
        if self.viewpoint == Viewpoint():
            return picture
        matrix = between_centres(self._matrix.tolist())
        return cv2.warpAffine(picture, matrix, self._size, borderMode=cv2.BORDER_REPLICATE)


def views_of(picture: Image) -> Iterator[LevelledPicture]:
    """Level, and at the tilt of most writing if that differs: it may be that of a board, or of a hoarding."""
    tone = cv2.addWeighted(grey(picture), 0.5, np.maximum.reduce(cv2.split(picture)), 0.5, 0)  # red is dark in luma
    lines = create_detector("auto", still=True).detect(Frame(tone))
    lines = [line for line in lines if abs(tilt_of(line.quad)) < STEEPEST]
    if not lines:
        return
    mirrored, upside_down = flips_of(lines, tone)
    yield LevelledPicture(picture, lines, Viewpoint(0, mirrored, upside_down))
    tilts, lengths = zip(*((tilt_of(line.quad), line.quad.length / line.quad.height) for line in lines), strict=True)
    tilt = round(float(np.quantile(tilts, 0.5, weights=np.square(lengths), method="inverted_cdf")))
    if abs(tilt) >= LEVEL:
        yield LevelledPicture(picture, lines, Viewpoint(tilt, mirrored, upside_down))


def tilt_of(quad: Quad) -> float:
    x, y = np.subtract(quad.top_right, quad.top_left)
    return math.degrees(math.atan2(y, x))


def flips_of(lines: list[Detection], tone: Image) -> tuple[bool, bool]:
    """Whether it is mirrored and upside down. Letters tell best: a display's digits are digits any way up.

    The wide reader must agree to a flip, since Cyrillic upside down passes for Latin.
    """
    surest = sorted(lines, key=lambda line: -line.score)[:WITNESSES]
    strips = [straightened(tone, line.quad.padded(0.2, 0.05)) for line in surest]

    def legible(reader: BuiltinReader, flips: tuple[bool, bool]) -> float:
        along, down = Viewpoint(0, *flips).axes.diagonal().astype(int)
        spellings = [likeliest(reader.read(strip[::down, ::along].copy())) for strip in strips]
        count = sum(chance * sum(c.isalpha() + c.isalnum() for c in text) for text, chance in spellings)
        return count if any(flips) else MIN_FLIP_GAIN * count + 2

    flips = max(product((False, True), (False, True)), key=partial(legible, BuiltinReader()))
    return max((UPRIGHT, flips), key=partial(legible, WideReader())) if any(flips) else flips
