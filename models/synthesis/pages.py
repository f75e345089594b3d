"""Whole pictures with known lines in known order: letters, columns, tables, screens, keypads, score bugs, signs."""

import math
import random
import re
import string
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import wordfreq
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from streamtext.geometry import Box, Image, Quad

FACES = r"(Liberation(Sans|Serif|Mono|SansNarrow)|Carlito|Lato|OpenSans|Roboto(Condensed)?)-(Regular|Bold)\.ttf"
CLEAR = 128  # the shade through which the ground shows
FIGURES = "#", "##", "##:##", "#.##", "£##.##", "@#", "@@-####", "###"


class Printed(NamedTuple):
    quad: Quad
    text: str


class Sheet:
    """A grey picture that remembers what is written on it. Sizes are of the type, in pixels."""

    def __init__(self, rng: random.Random, width: float, height: float, faces: str = FACES) -> None:
        self.rng, self.lines, self._face = rng, list[Printed](), rng.choice(font_files(faces))
        self.paper, self.ink = rng.randint(200, 255), rng.randint(0, 70)
        self.picture = Pillow.new("L", (round(width), round(height)), self.paper)
        self.draw = ImageDraw.Draw(self.picture)

    def font(self, size: float) -> ImageFont.FreeTypeFont:
        return load_font(self._face, round(size))

    def write(self, text: str, x: float, y: float, size: float, anchor: str = "ls", ink: int | None = None) -> None:
        self.draw.text((x, y), text, self.ink if ink is None else ink, self.font(size), anchor)
        self.lines.append(Printed(Box(*self.draw.textbbox((x, y), text, self.font(size), anchor)).quad, text))

    def words(self, count: int, language: str = "en") -> list[str]:
        return self.rng.choices(vocabulary(language), k=count)

    def figure(self, *forms: str) -> str:
        pools = {"#": string.digits, "@": "ABCDEFGHJKLMNPRSTUVWXYZ"}
        return "".join(self.rng.choice(pools.get(c, c)) for c in self.rng.choice(forms or FIGURES))

    def prose(self, box: Box, size: float, pitch: float) -> None:
        """Paragraphs that fill `box`."""
        y = box.y0 + size
        while y < box.y1:
            words = [self.figure() if self.rng.random() < 0.04 else w for w in self.words(self.rng.randint(15, 60))]
            words[0], words[-1] = words[0].capitalize(), words[-1] + "."
            while words and y < box.y1:
                row = [words.pop(0)]
                while words and self.font(size).getlength(" ".join([*row, words[0]])) < box.width:
                    row.append(words.pop(0))
                self.write(" ".join(row), box.x0, y, size)
                y += pitch * size
            y += pitch * size


@cache
def font_files(pattern: str) -> list[Path]:
    return sorted(path for path in Path("/usr/share/fonts").rglob("*") if re.fullmatch(pattern, path.name))


load_font = cache(ImageFont.truetype)


@cache
def vocabulary(language: str) -> list[str]:
    words = [
        word for word in wordfreq.top_n_list(language, 3000) if word.isalpha() and word.isascii() == (language == "en")
    ]
    return words[:60] * 20 + words


def letter(rng: random.Random) -> Sheet:
    sheet, size = Sheet(rng, 1654, 2339), rng.uniform(26, 36)  # A4, with type of 9 to 13 points
    sheet.write(" ".join(sheet.words(2)).title(), 160, 200, size * rng.choice([1, 1.6]))
    sheet.prose(Box(160, 280, 1494, rng.uniform(800, 1500)), size, rng.uniform(1.15, 1.5))
    return sheet


def columns(rng: random.Random) -> Sheet:
    sheet, size, count = Sheet(rng, 1600, 1000), rng.uniform(24, 32), rng.choice([2, 2, 3])
    sheet.write(" ".join(sheet.words(rng.randint(2, 5))).capitalize(), 80, 120, size * 1.7)
    gutter, pitch, bottom = size * rng.uniform(1.5, 4), rng.uniform(1.15, 1.5), rng.uniform(400, 900)
    for left in np.linspace(80, 1520 + gutter, count, endpoint=False):
        sheet.prose(Box(left, 180, left + (1440 + gutter) / count - gutter, bottom), size, pitch)
    return sheet


def table(rng: random.Random) -> Sheet:
    size, rows, forms = rng.uniform(24, 36), rng.randint(4, 12), rng.choices(FIGURES, k=rng.randint(1, 4))
    pitch, step, ruled = size * rng.uniform(1.3, 2.2), size * rng.uniform(5.5, 8), rng.random() < 0.5
    sheet = Sheet(rng, size * 17 + step * len(forms), pitch * (rows + 3))
    for y in pitch * np.arange(2, rows + 2):
        sheet.write(" ".join(sheet.words(2))[:20].strip().capitalize(), 2 * size, y, size, "lm")
        for column, form in enumerate(forms, 1):
            sheet.write(sheet.figure(form), size * 15 + step * column, y, size, "rm")
        sheet.draw.line((size, y + pitch / 2, sheet.picture.width - size, y + pitch / 2), sheet.ink, 2 * ruled)
    return sheet


