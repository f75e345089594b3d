"""One line of drawn text: its ink, what it says, and where its words lie."""

import random
import re
import string
from itertools import groupby
from random import uniform
from typing import NamedTuple

import cv2
import numpy as np

from models.synthesis import corpus, fonts, languages
from models.synthesis.camera import chance
from models.synthesis.displays import BLANK, display_glyphs
from models.synthesis.fonts import SIZE, Glyph
from models.synthesis.scripts import ALPHABET, HALF_SPACE, LATIN, OTHER_SCRIPT, TATWEEL, UNREAD
from streamtext.geometry import Image

KNOWN = set(ALPHABET + TATWEEL)
FROM_A_SECOND_FONT = set(string.printable + "♪♫«»—" + HALF_SPACE)
SECOND_FONTS = r"^(DejaVuSans(-Bold)?|NotoSans-(Regular|Bold))\."
LEFT_TO_RIGHT = re.compile(r"[A-Za-z\d]+")
RUN = re.compile(rf"{LEFT_TO_RIGHT.pattern}|[ -~«»،؛؟]|[^ -~«»،؛؟\d]+")
MIRRORED = str.maketrans("()«»", ")(»«")
TURNED_IN_COLUMNS = "ー「」『』《》（）…～—-"


class Lettering(NamedTuple):
    ink: Image  # cropped to the strokes; 255 is full cover
    text: str
    words: list[tuple[int, int]]  # first and last column of each


def typeset(glyphs: list[Glyph], text: str | list[str], spacing: float = 0, space: float = 1) -> Lettering:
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
    return Lettering(ink[top : top + height, left : left + width], "".join(text), words)


def latin(count: int, font: fonts.Font | None = None) -> Lettering:
    return written(corpus.latin_text(count), font or fonts.latin_font())


def written(text: str, font: fonts.Font) -> Lettering:
    text = text.upper() if font.capitals_only else text
    text = " ".join("".join(c for c in text if c in font.characters and c in LATIN).split()) or "A"
    curly = {"'": "’", "-": "–"} if chance(0.3) and {"’", "–"} <= font.characters else {}
    spacing = letter_spacing()
    if chance(0.12) and spacing < 1:  # whole words, with their kerning and ligatures
        runs = re.split("( )", text)
        return typeset([font.glyph(run) for run in runs], runs, 0, uniform(0.7, 1.35))
    return typeset([font.glyph(curly.get(c, c)) for c in text], text, spacing, uniform(0.6, 1.4))


def other_script(count: int, everyday: float = 0.45) -> Lettering:
    """About `count` words in any language that is not written in Latin letters, labelled from left to right."""
    language = languages.any_language()
    text, font = text_and_font(language, count, everyday)
    if language in (*languages.RIGHT_TO_LEFT, "hi", "th"):
        return shaped(text, font, right_to_left=language in languages.RIGHT_TO_LEFT)
    wide_space = language in ("zh", "zh-hant", "ja") and chance(0.4)
    glyphs = [glyph_of(character, font) for character in text]
    return typeset(glyphs, text, letter_spacing(), uniform(1.2, 4.5) if wide_space else uniform(0.85, 1.4))


def column(count: int) -> Lettering:
    """Chinese, Japanese or Korean that runs downwards, given lying on its left side."""
    text, font = text_and_font(languages.any_language(languages.SQUARE), count, 0.45)
    glyphs = []
    for character in text:
        glyph = glyph_of(character, font)
        ink = glyph.ink if character in TURNED_IN_COLUMNS else np.rot90(glyph.ink)
        left, top = (2, -SIZE // 2) if character in "、。，" else ((SIZE - ink.shape[1]) // 2, -len(ink) // 2)
        glyphs.append(Glyph(ink, left, top, SIZE))
    return typeset(glyphs, text, letter_spacing(), uniform(0.5, 1))


def text_and_font(language: str, count: int, everyday: float) -> tuple[str, fonts.Font]:
    text = languages.text_in(language, count)
    font = fonts.script_font(language, text, everyday)
    text = text.upper() if font.capitals_only else text
    drawable = (c for c in text if c in KNOWN and (c in font.characters or c in FROM_A_SECOND_FONT))
    return " ".join("".join(drawable).split()) or "1", font


def glyph_of(text: str, font: fonts.Font) -> Glyph:
    """As renderers do, from a second font if this one lacks it."""
    if text[0] not in font.characters:
        able = [other for other in fonts.matching(SECOND_FONTS) if text[0] in other.characters]
        font = random.choice(able).at_size(font.size)
    glyph = font.glyph(text)
    if text != " " and not glyph.ink.any():
        raise ValueError(f"{font.path.name} draws nothing for {text}")
    return glyph


def shaped(text: str, font: fonts.Font, *, right_to_left: bool) -> Lettering:
    """Word by word, for scripts whose letters join or stack."""
    runs = RUN.findall(text)
    if right_to_left:
        runs = [run.translate(MIRRORED) for run in reversed(runs)]
    labels = [run[::-1] if right_to_left and not LEFT_TO_RIGHT.match(run) else run for run in runs]
    labels = [label.replace(TATWEEL, "") for label in labels]
    return typeset([glyph_of(run, font) for run in runs], labels, 0, uniform(0.8, 1.5))


def letter_spacing() -> float:
    return SIZE * random.choices([uniform(-0.025, 0.035), uniform(-0.06, 0.11), uniform(0.1, 0.45)], [14, 5, 1])[0]


def unread_script(count: int) -> Lettering:
    name, letters = random.choice(list(UNREAD.items()))
    font = random.choice(fonts.matching(f"NotoSans{name}"))
    words = ("".join(random.choices(letters, k=random.randint(3, 7))) for _ in range(count))
    runs = re.split("( )", " ".join(words))
    return typeset([font.glyph(run) for run in runs], runs)._replace(text=OTHER_SCRIPT)


def display() -> Lettering:
    text = corpus.display_text()
    blanks = BLANK * random.choice([0, 0, 1, 2] if len(text) < 5 else [0])
    cells = f"-{blanks[:1]}{text[1:]}" if text.startswith("-") and chance(0.5) else blanks + text
    return typeset(display_glyphs(cells), cells, uniform(0, 4))._replace(text=text)


def meter() -> Lettering:
    """A utility meter's reading. Many show the tenths as a smaller digit, with or without a point before it."""
    digits = random.randint(3, 7)
    text = f"{random.randrange(10 ** random.randint(3, digits)):0{digits}}"
    text += random.choices(["", f".{random.randrange(10)}", f".{random.randrange(100):02}"], [9, 10, 1])[0]
    glyphs = display_glyphs(text, styles=("font", "bars", "bars"))
    if "." in text and chance(0.4):
        point, scale = text.index("."), uniform(0.45, 0.75)
        glyphs[point + 1 :] = [
            Glyph(cv2.resize(g.ink, None, None, scale, scale), round(g.left * scale), round(g.top * scale), g.advance)
            for g in glyphs[point + 1 :]
        ]
        if chance(0.6):
            glyphs[point] = glyphs[point]._replace(ink=np.zeros((1, 1), np.uint8))
    return typeset(glyphs, text, uniform(-1, 4))


def unit() -> Lettering:
    """The small print beside a meter's digits."""
    font, text = fonts.latin_font(), random.choice(["kWh", "kW h", "kW", "CUM", "kVA", "m3", "V", "Hz", "T1 T2", "MAX"])
    return typeset([font.glyph(character) for character in text], text)
