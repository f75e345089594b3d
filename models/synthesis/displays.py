"""Digits as meters and scoreboards show them: bars, rows of lamps and dot matrices, each display a new design."""

import random
from random import uniform

import cv2
import numpy as np

from models.synthesis.fonts import Glyph, matching

HEIGHT = 40
BLANK = "!"  # a digit with nothing lit, as the DSEG fonts spell it
SEGMENTS = {  # ends of each bar, in widths and heights of the digit
    "a": (0, 0, 1, 0), "b": (1, 0, 1, 0.5), "c": (1, 0.5, 1, 1), "d": (0, 1, 1, 1),
    "e": (0, 0.5, 0, 1), "f": (0, 0, 0, 0.5), "g": (0, 0.5, 1, 0.5),
}  # fmt: skip
LIT = {
    "0": ["abcdef"], "1": ["bc"], "2": ["abdeg"], "3": ["abcdg"], "4": ["bcfg"], "5": ["acdfg"],
    "6": ["acdefg", "acdefg", "cdefg"], "7": ["abc", "abc", "abcf"], "8": ["abcdefg"],
    "9": ["abcdfg", "abcdfg", "abcfg"], "-": ["g"], BLANK: [""],
}  # fmt: skip
MATRIX = {  # seven rows of five lamps, a byte a row
    "0": ["0e11111111110e", "0e11131519110e"], "1": ["040c040404040e"], "2": ["0e11010204081f", "0e11010e10101f"],
    "3": ["1f02040201110e", "0e11010601110e"], "4": ["02060a121f0202"], "5": ["1f101e0101110e"],
    "6": ["0608101e11110e", "0e11101e11110e"], "7": ["1f010204080808"], "8": ["0e11110e11110e"],
    "9": ["0e11110f01020c", "0e11110f01110e"], "-": ["0000001f000000"], BLANK: ["00000000000000"],
}  # fmt: skip
STYLES = 3 * ("font",) + 4 * ("bars",) + 2 * ("lamps",) + ("matrix",)
FINE = 3  # drawn this much larger, then averaged down


def display_glyphs(text: str, styles: tuple[str, ...] = STYLES) -> list[Glyph]:
    style = random.choice(styles)
    if style == "font":
        font = random.choice(matching("DSEG7(Classic|Modern)"))
        return [font.glyph(character) for character in text]
    height = HEIGHT * FINE
    width, stroke = height * uniform(0.35, 0.65), height * uniform(0.06, 0.18)
    gap, joint = height * uniform(0.05, 0.35), stroke * uniform(0, 0.9)
    unlit = random.choice([0, int(uniform(10, 65))])
    lamps, design = random.randint(3, 6), random.randrange(6)

    def lamp(ink: np.ndarray, x: float, y: float, level: int = 255, size: float = 0.55) -> None:
        cv2.circle(ink, (round(x + stroke), round(y + stroke)), round(stroke * size), level, -1)

    def bar(ink: np.ndarray, name: str, level: int) -> None:
        start, end = np.reshape(SEGMENTS[name], (2, 2)) * (width, height)
        if style == "lamps":
            for x, y in np.linspace(start, end, lamps + 2)[slice(None) if design % 2 else slice(1, -1)]:
                lamp(ink, x, y, level, 0.42)
            return
        along = (end - start) / np.linalg.norm(end - start)
        start, end = start + along * joint / 2, end - along * joint / 2
        side, tip = along[::-1] * stroke / 2, along * stroke / 2 * (design % 3 > 0)
        outline = [start, start + tip + side, end - tip + side, end, end - tip - side, start + tip - side]
        cv2.fillConvexPoly(ink, np.round(np.array(outline) + stroke).astype(np.int32), level)

    def glyph(character: str) -> Glyph:
        ink = np.zeros((round(height + 2 * stroke), round(2 * stroke + width * (character in LIT))), np.uint8)
        advance = width + stroke + gap
        if character not in LIT:
            for y in (1,) if character == "." else (0.3, 0.7):
                lamp(ink, 0, y * height)
            advance = stroke + gap / 2
        elif style == "matrix":
            rows = bytes.fromhex(MATRIX[character][design % len(MATRIX[character])])
            for row, column in np.ndindex(7, 5):
                lamp(ink, column * width / 4, row * height / 6, 255 if rows[row] >> (4 - column) & 1 else unlit, 0.45)
        else:
            lit = LIT[character][design % len(LIT[character])]
            for name in sorted(SEGMENTS, key=lambda name: name in lit):
                bar(ink, name, 255 if name in lit else unlit)
        ink = cv2.resize(ink, None, fx=1 / FINE, fy=1 / FINE, interpolation=cv2.INTER_AREA)
        return Glyph(ink, 0 if character in LIT else -round(gap / FINE / 4), -HEIGHT, advance / FINE)

    drawn = {character: glyph(character) for character in set(text)}
    return [drawn[character] for character in text]