def screen(rng: random.Random) -> Sheet:
    width, height = rng.choice([(1280, 720), (1920, 1080), (2560, 1440)])
    sheet, size, count = Sheet(rng, width, height), rng.randint(11, 18), rng.randint(1, 3)
    for left in np.linspace(10, width + 40, count, endpoint=False):
        sheet.prose(Box(left, 8, left + (width + 30) / count - 50, height - 8), size, rng.uniform(1.2, 1.7))
    return sheet


def keypad(rng: random.Random) -> Sheet:
    size, across, down = 60, rng.uniform(1.6, 3), rng.uniform(1.4, 2.2)
    sheet, shape = Sheet(rng, 4 * across * size, 5 * down * size), rng.choice(["ellipse", "rectangle", None])
    key, ink = (rng.randint(20, 90), sheet.paper) if shape and rng.random() < 0.5 else (sheet.paper - 30, sheet.ink)
    for place, digit in enumerate(rng.sample(string.digits, 10)):
        x, y = (place % 3 + 1) * across * size, (place // 3 + 1) * down * size
        if shape:
            getattr(sheet.draw, shape)(Box(x, y, x, y).grown(0.44 * across * size, 0.44 * down * size), key, ink, 2)
        sheet.write(digit, x, y, size, "mm", ink)
    return sheet


def score_bug(rng: random.Random) -> Sheet:
    """Cells are parted by their shade, or by a rule."""
    size, margin, ruled = 48, rng.uniform(0.3, 0.9), rng.random() < 0.3
    forms = rng.choice([("@@@", "N", "@@@", "N"), ("@@@", "N", "N", "@@@")]) + ("Q#", "#:##", "N")[rng.randint(0, 1) :]
    sheet, x, shade = Sheet(rng, 40 * size, size * rng.uniform(1.3, 1.8)), 0.0, rng.randint(0, 255)
    for form in forms:
        text = sheet.figure("#", "##") if form == "N" else sheet.figure(form)
        width, shade = (
            sheet.font(size).getlength(text) + 2 * margin * size,
            (shade + rng.randint(60, 195) * (not ruled)) % 256,
        )
        ink = 255 * (shade < 140)
        sheet.draw.rectangle((x, -9, x + width, 999), shade, ink, 2 * ruled)
        sheet.write(text, x + width / 2, sheet.picture.height / 2, size, "mm", ink)
        x += width
    sheet.picture = sheet.picture.crop((0, 0, round(x), sheet.picture.height))
    return sheet


def sign(rng: random.Random) -> Sheet:
    rows, case = rng.randint(1, 3), rng.choice([str.upper, str.capitalize])
    sheet = Sheet(rng, 1100, 110 * rows + 70)
    for row in range(rows):
        words = sheet.words(rng.randint(1, 3))
        text = case(" ".join(words)[:16].strip()) + f" {sheet.figure('#', '##')}" * (rng.random() < 0.3)
        sheet.write(text, 550, 90 + 110 * row, rng.choice([60, 80, 80]), "mm")
    return sheet


def caption(rng: random.Random) -> Sheet:
    """Outlined, on a sheet that is CLEAR."""
    sheet, size, rows = Sheet(rng, 1280, 720), rng.uniform(20, 56), rng.randint(1, 2)
    sheet.draw.rectangle(Box.of(np.array(sheet.picture)), CLEAR)
    for row in range(rows):
        text = rng.choice(["", "", "- "]) + " ".join(sheet.words(rng.randint(1, 7))).capitalize()[:36].strip()
        text, y = text + rng.choice([".", "?", "...", ",", "!"]), 680 - 1.25 * size * (rows - 1 - row)
        sheet.draw.text((640, y), text, 0, sheet.font(size), "ms", stroke_width=rng.randint(1, 3))
        sheet.write(text, 640, y, size, "ms", 255)
    return sheet


def vertical(rng: random.Random) -> Sheet:
    size, count, pitch, language = 48, rng.randint(2, 8), rng.uniform(1.4, 2), rng.choice(["ja", "zh"])
    sheet = Sheet(rng, (count + 1) * pitch * size, 16 * size, r"Noto(Sans|Serif)CJK-(Regular|Bold)\.ttc")
    for column in range(count):
        x, text = (count - column) * pitch * size, "".join(sheet.words(14, language))[: rng.randint(6, 14)]
        for row, character in enumerate(text := text.replace("ー", "")):
            sheet.draw.text((x, (row + 1.5) * size), character, sheet.ink, sheet.font(size), "mm")
        corners = Box(x - size / 2, size, x + size / 2, (len(text) + 1) * size).quad
        sheet.lines.append(Printed(Quad(*corners[1:], corners[0]), text))
    return sheet


def photographed(
    sheet: Sheet, ground: Image, height: float, *, turn: float = 0, tilt: float = 0, mirrored: bool = False
) -> tuple[Image, list[Printed]]:
    """On `ground`, with lines `height` pixels high if they fit, turned by `turn` degrees, and seen at a `tilt`."""
    rng, picture, frame = sheet.rng, np.array(sheet.picture), Box.of(ground)
    corners = np.array(Box.of(picture).quad)
    seen = corners + [[rng.uniform(-tilt, tilt) * min(picture.shape) for _ in "xy"] for _ in corners]
    cos, sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
    seen = seen * (-1 if mirrored else 1, 1) @ [[cos, sin], [-sin, cos]]
    room = np.array([frame.width, frame.height])
    scale = min(height / np.median([line.quad.height for line in sheet.lines]), *room / np.ptp(seen, axis=0))
    seen = (seen - seen.min(0)) * scale
    seen += (room - seen.max(0)) * (rng.random(), rng.random())
    matrix = cv2.getPerspectiveTransform(np.float32(corners), np.float32(seen))
    picture = cv2.GaussianBlur(picture, (0, 0), 0.4 / min(scale, 1))
    result = cv2.warpPerspective(picture, matrix, tuple(room), ground.copy(), borderMode=cv2.BORDER_TRANSPARENT)
    light = cv2.resize(np.float32([[rng.uniform(0.65, 1) for _ in "ab"] for _ in "ab"]), tuple(room))
    noise = np.random.default_rng(rng.getrandbits(32)).standard_normal(result.shape, np.float32) * rng.uniform(0, 4)
    result = (cv2.GaussianBlur(result, (0, 0), rng.uniform(0.3, 0.9)) * light + noise).clip(0, 255).astype(np.uint8)
    result = cv2.imdecode(cv2.imencode(".jpg", result, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(60, 92)])[1], 0)
    quads = cv2.perspectiveTransform(np.array([line.quad for line in sheet.lines], float), matrix)
    return result, [Printed(Quad.of(quad), line.text) for quad, line in zip(quads, sheet.lines, strict=True)]


