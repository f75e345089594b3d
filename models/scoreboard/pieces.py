"""Pieces of a graphic that remember what is written on them, and the rows, columns and panels that join them."""

import random
import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from random import uniform
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from models.synthesis.fonts import font_files
from streamtext.geometry import Box, Image, Quad

UNIT = 32  # the height of a score's digits, as drawn
FACES = (
    "Roboto(Condensed)?", "OpenSans", "Lato", "LiberationSans(Narrow)?", "Inter", "BebasNeue", "LeagueSpartan",
    "texgyre(heros|heroscn|adventor)", "Play", "Ubuntu", "YanoneKaffeesatz", "ClearSans", "Cabin", "Manrope", "Sora",
    "RobotoSlab", "Jura", "Dosis", "GemunuLibre", "Carlito", "DejaVuSans(Condensed)?", "NimbusSansNarrow",
    "Oswald", "Barlow(Condensed)?", "Teko", "Rajdhani", "TitilliumWeb", "Montserrat", "Anton",
)  # fmt: skip
Colour = Sequence[float]


class Mark(NamedTuple):
    """`role` is the name of a field, or empty for any other writing."""

    role: str
    text: str
    quad: Quad

    @property
    def box(self) -> Box:
        return self.quad.box

    def moved(self, x: float, y: float) -> "Mark":
        return self._replace(quad=self.quad.moved(x, y))


class Piece(NamedTuple):
    picture: Pillow.Image  # BGRA
    marks: tuple[Mark, ...] = ()

    @property
    def width(self) -> int:
        return self.picture.width

    @property
    def height(self) -> int:
        return self.picture.height


Pen = Callable[..., Piece]
"""Takes a text, its height in UNITs, its colour, and its role if it has one."""


def rgba(colour: Colour, opacity: float = 1) -> tuple[int, ...]:
    return *(int(min(max(part, 0), 255)) for part in colour), round(255 * opacity)


def space(width: float, height: float = 0, colour: Colour = (0, 0, 0), opacity: float = 0) -> Piece:
    return Piece(Pillow.new("RGBA", (max(round(width), 1), max(round(height), 1)), rgba(colour, opacity)))


def placed(ground: Piece, *pieces: tuple[Piece, float, float]) -> Piece:
    picture, marks = ground.picture.copy(), list(ground.marks)
    for piece, *corner in pieces:
        x, y = map(round, corner)
        picture.alpha_composite(piece.picture, (x, y))
        marks += [mark.moved(x, y) for mark in piece.marks]
    return Piece(picture, tuple(marks))


def row(pieces: Sequence[Piece | None], gap: float = 0, align: float = 0.5) -> Piece:
    present = [piece for piece in pieces if piece]
    lefts = np.cumsum([0, *(piece.width + round(gap) for piece in present)])
    ground = space(lefts[-1] - round(gap), max((piece.height for piece in present), default=0))
    return placed(ground, *((p, x, align * (ground.height - p.height)) for p, x in zip(present, lefts, strict=False)))


def column(pieces: Sequence[Piece | None], gap: float = 0, align: float = 0.5) -> Piece:
    present = [piece for piece in pieces if piece]
    tops = np.cumsum([0, *(piece.height + round(gap) for piece in present)])
    ground = space(max((piece.width for piece in present), default=0), tops[-1] - round(gap))
    return placed(ground, *((p, align * (ground.width - p.width), y) for p, y in zip(present, tops, strict=False)))


def panel(
    piece: Piece, width: float, height: float, colour: Colour = (0, 0, 0), opacity: float = 0, align: float = 0.5
) -> Piece:
    """`piece` on a ground of at least that size."""
    ground = space(max(width, piece.width), max(height, piece.height), colour, opacity)
    return placed(ground, (piece, align * (ground.width - piece.width), (ground.height - piece.height) / 2))


def padded(piece: Piece, x: float, y: float, colour: Colour = (0, 0, 0), opacity: float = 0) -> Piece:
    return panel(piece, piece.width + 2 * x, piece.height + 2 * y, colour, opacity)


def glossy(piece: Piece, strength: float) -> Piece:
    """Lighter towards its top, and darker towards its foot."""
    pixels = np.array(piece.picture)
    shine = np.linspace(strength, -strength, piece.height, dtype=np.float32)[:, None, None]
    pixels[..., :3] = (pixels[..., :3] * (1 + shine / 2) + 90 * shine).clip(0, 255)
    return piece._replace(picture=Pillow.fromarray(pixels))


def inked(cover: Image, colour: Colour, text: str, role: str) -> Piece:
    picture = Pillow.new("RGBA", cover.shape[::-1], rgba(colour))
    picture.putalpha(Pillow.fromarray(cover))
    return Piece(picture, (Mark(role, text, lit_part(cover).quad),))


