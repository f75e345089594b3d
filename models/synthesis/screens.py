"""Lines as screens and printers set them: hinted at their own size, with superscripts and underlines."""

import random
from random import uniform

import cv2
import numpy as np

from models.synthesis import effects, fonts
from models.synthesis.camera import chance
from models.synthesis.cropping import framed
from models.synthesis.fonts import Font, Glyph
from models.synthesis.lettering import Lettering, glyph_of, typeset
from models.synthesis.scripts import SUPERSCRIPTS
from streamtext.geometry import Box, Image

SIZES = 13, 15, 17, 20, 24, fonts.SIZE  # pixels
LOWERED = dict(zip(SUPERSCRIPTS, "0123456789+-", strict=True))


def typed(text: str, font: Font, *, underline: bool = False) -> Lettering:
    """Every character of `text`, from a second font where this one lacks it. Its longest word may be underlined."""
    text = text.upper() if font.capitals_only else text
    # A page makes a superscript from a small digit, and a text file has a character for it.
    small = font.at_size(round(font.size * random.choice([0.65, 0.8]))) if set(text) & LOWERED.keys() else font
    has_own, rise = chance(0.6), round(font.size * uniform(0.3, 0.42))

    def glyph(character: str) -> Glyph:
        if character not in LOWERED or (has_own and character in font.characters):
            return glyph_of(character, font)
        plain = small.glyph(LOWERED[character])
        return plain._replace(top=plain.top - rise)

    glyphs = list(map(glyph, text))
    if underline:
        longest = max(text.split(), key=len) if chance(0.7) else text
        span = slice(text.index(longest), text.index(longest) + len(longest))
        glyphs[span] = effects.underlined(glyphs[span], font)
    return typeset(glyphs, text, font.size * uniform(-0.015, 0.025), uniform(0.9, 1.15))


def cut_out(line: Lettering, size: int) -> Image:
    """The ink of a crop of `line`, whose font has `size`: with room at the ends, and at times a table's rule."""
    margin = 2 * size
    sheet = np.pad(line.ink, margin)
    box = Box.of(line.ink).moved(margin, margin)
    box = box.grown(0, max(size * uniform(0.55, 0.8) - box.height, 0) / 2)
    if chance(0.08):
        rule = box.grown(size * uniform(0.4, 1.5), size * uniform(0.25, 0.6))
        cv2.rectangle(sheet, (int(rule.x0), int(rule.y0)), (int(rule.x1), int(rule.y1)), random.randint(80, 255))
    left, right = (box.height * uniform(0, 0.7) * chance(0.6) for _ in "lr")
    box = Box(box.x0 - left, box.y0, box.x1 + right, box.y1)
    return framed(sheet, box, cv2.BORDER_CONSTANT, wobble=0.02, loose=0.75)