class Kind(NamedTuple):
    sheet: Callable[[random.Random], Sheet]
    size: tuple[int, int] | None
    """Of the photograph; None if the sheet itself is the picture."""
    heights: tuple[float, float] = 0, 0
    turns: tuple[float, ...] = (0,)
    tilt: float = 0.1
    mirrored: bool = False


KINDS = {
    "letter": Kind(letter, (1512, 2016), (14, 28)),
    "letter-12mp": Kind(letter, (3024, 4032), (28, 56)),
    "letter-turned": Kind(letter, (2016, 2016), (14, 28), (90, 180, 270, 45, 135, 225, 315)),
    "columns": Kind(columns, (1920, 1080), (16, 30)),
    "table": Kind(table, (1280, 960), (14, 36), tilt=0.05),
    "screen": Kind(screen, None),
    "keypad": Kind(keypad, (1280, 720), (14, 70)),
    "score-bug": Kind(score_bug, (1280, 720), (12, 34), tilt=0),
    "caption": Kind(caption, None),
    "sign": Kind(sign, (1280, 720), (12, 80)),
    "sign-turned": Kind(sign, (960, 720), (16, 60), (90, 180, 180, 270)),
    "sign-mirrored": Kind(sign, (960, 720), (16, 60), mirrored=True),
    "vertical": Kind(vertical, (720, 960), (20, 50), tilt=0.03),
}


def drawn(kind: str, seed: int, photos: list[Path]) -> tuple[Image, list[Printed]]:
    """A picture of that kind, on one of the `photos`, and its lines in reading order."""
    rng, (draw, size, heights, turns, tilt, mirrored) = random.Random(f"{kind} {seed}"), KINDS[kind]
    sheet = draw(rng)
    ground = cv2.resize(cv2.imread(str(rng.choice(photos)), cv2.IMREAD_GRAYSCALE), size or sheet.picture.size)
    if size is None:
        picture = np.array(sheet.picture)
        is_overlay = picture[0, 0] == CLEAR
        return np.where(picture == CLEAR, ground, picture) if is_overlay else rng.choice(
            [picture, ~picture]
        ), sheet.lines
    turn, height = rng.choice(turns) + rng.gauss(0, 50 * tilt), math.exp(rng.uniform(*map(math.log, heights)))
    return photographed(sheet, ground, height, turn=turn, tilt=tilt, mirrored=mirrored)
