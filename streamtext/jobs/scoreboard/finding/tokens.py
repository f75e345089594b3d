"""Reads the candidates for numbers and words, and notes how each looks and behaves. They may overlap."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.geometry import Box, Image, grey
from streamtext.jobs.scoreboard.finding.glyphs import Run, runs_near
from streamtext.jobs.scoreboard.finding.models import Features, named, odds_of
from streamtext.jobs.scoreboard.ink import HEIGHT, MARGIN, Ink, above, cut, strip_width
from streamtext.jobs.scoreboard.reading import NUMERALS, widened
from streamtext.jobs.scoreboard.rules import CLOCK, digits_of, seconds_of
from streamtext.recognition.displays import DisplayReader, shows_display
from streamtext.recognition.lattice import OTHER_SCRIPT, Lattice
from streamtext.recognition.readers import BuiltinReader

SAME_PLACE = 0.2  # in heights
MOST_READ = 180
WORTH_READING, CLEAR = 0.003, 0.8  # odds, and a probability
UNKNOWN = math.nan


class Spelling(NamedTuple):
    text: str
    probability: float


NOTHING = Spelling("", 0)


class Shape(NamedTuple):
    """How a token was found, and how cleanly it stands. Gaps are in its heights, and unevenness in its contrast."""

    planes: float = 0
    """In how many colour planes and sizes it turned up."""
    is_detected: float = 0
    overlap_with_line: float = 0
    height_in_line: float = 0
    is_light: float = 0
    glyphs: float = 0
    gap_left: float = 0
    gap_right: float = 0
    gap_inside: float = 0
    aspect: float = 0
    pixels_high: float = 0
    clutter: float = 0
    contrast: float = 0
    stroke_unevenness: float = 0
    background_unevenness: float = 0
    stroke_share: float = 0


class Legibility(NamedTuple):
    """Whether its readings agree, and their probabilities: from its strokes, from the picture, and as a display."""

    words_agree: float = 0
    numbers_agree: float = 0
    display_agrees: float = 0
    word_from_strokes: float = 0
    number_from_strokes: float = 0
    word_from_picture: float = 0
    number_from_picture: float = 0
    number_as_display: float = 0


class Token(NamedTuple):
    box: Box
    colours: tuple[float, ...]
    """Blue, green and red of its strokes, then of its ground."""
    shape: Shape = Shape()
    legibility: Legibility = Legibility()
    word: Spelling = NOTHING
    number: Spelling = NOTHING
    """What it says if it is a number."""
    moved: float = UNKNOWN
    """How unlike its place was in an earlier picture, from 0 to 1."""
    ticked: float = UNKNOWN
    """By how many seconds it has gone up since then, for each second that has passed."""


def tokens_in(picture: Image, lines: list[Box], words: list[Box]) -> list[Token]:
    """`picture` is BGR, with level writing. `lines` and `words` are where the locator saw some."""
    found = list(unread_tokens(picture, lines, words))
    if not found:
        return []
    odds = odds_of("sieve", shapes_of([token for token, _ in found]))
    likely = [found[index] for index in np.argsort(-odds)[:MOST_READ] if odds[index] > WORTH_READING]
    reader, tokens = BuiltinReader(), []
    for unread, strokes in likely:
        tokens.append(token := read(unread, strokes, picture, reader))
        tokens += [read(*half, picture, reader) for half in halves(token, unread, strokes)]
    return [token for token in tokens if token.word.text or token.number.text]


def shapes_of(tokens: list[Token]) -> Features:
    return named("shape", Shape._fields, [token.shape for token in tokens])


def halves(token: Token, unread: Token, strokes: Image) -> Iterator[tuple[Token, Image]]:
    """The two numbers of 2-1, whose dash may touch them both. The dash is where only the middle rows have ink."""
    if not (match := re.fullmatch(r"(\d{1,3})-\d{1,3}", token.number.text)):
        return
    (height, width), inked = strokes.shape, strokes > strokes.max() / 2
    digits = np.flatnonzero(inked[: height // 3].any(0) | inked[-(height // 4) :].any(0))
    middle = width * (len(match[1]) + 0.5) / len(match[0])
    left, right = digits[digits < middle], digits[digits > middle]
    for start, end in ((0, left[-1] + 2), (right[0] - 1, width)) if len(left) and len(right) else ():
        yield unread._replace(box=token.box.quad.part(start / width, end / width).box), strokes[:, start:end]


def unread_tokens(picture: Image, lines: list[Box], words: list[Box]) -> Iterator[tuple[Token, Image]]:
    """Each with its strokes. Runs in one place are one token, and their number speaks for it."""
    located = [run for box in dict.fromkeys([*words, *lines]) if (run := located_run(picture, box))]
    runs = [*sorted(runs_near(lines, picture), key=lambda run: (-len(run.strokes), run.clutter)), *located]
    boxes = np.array([run.box for run in runs], np.float32)
    lights, free = np.array([run.light for run in runs]), np.ones(len(runs), bool)
    line_boxes, edges = np.array(lines, np.float32), np.ascontiguousarray(boxes.T)
    for index, run in enumerate(runs):
        if free[index]:
            box = run.box
            same = (
                free & (lights == run.light) & (np.abs(edges - boxes[index, :, None]).max(0) < SAME_PLACE * box.height)
            )
            free &= ~same
            colours, evenness = colours_of(box, picture)
            line = lines[int(likeness(box, line_boxes).argmax())]
            found = same.sum(), same[len(runs) - len(located) :].any(), box.overlap(line), box.height / line.height
            shape = run.light, run.glyphs, *run.gaps, box.width / box.height, min(box.height, 20)
            yield Token(box, colours, Shape(*map(float, (*found, *shape, run.clutter, *evenness)))), run.strokes


def likeness(box: Box, boxes: NDArray[np.float32]) -> NDArray[np.float32]:
    """Intersection over union."""
    shared = (np.minimum(boxes[:, 2:], box[2:]) - np.maximum(boxes[:, :2], box[:2])).clip(0).prod(1)
    return shared / (box.area + (boxes[:, 2:] - boxes[:, :2]).prod(1) - shared)


def located_run(picture: Image, box: Box) -> Run | None:
    """With its box drawn in to its strokes, as those of glyphs are."""
    ink = Ink(cut(picture, box.quad, strip_width(box)))
    tight = ink.box.moved(-MARGIN, -MARGIN).scaled(box.height / HEIGHT).moved(*box[:2]).clipped(Box.of(picture))
    if tight.height < box.height / 3 or not tight.area:
        return None
    return Run(tight, 255 * ink.mask[ink.box.slices], ink.light, 0, (UNKNOWN, UNKNOWN, UNKNOWN), 0)


def read(token: Token, strokes: Image, picture: Image, reader: BuiltinReader) -> Token:
    """From its strokes alone and from the picture, and as a display unless it is clearly a word."""
    contrast, ends, sides = strokes.max() / 255, round(0.35 * len(strokes)), round(0.12 * len(strokes))
    clean = cv2.copyMakeBorder(above(strokes, 0.15 * contrast, 0.9 * contrast), sides, sides, ends, ends, 0)
    strip = strip_of(token.box, picture)
    first, second = spellings(reader.read(widened(clean))), spellings(reader.read(strip))
    word, number = (max(both, key=lambda spelling: spelling.probability) for both in zip(first, second, strict=True))
    agreed = [one.text == other.text for one, other in zip(first, second, strict=True)]
    shown = NOTHING
    if number.text or word.probability < CLEAR or OTHER_SCRIPT in word.text:
        shown = likeliest(lattice.unspaced) if shows_display(lattice := DisplayReader().read(strip)) else NOTHING
    agreed.append(bool(shown.text) and digits_of(shown.text) == digits_of(number.text))
    legibility = Legibility(*agreed, *(spelling.probability for spelling in (*first, *second, shown)))
    return token._replace(
        word=word, number=max(number, shown, key=lambda each: each.probability), legibility=legibility
    )


def strip_of(box: Box, picture: Image) -> Image:
    side = round(0.2 * box.height)
    part = picture[box.grown(0.15 * box.height, 0.15 * box.height).slices]
    return cv2.copyMakeBorder(part, 0, 0, side, side, cv2.BORDER_REPLICATE)


def spellings(lattice: Lattice) -> tuple[Spelling, Spelling]:
    """As any text, and as a number."""
    word = likeliest(lattice)
    if not re.search(r"[\d|]|^[OoIlSZB]+$", word.text):
        return word, NOTHING
    number = likeliest(NUMERALS.restrict(lattice).unspaced)
    return word, number if re.search(r"\d", number.text) else NOTHING


def likeliest(lattice: Lattice) -> Spelling:
    text = lattice.best()
    return Spelling(text, math.exp(lattice.log_likelihood(text)) if text else 0)


def colours_of(box: Box, picture: Image) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """Of the strokes and of the ground; then their contrast, and how uneven each of them is beside that."""
    inside = picture[box.slices]
    pixels = np.ascontiguousarray(inside[:: 1 + len(inside) // 32, :: 1 + len(inside) // 32])
    rim = picture[box.grown(0, 0.15 * box.height).slices][[0, -1]]
    ground = np.sort(rim.reshape(-1, 3), axis=0)[rim.shape[1]].tolist()
    blue, green, red = cv2.split(cv2.absdiff(pixels, (*ground, 0)))
    distances = cv2.max(cv2.max(blue, green), red)
    farthest = int(distances.max())
    strokes = (distances >= 0.7 * farthest).view(np.uint8)
    ink, spread = (each.ravel().tolist() for each in cv2.meanStdDev(pixels, mask=strokes))
    unevenness = max(spread), sum(cv2.mean(cv2.absdiff(rim, (*ground, 0)))) / 3
    share = cv2.countNonZero(strokes) / strokes.size
    return (*ink, *ground), (farthest + 1, *(each / (farthest + 1) for each in unevenness), share)


def with_history(token: Token, picture: Image, earlier: Image, seconds: float) -> Token:
    """`earlier` is the same view, so many `seconds` before."""
    now, then = (grey(view[token.box.grown(1, 1).slices]) for view in (picture, earlier))
    token = token._replace(moved=(1 - float(cv2.matchTemplate(now, then, cv2.TM_CCOEFF_NORMED)[0, 0])) / 2)
    if token.number.probability < 0.5 or not CLOCK.fullmatch(token.number.text):
        return token
    if token.moved < 0.005:
        return token._replace(ticked=0)
    before = spellings(BuiltinReader().read(strip_of(token.box, earlier)))[1]
    if before.probability < 0.5 or not CLOCK.fullmatch(before.text):
        return token
    return token._replace(ticked=(seconds_of(token.number.text) - seconds_of(before.text)) / seconds)
