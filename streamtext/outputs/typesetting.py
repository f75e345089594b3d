"""Sets one row of text in any script that is read, with HarfBuzz and the fonts that ship in the package."""

import unicodedata
from functools import cache
from itertools import groupby
from pathlib import Path

import numpy as np
import uharfbuzz as hb

from streamtext.geometry import Image
from streamtext.recognition.scripts import HALF_SPACE, reordered

FOLDER = Path(__file__).with_name("fonts")
FONTS = ("european", "arabic", "hebrew", "devanagari", "thai", "notes", "ideographs")
ABOVE, BELOW = 1.1, 0.4  # room on each side of the baseline, in type sizes


@cache
def font(name: str) -> hb.Font:
    loaded = hb.Font(hb.Face(hb.Blob.from_file_path(FOLDER / f"{name}.ttf")))
    loaded.synthetic_bold = 0.02  # thin strokes do not survive video compression
    return loaded


def font_for(character: str) -> str | None:
    """The first that can draw it."""
    if character == HALF_SPACE:
        return "arabic"
    return next((name for name in FONTS if font(name).get_nominal_glyph(ord(character))), None)


def run_of(character: str) -> tuple[str, bool]:
    """Its font, and whether it is written leftwards, which digits never are."""
    name = font_for(character) or FONTS[0]
    return name, name in ("arabic", "hebrew") and not unicodedata.category(character).startswith("N")


def ink_of(text: str, size: int) -> Image:
    """`text`, given in the order of reading, in type of `size` pixels. 255 is full cover."""
    canvas, pen = hb.RasterDraw(), 0.0
    for (name, leftwards), characters in groupby(reordered(text), run_of):
        run, scale = hb.Buffer(), size / font(name).face.upem
        run.add_str("".join(characters)[:: -1 if leftwards else 1])  # letters join in the order of reading
        run.direction = "rtl" if leftwards else "ltr"
        run.guess_segment_properties()
        hb.shape(font(name), run)
        for glyph, place in zip(run.glyph_infos, run.glyph_positions, strict=True):
            canvas.transform = scale, 0, 0, scale, pen + scale * place.x_offset, scale * place.y_offset
            canvas.draw_glyph(font(name), glyph.codepoint)
            pen += scale * place.x_advance
    width, height = round(pen) + 1, round((ABOVE + BELOW) * size)
    canvas.extents = hb.RasterExtents(0, -round(BELOW * size), width, height, 0)
    return np.frombuffer(canvas.render().buffer, np.uint8).reshape(height, -1)[::-1, :width]
