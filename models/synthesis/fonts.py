"""The installed fonts, as cached glyph pictures: pasting those is ten times faster than laying out text."""

import random
import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from streamtext.geometry import Image

SIZE = 40
FOLDERS = (Path("/usr/share/fonts"), Path("/usr/share/texmf/fonts"))
NOT_FOR_LATIN = re.compile(
    r"DSEG|Math|Symbol|D050000L|Initials|_K\.|_I\.|Keyb|Hairline|Thin|Tamil|ocrb[a-z]|OCRB[A-Z]|NoLoop|LargeLine"
    r"|Noto(?!(Sans|Serif)(Display|Mono|CJK)?-)|Icons|Arrow"
)
# Most text in the world is set in a few plain faces and their look-alikes.
EVERYDAY = re.compile(r"Liberation|Arimo|Nimbus|heros|DejaVu|Roboto|OpenSans|Carlito|NotoSans-|Lato|Free[S]|adventor")
SCRIPT_FONTS = {
    "zh": "CJK|wqy|Smiley",
    "ja": "CJK|Mplus[12]|DotGothic",
    "ko": "CJK|Nanum|BM",
    "ru": "Liberation|DejaVu|Roboto-|PT[A-Z]|OpenSans",
    "el": "Liberation|DejaVu|Roboto-|OpenSans",
    "ar": "Noto(Sans|Naskh|Kufi)Arabic",
    "he": "Noto(Sans|Serif)Hebrew",
    "hi": "Noto(Sans|Serif)Devanagari",
}


class Glyph(NamedTuple):
    ink: Image
    left: int
    top: int  # from the baseline, negative upwards
    advance: float


class Font:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.face = ImageFont.truetype(path, SIZE)
        self.characters = frozenset(map(chr, TTFont(path, fontNumber=0, lazy=True).getBestCmap() or {}))
        self.glyphs: dict[str, Glyph] = {}
        # A face whose small letters are capitals would teach the wrong case.
        self.capitals_only = self.face.getbbox("gpq", anchor="ls")[3] <= self.face.getbbox("GPQ", anchor="ls")[3] and (
            self.face.getbbox("gpy", anchor="ls")[3] < 0.08 * SIZE
        )

    def glyph(self, text: str) -> Glyph:
        """One character, or a whole run of a script whose letters join."""
        if text in self.glyphs:
            return self.glyphs[text]
        left, top, right, bottom = map(int, self.face.getbbox(text, anchor="ls"))
        picture = Pillow.new("L", (max(right - left, 1), max(bottom - top, 1)))
        ImageDraw.Draw(picture).text((-left, -top), text, 255, self.face, anchor="ls")
        glyph = Glyph(np.asarray(picture), left, top, self.face.getlength(text))
        if len(text) == 1:
            self.glyphs[text] = glyph
        return glyph


@cache
def font_files() -> list[Path]:
    return sorted(path for folder in FOLDERS for path in folder.rglob("*.[ot]t[fc]"))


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


def latin_font(everyday: float = 0.35) -> Font:
    """`everyday` is the chance of a plain face."""
    fonts = matching(EVERYDAY.pattern) if random.random() < everyday else random.choice(latin_families())
    return random.choice(fonts)


def script_font(language: str) -> Font:
    return random.choice(matching(SCRIPT_FONTS[language]))
