"""Draws one line of text with its outline, glow or box, and lays it on a picture."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image as Pillow
from PIL import ImageDraw

from benchmarks.scenes.world import Colour, font
from streamtext.geometry import Box, Image, Quad


@dataclass(frozen=True)
class Style:
    face: str
    size: int
    ink: Colour = (255, 255, 255)
    outline: int = 0
    glow: Colour | None = None
    box: Colour = (0, 0, 0)
    box_opacity: float = 0
    highlight: Colour = (30, 220, 255)
    highlight_scale: float = 1

    def width_of(self, text: str) -> float:
        return font(self.face, self.size).getlength(text)


class Sprite(NamedTuple):
    """Premultiplied BGRA. `origin` is where the baseline starts, and `ink` the box of the strokes."""

    pixels: Image
    origin: tuple[float, float]
    ink: Box
    width: float


@lru_cache(256)
def sprite_of(text: str, style: Style, lit: range = range(0)) -> Sprite:
    """The characters at the `lit` indices are highlighted."""
    plain = font(style.face, style.size)
    large = font(style.face, round(style.size * style.highlight_scale))
    parts = [
        (text[: lit.start], plain, style.ink),
        (text[lit.start : lit.stop], large, style.highlight),
        (text[lit.stop :], plain, style.ink),
    ]
    width = sum(face.getlength(part) for part, face, _ in parts)
    x, baseline = origin = style.size, round(1.5 * style.size)
    canvas = Pillow.new("RGBA", (round(width) + 2 * style.size, round(2.3 * style.size)))
    for part, face, colour in parts:
        ImageDraw.Draw(canvas).text(
            (x, baseline), part, colour, face, "ls", stroke_width=style.outline, stroke_fill=(0, 0, 0)
        )
        x += face.getlength(part)
    ink = Box(*(canvas.getbbox() or (0, 0, 1, 1)))
    ink = ink._replace(y0=min(ink.y0, baseline - 0.7 * style.size))  # dots stand in a line of full height
    letters = np.array(canvas.convert("RGBa"), np.float32)
    behind = np.zeros_like(letters)
    plate = Box(0.7 * style.size, baseline - style.size, x + 0.3 * style.size, baseline + 0.32 * style.size)
    behind[plate.slices] = np.multiply([*style.box, 255], style.box_opacity)
    if style.glow:
        halo = (2 * cv2.GaussianBlur(letters[..., 3], (0, 0), style.size / 6) / 255).clip(0, 1)
        behind = halo[..., None] * np.float32([*style.glow, 255])
    pixels = letters + behind * (1 - letters[..., 3:] / 255)
    return Sprite(pixels.astype(np.uint8), origin, ink, width)


class Placed(NamedTuple):
    """A sprite in one frame. `matrix` takes its pixels to the picture's."""

    sprite: Sprite
    matrix: NDArray[np.float64]
    opacity: float = 1

    @property
    def quad(self) -> Quad:
        return Quad.of(cv2.transform(np.array([self.sprite.ink.quad], float), self.matrix)[0])

    def draw(self, picture: Image) -> None:
        corners = cv2.transform(np.array([Box.of(self.sprite.pixels).quad], float), self.matrix)[0]
        area = Quad.of(corners).box.snapped().clipped(Box.of(picture))
        if not area.area:
            return
        matrix = self.matrix - [[0, 0, area.x0], [0, 0, area.y0]]
        layer = cv2.convertScaleAbs(
            cv2.warpAffine(self.sprite.pixels, matrix, (area.width, area.height)), alpha=self.opacity
        )
        clear = cv2.cvtColor(255 - layer[..., 3], cv2.COLOR_GRAY2BGR)
        colour = cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR)
        picture[area.slices] = cv2.add(cv2.multiply(picture[area.slices], clear, scale=1 / 255), colour)
