"""Draws scoreboards and plays games on them. It shares no code with what the reader was trained on."""

import random
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from streamtext.jobs.scoreboard.layout import Field, Layout
from tests.clips import font, with_text

WIDTH, HEIGHT, RATE = 640, 360, 30
BARS = [(0, 0, 2, 0), (2, 0, 2, 1), (2, 1, 2, 2), (0, 2, 2, 2), (0, 1, 0, 2), (0, 0, 0, 1), (0, 1, 2, 1)]  # in halves
LIT = dict(zip("0123456789 ", [63, 6, 91, 79, 102, 109, 125, 7, 127, 111, 0], strict=True))
LAYOUT = Layout(
    {
        "clock": Field("clock", (215, 56, 425, 128)),
        "home": Field("score", (90, 170, 244, 242)),
        "away": Field("score", (396, 170, 550, 242)),
        "period": Field("number", (290, 210, 350, 282)),
    }
)
CELLS = {"clock": 4, "home": 3, "away": 3, "period": 1}
TIP_OFF = {"clock": "1:02", "home": "103", "away": "8", "period": "4"}


@dataclass(frozen=True)
class Design:
    """`style` is bars, lamps or print. Colours are BGR; `unlit`, `bloom` and `flicker` run from 0 to 1."""

    style: str = "bars"
    ink: tuple = (40, 50, 255)
    ground: tuple = (24, 20, 20)
    stroke: int = 6
    width: int = 26
    slant: float = 0.0
    unlit: float = 0.1
    bloom: float = 0.0
    flicker: float = 0.0

    @classmethod
    def random(cls, seed):
        pick = random.Random(seed)
        style = ("bars", "lamps", "print", "lcd")[seed % 4]
        shape = {"stroke": pick.randint(4, 8), "width": pick.randint(22, 29), "slant": pick.choice([0, 0.06, 0.12])}
        if style == "lcd":
            return cls("bars", (50, 55, 45), (140, 165, 150), unlit=pick.uniform(0, 0.15), **shape)
        if style == "print":
            return cls(style, *pick.sample([(250, 250, 250), pick.choice([(90, 30, 20), (30, 20, 170)])], 2))
        ink = np.multiply(pick.choice([(30, 40, 255), (30, 170, 255), (70, 255, 60)]), pick.uniform(0.45, 1))
        light = {"unlit": pick.uniform(0, 0.25), "bloom": pick.uniform(0, 0.9), "flicker": pick.uniform(0, 0.45)}
        return cls(style, tuple(ink), (pick.randint(10, 40),) * 3, **shape, **light)


@cache
def lamps(design, text, cells, width, height):
    """How brightly each pixel of a field is lit, from 0 to 1."""
    if design.style == "print":
        at = (width - font(56).getlength(text)) / 2, 2
        return with_text(np.zeros((height, width, 3), np.uint8), text, at, 56)[..., 0] / np.float32(255)
    fine, tall, pitch = 3, 50, (width - 14) / cells
    sheet = np.zeros((fine * height, fine * width), np.uint8)

    def line(cell, start, end, level):
        points = [(9 + cell * pitch + 6 + x + design.slant * (tall / 2 - y), 11 + y) for x, y in (start, end)]
        cv2.line(sheet, *np.round(np.multiply(points, fine)).astype(int).tolist(), level, fine * design.stroke)

    cell = max(cells - sum(map(str.isdigit, text)), 0)
    for number, digit in enumerate(" " * cell + "".join(filter(str.isdigit, text))):
        for lit, bar in sorted((LIT[digit] >> bit & 1, bar) for bit, bar in enumerate(BARS)):
            start, end = np.reshape(bar, (2, 2)) * (design.width / 2, tall / 2)
            inset = (end - start) / np.linalg.norm(end - start) * design.stroke * 0.8
            dots = [(dot, dot) for dot in np.linspace(start, end, 4)]
            for piece in dots if design.style == "lamps" else [(start + inset, end - inset)]:
                line(number, *piece, 255 if lit else round(255 * design.unlit))
    for character in text:
        cell += character.isdigit()
        for y in {":": (0.3, 0.7), ".": (1,)}.get(character, ()):
            line(cell - 1, *[((design.width + pitch) / 2, y * tall)] * 2, 255)
    sharp = cv2.resize(sheet, (width, height), interpolation=cv2.INTER_AREA) / np.float32(255)
    return sharp + design.bloom * cv2.GaussianBlur(sharp, (0, 0), 4)


@cache
def hall(ground):
    """The board without its digits, on a mottled wall."""
    wall = (np.random.default_rng(0).uniform(0.7, 1.3, (18, 32, 1)) * (80, 100, 120)).astype(np.uint8)
    picture = cv2.resize(wall, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)
    cv2.rectangle(picture, (70, 40), (570, 300), ground, -1)
    cv2.rectangle(picture, (70, 40), (570, 300), (200, 200, 200), 3)
    paint = (235, 235, 235) if sum(ground) < 380 else (20, 20, 20)
    for label, at in (("HOME", (130, 138)), ("GUEST", (435, 138)), ("PERIOD", (278, 178))):
        picture = with_text(picture, label, at, 24, paint)
    return picture


def draw(values, design=Design(), time=0.0):
    picture = hall(design.ground).copy()
    for name, text in values.items():
        x0, y0, x1, y1 = LAYOUT.fields[name].box
        bands = 1 - design.flicker * (np.sin(np.arange(y0, y1, dtype=np.float32) / 6 + 50 * time) > 0.3)
        light = lamps(design, text, CELLS[name], x1 - x0, y1 - y0) * bands[:, None].astype(np.float32)
        levels = np.arange(256)[:, None, None] / 128 * np.subtract(design.ink, design.ground) + design.ground
        grey = cv2.cvtColor(cv2.convertScaleAbs(light, alpha=128), cv2.COLOR_GRAY2BGR)
        picture[y0:y1, x0:x1] = cv2.LUT(grey, levels.clip(0, 255).astype(np.uint8))
    return picture


def moved(picture, x, y, degrees=0.0, zoom=1.0):
    matrix = cv2.getRotationMatrix2D((WIDTH / 2, HEIGHT / 2), degrees, zoom)
    matrix[:, 2] += x, y
    return cv2.warpAffine(picture, matrix, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REFLECT)


def shaken(picture, time, knock=np.inf):
    """With a tremble, a slow drift, and a jump at the time `knock`."""
    x, y, degrees = np.array([38, -24, 2]) * (time >= knock)
    return moved(picture, x + 3 * np.sin(9 * time) + time, y + 2 * np.sin(13 * time), degrees + 0.4 * np.sin(3 * time))


def with_passer_by(picture, x, colour=(70, 75, 110)):
    return cv2.ellipse(picture.copy(), (round(x), 250), (75, 210), 0, 0, 360, colour, -1)


def game(seconds, seed=0):
    """The values for each frame: a clock that passes into tenths and stops for a while, and baskets."""
    pick = random.Random(seed)
    left, scores = 60 + seconds / 4, {"home": pick.randint(90, 99), "away": pick.randint(0, 9)}
    for index in range(round(seconds * RATE)):
        left -= (not 0.6 < index / (seconds * RATE) < 0.7) / RATE
        if index % 40 == 39:
            scores[pick.choice(["home", "away"])] += pick.randint(1, 3)
        clock = f"{int(left // 60)}:{int(left % 60):02}" if left >= 60 else f"{int(left * 10) / 10}"
        yield {"clock": clock, **{side: str(points) for side, points in scores.items()}, "period": str(seed % 4 + 1)}
