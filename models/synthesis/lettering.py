"""One line of drawn text: its ink, what it says, and where its words lie."""

import random
from itertools import groupby
from random import uniform
from typing import NamedTuple

import cv2
import numpy as np

from models.synthesis import corpus, fonts
from models.synthesis.displays import BLANK, display_glyphs
from models.synthesis.fonts import SIZE, Glyph
from streamtext.geometry import Image
from streamtext.recognition.lattice import OTHER_SCRIPT


class Lettering(NamedTuple):
    ink: Image  # cropped to the strokes; 255 is full cover
    text: str
    words: list[tuple[int, int]]  # first and last column of each


def typeset(glyphs: list[Glyph], text: str, spacing: float = 0, space: float = 1) -> Lettering:
    """Set `glyphs`, one for each character of `text`, `spacing` pixels apart, with spaces `space` times as wide."""
    lefts, pen = [], 0.0
    for glyph, character in zip(glyphs, text, strict=True):
        lefts.append(round(pen + glyph.left))
        pen += glyph.advance * space + 1.6 * max(spacing, 0) if character == " " else glyph.advance + spacing
    placed = [(x - min(lefts), glyph) for x, glyph in zip(lefts, glyphs, strict=True)]
    top = min(glyph.top for glyph in glyphs)
    shape = max(g.top + len(g.ink) for g in glyphs) - top, max(x + g.ink.shape[1] for x, g in placed)
    ink = np.zeros(shape, np.uint8)
    for x, glyph in placed:
        cell = ink[glyph.top - top :, x:][: glyph.ink.shape[0], : glyph.ink.shape[1]]
        np.maximum(cell, glyph.ink, out=cell)
    left, top, width, height = cv2.boundingRect(ink) if ink.any() else (0, 0, 1, 1)
    runs = [list(run) for blank, run in groupby(zip(placed, text, strict=True), lambda p: p[1] == " ") if not blank]
    words = [(max(run[0][0][0] - left, 0), run[-1][0][0] + run[-1][0][1].ink.shape[1] - left) for run in runs]
    return Lettering(ink[top : top + height, left : left + width], text, words)


def latin(count: int, font: fonts.Font | None = None) -> Lettering:
    return written(corpus.latin_text(count), font or fonts.latin_font())


def written(text: str, font: fonts.Font) -> Lettering:
    text = text.upper() if font.capitals_only else text
    text = " ".join("".join(c for c in text if c in font.characters and c in corpus.ALPHABET).split()) or "A"
    curly = {"'": "’", "-": "–"} if random.random() < 0.3 and {"’", "–"} <= font.characters else {}
    spacing = SIZE * random.choices([uniform(-0.02, 0.03), uniform(-0.06, 0.1), uniform(0.1, 0.45)], [14, 5, 1])[0]
    return typeset([font.glyph(curly.get(c, c)) for c in text], text, spacing, uniform(0.7, 1.35))


def other_script(count: int) -> Lettering:
    """Labelled as one mark for the whole run; a quarter have Latin text beside it."""
    language, text = corpus.other_text(count + 1)
    font = fonts.script_font(language)
    runs = [("".join(c for c in text if c in font.characters), OTHER_SCRIPT)]
    if not runs[0][0].strip():
        return other_script(count)
    if language in ("zh", "ja", "ko") and random.random() < 0.25:
        beside = [(c, c) for c in corpus.label(1) if c.isascii() and c.isalnum()]
        runs = runs + beside if random.random() < 0.5 else beside + runs
    return typeset([font.glyph(drawn) for drawn, _ in runs], "".join(label for _, label in runs))


def display() -> Lettering:
    text = corpus.display_text()
    cells = BLANK * random.choice([0, 0, 1, 2] if len(text) < 5 else [0]) + text
    return typeset(display_glyphs(cells), cells, uniform(0, 4))._replace(text=text)


def meter() -> Lettering:
    """A utility meter's reading. Many show the tenths as a smaller digit, with or without a point before it."""
    digits = random.randint(3, 7)
    text = f"{random.randrange(10 ** random.randint(3, digits)):0{digits}}"
    text += random.choices(["", f".{random.randrange(10)}", f".{random.randrange(100):02}"], [9, 10, 1])[0]
    glyphs = display_glyphs(text, styles=("font", "bars", "bars"))
    if "." in text and random.random() < 0.4:
        point, scale = text.index("."), uniform(0.45, 0.75)
        glyphs[point + 1 :] = [
            Glyph(cv2.resize(g.ink, None, None, scale, scale), round(g.left * scale), round(g.top * scale), g.advance)
            for g in glyphs[point + 1 :]
        ]
        if random.random() < 0.6:
            glyphs[point] = glyphs[point]._replace(ink=np.zeros((1, 1), np.uint8))
    return typeset(glyphs, text, uniform(-1, 4))


def unit() -> Lettering:
    """The small print beside a meter's digits."""
    font, text = fonts.latin_font(), random.choice(["kWh", "kW h", "kW", "CUM", "kVA", "m3", "V", "Hz", "T1 T2", "MAX"])
    return typeset([font.glyph(character) for character in text], text)
