"""What is drawn onto the locator's training pictures: blocks of text, score bugs, and decoys."""

import math
import random
from random import uniform

import cv2
import numpy as np

from models.locator.targets import SIDE
from models.packed import MarkedLine
from models.synthesis import camera, corpus, fonts, lettering
from models.synthesis.camera import Plane, chance
from models.synthesis.emblems import emblems
from streamtext.geometry import Box, Image


def random_angle() -> float:
    upright = random.gauss(random.choice([-90, 90]), 3)
    return random.choices([0, random.gauss(0, 4), uniform(-40, 40), uniform(-90, 90), upright], [52, 26, 13, 3, 6])[0]


def any_height(low: float, high: float) -> float:
    return math.exp(uniform(math.log(low), math.log(high)))


def add_decoy(ground: Plane) -> None:
    """Railings, windows, road marks and dots: regular shapes that are not text."""
    at, step = np.array([uniform(0, SIDE), uniform(0, SIDE)]), np.array([any_height(4, 40), random.gauss(0, 2)])
    size = np.array([step[0] * uniform(0.1, 0.8), any_height(2, 60)])
    level, stroke, round_ = uniform(0, 255), random.choice([-1, -1, 1, 2]), chance(0.2)
    for row, column in np.ndindex(random.choice([1, 1, 2, 4]), random.randint(3, 14)):
        corner = (at + step * column + (0, row * size[1] * 1.5)).astype(int)
        if round_:
            cv2.circle(ground, corner.tolist(), round(size[0] / 2), level, -1)
        else:
            cv2.rectangle(ground, corner.tolist(), (corner + size).astype(int).tolist(), level, stroke)


def add_emblems(ground: Plane, photos: list[Image]) -> None:
    ink = camera.shrunk(emblems(photos), any_height(0.25, 1.8))
    part = ground[random.randrange(SIDE - 10) :, random.randrange(SIDE - 10) :][: len(ink), : ink.shape[1]]
    camera.paint(part, ink[: len(part), : part.shape[1]] / np.float32(255), uniform(0, 255))


def add_graphic(ground: Plane, taken: Image) -> list[MarkedLine]:
    """A score bug or a table: short texts, lone digits among them, each in a cell of its own."""
    font, height, rows = fonts.latin_font(0.5), any_height(5.5, 40), random.choice([1, 1, 2, 3])
    left, top, pitch = uniform(-20, SIDE * 0.6), uniform(0, SIDE - height), height * uniform(1.35, 2)
    lines, x, level = [], left, uniform(0, 255)
    for _ in range(random.randint(2, 6)):
        texts = [lettering.written(corpus.cell(), font) for _ in range(rows)]
        inks = [camera.shrunk(text.ink, height / 30) for text in texts]
        joined = chance(0.35)  # then only a wide gap parts it from its neighbour
        width = max(ink.shape[1] for ink in inks) + height * (uniform(1.7, 2.6) if joined else uniform(0.55, 1.8))
        level = level if joined else (level + uniform(60, 195)) % 255
        cells = Box(x, top, x + width, top + rows * pitch).clipped(Box(0, 0, SIDE, SIDE))
        if not cells.area or taken[cells.grown(-1, 0).slices].any():
            break
        ground[cells.slices] += (level - ground[cells.slices]) * np.float32(uniform(0.85, 1))
        if joined and chance(0.4):  # or a rule
            ground[cells.slices][:, : random.randint(1, 2)] = (level + 128) % 255
        for row, (ink, text) in enumerate(zip(inks, texts, strict=True)):
            box = Box.of(ink).moved(
                round(x + (width - ink.shape[1]) / 2), round(top + (row + 0.5) * pitch - len(ink) / 2)
            )
            if box.clipped(Box(0, 0, SIDE, SIDE)) == box and ink.any():
                camera.letter(ground[box.slices], ink, height / 3, busy=False)
                lines.append(
                    MarkedLine(box.quad, [(a / text.ink.shape[1], b / text.ink.shape[1]) for a, b in text.words])
                )
        x += width
    taken[Box(left, top, x, top + rows * pitch).grown(height, 2).slices] |= x > left
    return lines