def lit_part(cover: Image) -> Box:
    x, y, width, height = cv2.boundingRect((cover > 100).view(np.uint8))
    return Box(x, y, x + width, y + height)


@cache
def faces(pattern: str) -> list[Path]:
    found = (path for path in font_files() if re.match(rf"({pattern})[-_.\[]", path.name))
    return [path for path in found if not re.search("Thin|Hair|ExtraLight|-Th", path.name)]


@lru_cache(256)
def face_at(path: Path, height: int) -> ImageFont.FreeTypeFont:
    """At the size that makes its digits `height` pixels high."""
    _, top, _, bottom = ImageFont.truetype(path, 100).getbbox("0")
    return ImageFont.truetype(path, 100 * height / (bottom - top))


def printer() -> Pen:
    """One typeface, somewhat narrowed or widened."""
    upright = random.random() < 0.85
    paths = faces(random.choice([family for family in FACES if faces(family)]))
    path = random.choice([p for p in paths if upright != bool(re.search("(?i)ital|obl|I\\.", p.name))] or paths)
    stretch = uniform(0.8, 1.1)

    def write(text: str, size: float, colour: Colour, role: str = "") -> Piece:
        script = path if max(text, default="") < "\u0370" else faces("NotoSansCJK|wqy")[0]
        face = face_at(script, height := max(round(size * UNIT), 4))
        left, top, right, bottom = face.getbbox(text, anchor="ls")
        reach = max(-top - height, bottom, 0) + 1  # the same above and below, so that a row keeps its baseline
        cover = Pillow.new("L", (round(right - left) + 2, round(height + 2 * reach)))
        ImageDraw.Draw(cover).text((1 - left, reach + height), text, 255, face, anchor="ls")
        return inked(np.asarray(cover.resize((round(cover.width * stretch), cover.height))), colour, text, role)

    return write


def any_colour() -> Colour:
    hsv = np.uint8([[[random.randrange(180), uniform(120, 255), uniform(50, 240)]]])
    return cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)[0, 0].tolist()


def legible_on(ground: Colour) -> Colour:
    is_light = np.dot(ground, (0.11, 0.59, 0.3)) > 150
    return (uniform(0, 50),) * 3 if is_light else random.choice(5 * [(uniform(215, 255),) * 3] + [(60, 215, 255)])


def emblem(size: float) -> Piece:
    """A crest, a flag or a maker's mark: shapes, some of which pass for a 0, a 1 or an 8."""
    side = max(round(size), 6)
    picture = Pillow.new("RGBA", (round(side * uniform(0.8, 1.4)), side))
    draw = ImageDraw.Draw(picture)
    for step in range(random.randint(2, 5)):
        inset = side * min(0.1 * step, 0.35)
        box = inset, inset * random.random(), picture.width - 1 - inset, side - 1 - inset
        colour = rgba(random.choice([any_colour(), (240, 240, 240), (20, 20, 20)]))
        corners = [(uniform(0, picture.width), uniform(0, side)) for _ in range(5)]
        shape, where = random.choice([(draw.ellipse, box), (draw.rectangle, box), (draw.polygon, corners)])
        shape(where, colour)
    return Piece(picture)


def shape(size: float, corners: list[tuple[float, float]], colour: Colour, *, filled: bool = True) -> Piece:
    """A polygon whose `corners` are in shares of `size`."""
    picture = Pillow.new("RGBA", (128, 128), rgba(colour, 0))
    ImageDraw.Draw(picture).polygon([(127 * x, 127 * y) for x, y in corners], rgba(colour, filled), rgba(colour), 12)
    return Piece(picture.resize((round(size), round(size))))


def arrow(size: float, colour: Colour, quarter_turns: int) -> Piece:
    upward = shape(size, [(0.5, 0.1), (1, 0.9), (0, 0.9)], colour)
    return Piece(upward.picture.rotate(90 * quarter_turns))


def diamond(size: float, colour: Colour, *, filled: bool) -> Piece:
    return shape(size, [(0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)], colour, filled=filled)


def lamps(lit: int, count: int, size: float, ink: Colour, role: str) -> Piece:
    """A row of round marks. Those that are not lit are rings, or grey."""
    circle = [(0.5 + np.cos(turn) / 2, 0.5 + np.sin(turn) / 2) for turn in np.linspace(0, 2 * np.pi, 32)]
    on = shape(size, circle, random.choice([ink, (40, 200, 250), (50, 50, 240)]))
    grey = (85 if max(ink) > 128 else 180,) * 3
    off = random.choice([shape(size, circle, ink, filled=False), shape(size, circle, grey)])
    marks = row([on] * lit + [off] * (count - lit), size * uniform(0.25, 0.6))
    return marks._replace(marks=(Mark(role, str(lit), Box(0, 0, marks.width, marks.height).quad),))
