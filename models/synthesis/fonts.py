"""The gathered fonts, as cached glyph pictures: pasting those is ten times faster than laying out text."""

import random
import re
from collections import defaultdict
from copy import copy
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image as Pillow
from PIL import ImageFont

from models.packed import DATA
from models.synthesis.camera import chance
from models.synthesis.languages import LANGUAGES
from models.synthesis.scripts import HALF_SPACE
from streamtext.geometry import Image

SIZE = 40
NOT_FOR_LATIN = re.compile(r"DSEG|Noto(?!(Sans|Serif)(Display|Mono|CJK)?-)")
# Most text in the world is set in a few plain faces and their look-alikes.
EVERYDAY = re.compile(
    r"Liberation|Arimo|Nimbus|heros|DejaVu|Roboto|OpenSans|Carlito|NotoSans-|Lato|Free[S]|adventor"
    r"|Montserrat_|Poppins|Inter-"
)
MONOSPACED = r"Mono(?!t)|Code|Hack|Cousine|Courier|Inconsolata|Anonymous|agave|texgyrecursor|OCR"
HANDWRITTEN = r"Script|Lobster|Pacifico|Satisfy|GreatVibes|AlexBrush|Leckerli|Caveat|Kalam|Z003|chorus"
EVERYDAY_ELSEWHERE = re.compile(
    f"SansCJK|wqy|NotoSans|NanumGothic|Naskh|Vazir|PlexSansArabic|Lohit|Sarabun|Garuda|Loma|{EVERYDAY.pattern}"
)


class Glyph(NamedTuple):
    ink: Image
    left: int
    top: int  # from the baseline, negative upwards
    advance: float


class Font:
    def __init__(self, path: Path) -> None:
        self.path, self.size = path, SIZE
        self._sizes = {SIZE: self}
        self.face = ImageFont.truetype(path, SIZE, layout_engine=ImageFont.Layout.BASIC)
        self.shaper = ImageFont.truetype(path, SIZE, layout_engine=ImageFont.Layout.RAQM)
        self.characters = frozenset(map(chr, TTFont(path, fontNumber=0, lazy=True).getBestCmap() or {}))
        self.glyphs: dict[str, Glyph] = {}
        # A face whose small letters are capitals would teach the wrong case.
        self.capitals_only = self.face.getbbox("gpq", anchor="ls")[3] <= self.face.getbbox("GPQ", anchor="ls")[3] and (
            self.face.getbbox("gpy", anchor="ls")[3] < 0.08 * SIZE
        )

    @cached_property
    def marks_zero(self) -> bool:
        """Whether its 0 has a dot or a slash, so that the pixels tell it from O."""
        zero = self.glyph("0").ink
        return bool(zero[len(zero) // 2, zero.shape[1] // 2] > 127)

    def at_size(self, size: int) -> "Font":
        """The same font, hinted for `size` pixels. It draws single characters only."""
        if size not in self._sizes:
            self._sizes[size] = other = copy(self)
            other.size, other.face, other.glyphs = size, self.face.font_variant(size=size), {}
        return self._sizes[size]

    def glyph(self, text: str) -> Glyph:
        """One character, or a whole run of a script whose letters join."""
        if text in self.glyphs:
            return self.glyphs[text]
        face = self.face if len(text) == 1 else self.shaper
        mask, (left, top) = face.getmask2(text, "L", anchor="ls")
        ink = np.asarray(Pillow.Image()._new(mask)) if min(mask.size) else np.zeros((1, 1), np.uint8)
        glyph = Glyph(ink, int(left), int(top), face.getlength(text))
        if len(text) == 1:
            self.glyphs[text] = glyph
        return glyph


@cache
def font_files() -> list[Path]:
    return sorted(DATA.glob("fonts/*.ttf"))


load = cache(Font)


@cache
def latin_families() -> list[list[Font]]:
    families = defaultdict(list)
    for path in font_files():
        if not NOT_FOR_LATIN.search(str(path)) and set("AZaz09") <= (font := load(path)).characters:
            families[path.name[:5].lower()].append(font)
    return list(families.values())


@cache
def matching(pattern: str) -> list[Font]:
    return [load(path) for path in font_files() if re.search(pattern, path.name) and "Math" not in path.name]


@cache
def monospaced_families(*, marks_zero: bool) -> list[list[Font]]:
    wanted = {font for font in matching(MONOSPACED) if font.marks_zero == marks_zero}
    families = ([font for font in family if font in wanted] for family in latin_families())
    return [family for family in families if family]


def latin_font(everyday: float = 0.35) -> Font:
    """`everyday` is the chance of a plain face."""
    fonts = matching(EVERYDAY.pattern) if chance(everyday) else random.choice(latin_families())
    return random.choice(fonts)


@cache
def fonts_for(language: str) -> tuple[list[Font], list[Font]]:
    """All that can write it, and the plain ones."""
    proof = LANGUAGES[language].proof
    able = [font for font in map(load, font_files()) if set(proof) <= font.characters]
    able = [font for font in able if all(font.glyph(c).ink.any() for c in proof)]
    return able, [font for font in able if EVERYDAY_ELSEWHERE.search(font.path.name)]


def load_all() -> None:
    """Before workers fork, so that it is done once."""
    latin_families()
    for language in LANGUAGES:
        fonts_for(language)


def script_font(language: str, text: str, everyday: float = 0.45) -> Font:
    """One that has the letters of `text`, if any does. Marks and Latin letters can come from a second font."""
    letters = {character for character in text if not character.isascii()} - set("♪♫«»—" + HALF_SPACE)
    for attempt in range(20):
        font = random.choice(fonts_for(language)[chance(everyday) or attempt > 4])
        if letters <= font.characters:
            break
    return font