def stacked(texts: list[lettering.Lettering]) -> tuple[Image, list[MarkedLine]]:
    pitch, width = round(max(len(t.ink) for t in texts) * uniform(1.05, 1.6)), max(t.ink.shape[1] for t in texts)
    sheet, lines, centred = np.zeros((pitch * len(texts), width), np.uint8), [], chance(0.5)
    for row, (ink, _, words) in enumerate(texts):
        box = Box.of(ink).moved((width - ink.shape[1]) // 2 * centred, row * pitch)
        sheet[box.slices] = ink
        lines.append(MarkedLine(box.quad, [(start / box.width, end / box.width) for start, end in words]))
    return sheet, lines


def keypad(font: fonts.Font) -> tuple[Image, list[MarkedLine]]:
    """Lone digits in a grid, bare or each on its key."""
    (across, down), shape = (random.randint(62, 120) for _ in "xy"), (random.randint(1, 4), random.randint(2, 4))
    sheet, lines = np.zeros((down * shape[0], across * shape[1]), np.uint8), []
    key, reach, level = random.choice(["", "round", "square"]), min(across, down) // 2 - 3, random.randint(90, 255)
    for row, column in np.ndindex(shape):
        ink, x, y = (
            lettering.written(corpus.figure("#"), font).ink,
            int((column + 0.5) * across),
            int((row + 0.5) * down),
        )
        box = Box.of(ink).moved(x - ink.shape[1] // 2, y - len(ink) // 2)
        sheet[box.slices] = ink
        lines.append(MarkedLine(box.quad, [(0, 1)]))
        if key == "round":
            cv2.circle(sheet, (x, y), reach, level, 2)
        elif key:
            cv2.rectangle(sheet, (x - reach, y - reach), (x + reach, y + reach), level, 2)
    return sheet, lines


def add_block(ground: Plane, taken: Image) -> list[MarkedLine]:
    """A few lines in one style, a paragraph of small print or a keypad, where there is room."""
    font, height = fonts.latin_font(), any_height(*random.choices([(4, 8), (7, 30), (20, 100)], [11, 60, 29])[0])
    count, angle = random.randint(1, min(int(110 / height) + 2, 8)), random_angle()
    makers = {
        "latin": lambda: lettering.latin(count, font),
        "number": lambda: lettering.written(random.choice([corpus.display_text, corpus.few_digits])(), font),
        "other": lambda: lettering.other_script(random.randint(1, count)),
        "column": lambda: lettering.column(random.randint(2, 4)),
        "display": lettering.display,
    }
    if height < 16 and chance(0.3 if height < 8 else 0.08):
        sheet, lines = stacked([lettering.written(corpus.sentence(6), font) for _ in range(random.randint(4, 12))])
        angle = uniform(-90, 90) if chance(0.35) else angle
    elif 7 < height < 50 and chance(0.05):
        sheet, lines = keypad(font)
    else:
        (kind,) = random.choices(list(makers), [48, 13, 28, 5, 6])
        sheet, lines = stacked([makers[kind]() for _ in range(random.choice([1, 1, 2, 3]))])
        angle = -90 if kind == "column" else angle
    return placed(ground, taken, sheet, lines, height, angle)


def placed(
    ground: Plane, taken: Image, sheet: Image, lines: list[MarkedLine], height: float, angle: float
) -> list[MarkedLine]:
    """Paint `sheet`, its lines scaled to about `height`, and say where they fell."""
    small = camera.shrunk(sheet, height / 34)
    middle = Box.of(small).centre
    matrix = cv2.getRotationMatrix2D(middle, angle, 1)
    matrix[:, 0] *= uniform(0.55, 0.85) if chance(0.12) else 1.2 ** uniform(-1, 1)  # some type is condensed
    panel = MarkedLine(Box.of(small).grown(height * uniform(0.3, 1), height * uniform(0.1, 0.5)).quad, [])
    for _ in range(4):
        matrix[:, 2] += np.array([uniform(20, SIDE - 20), uniform(5, SIDE - 5)]) - matrix @ (*middle, 1)
        area = cv2.fillConvexPoly(np.zeros_like(taken), np.array(panel.transformed(matrix).quad, np.int32), 1)
        if not (area & taken).any():
            break
    else:
        return []
    taken |= area
    part = panel.transformed(matrix).quad.box.slices
    ink = cv2.warpAffine(small, matrix, (SIDE, SIDE))[part]
    if not ink.any():
        return []
    on_panel = chance(0.45)
    if on_panel:
        camera.paint(ground, area * np.float32(uniform(0.6, 1.0) if chance(0.4) else 1), uniform(0, 255))
    camera.letter(ground[part], ink, height, busy=not on_panel and ground[part].std() > 18)
    from_sheet = matrix * (small.shape[1] / sheet.shape[1], len(small) / len(sheet), 1)
    return [line.transformed(from_sheet) for line in lines]
