"""Training pictures for the line locator, and the maps that it should draw for them."""

import math
import random
from pathlib import Path
from random import uniform
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from models import real
from models.synthesis import camera, corpus, fonts, lettering
from models.synthesis.camera import Plane, chance
from streamtext.geometry import Box, Image, Quad

SIDE = 224
STRIDE = 2
BAND = 0.2  # a line is marked this many heights either side of its middle
SMALLEST, LARGEST = 3.5, 110  # line heights to mark; the smallest only tell the detector where to look closer


class Line(NamedTuple):
    quad: Quad
    words: list[tuple[float, float]]  # where each starts and ends, in shares of the length

    def transformed(self, matrix: NDArray[np.floating]) -> "Line":
        return Line(Quad.of(cv2.transform(np.array([self.quad], float), matrix)[0]), self.words)


def targets(lines: list[Line]) -> Plane:
    """Four maps at half size: line bands, word bands, log line height, and each pixel's weight in the loss."""
    line_band, word_band, height, weight = maps = np.zeros((4, SIDE // STRIDE, SIDE // STRIDE), np.float32)
    weight += 1

    def fill(plane: Plane, quad: Quad, value: float) -> None:
        # Shrunk by half a cell: fillConvexPoly also takes every cell that the outline touches.
        inner = quad.scaled(1 / STRIDE).moved(-0.5, -0.5)
        inner = inner.padded(-min(0.45, inner.length / 2) / inner.height, -min(0.45 / inner.height, 0.5))
        cv2.fillConvexPoly(plane, np.round(np.array(inner) * 16).astype(np.int32), value, shift=4)

    for quad, words in lines:
        if not SMALLEST <= quad.height <= LARGEST:
            fill(weight, quad.padded(0.1, 0.1), 0)
            continue
        # Large text covers more cells; without this it would drown the small.
        care = min((24 / quad.height) ** 0.7, 2, quad.height / 5)
        fill(weight, quad.padded(0.5, 0.2), care)
        reach = 0.7 * quad.height / quad.length
        for end in (0, 1):  # a lost dash or full stop is few cells, but a wrong reading
            fill(weight, quad.part(end - reach, end + reach, 0.2, 0.8), 2.5 * care)
        fill(line_band, quad.part(0, 1, 0.5 - BAND, 0.5 + BAND), 1)
        fill(height, quad.part(0, 1, 0.4 - BAND, 0.6 + BAND), math.log(quad.height))
        for start, end in words:
            inset = min(0.12 * quad.height / quad.length, (end - start) / 4)
            fill(word_band, quad.part(start + inset, end - inset, 0.5 - BAND, 0.5 + BAND), 1)
    return maps


def random_angle() -> float:
    upright = random.gauss(random.choice([-90, 90]), 3)
    return random.choices([0, random.gauss(0, 4), uniform(-40, 40), uniform(-90, 90), upright], [52, 26, 13, 3, 6])[0]


def any_height(low: float, high: float) -> float:
    return math.exp(uniform(math.log(low), math.log(high)))


class Samples:
    def __init__(self, data: Path) -> None:
        self.photos = camera.load_photos(data / "photos")
        self.sets = [
            [page for page in real.pages(data / name, held_out=False) if page.lines]
            for name in ("born-digital", "scene")
        ]

    def draw(self) -> tuple[Image, Plane]:
        picture, lines = self.real() if chance(0.5) else self.drawn()
        return 255 - picture if chance(0.15) else picture, targets(lines)

    def real(self) -> tuple[Image, list[Line]]:
        page = random.choice(random.choice(self.sets))
        boxes = [Box.around(word.box for word in line) for line in page.lines]
        chosen = random.choice(boxes)
        scale = min(any_height(7, 75) / chosen.height, uniform(1.5, 2.6))
        scale = max(scale, 150 / max(page.picture.shape))
        height, width = page.picture.shape
        if chance(0.75):
            centre = uniform(chosen.x0, chosen.x1), chosen.centre[1] + uniform(-90, 90) / scale
        else:
            centre = uniform(0, width), uniform(0, height)
        reach = 0.4 * SIDE / scale
        centre = tuple(
            np.clip(c, min(reach, n / 2), max(n - reach, n / 2)) for c, n in zip(centre, (width, height), strict=True)
        )
        matrix = cv2.getRotationMatrix2D(centre, random_angle() * chance(0.6), scale)
        matrix[0] *= 1.25 ** uniform(-1, 1)
        matrix[:, 2] += SIDE / 2 - matrix @ (*centre, 1)
        source = camera.shrunk(page.picture, scale) if scale < 0.7 else page.picture
        from_source = matrix * (width / source.shape[1], height / source.shape[0], 1)
        from_source[:, 2] += from_source[:, :2].sum(1) / 2 - 0.5  # OpenCV counts from pixel centres
        beyond = int(source[0, 0]) if chance(0.6) else random.randrange(256)
        plane = cv2.warpAffine(source, from_source, (SIDE, SIDE), borderValue=beyond).astype(np.float32)
        plane = (plane / 255) ** 1.5 ** uniform(-1, 1) * (gain := uniform(120, 255)) + uniform(0, 255 - gain)
        lines = [
            Line(box.quad, [((w.box.x0 - box.x0) / box.width, (w.box.x1 - box.x0) / box.width) for w in line])
            for box, line in zip(boxes, page.lines, strict=True)
        ]
        return camera.degraded(plane, 1, 0.5), [line.transformed(matrix) for line in lines]

    def drawn(self) -> tuple[Image, list[Line]]:
        patches = [camera.patch(self.photos, SIDE, SIDE, any_height(0.6, 3.5)) for _ in range(random.choice([1, 1, 4]))]
        ground = max(
            patches, key=lambda patch: cv2.norm(patch[1:], patch[:-1], cv2.NORM_L1)
        )  # foliage is the hard case
        ground = np.rot90(ground, random.choice([0, 0, 1, 2, 3])).copy()
        if chance(0.2):
            ground = ground * (texture := uniform(0, 0.4)) + uniform(0, 255) * (1 - texture)
        if chance(0.3):  # a letterbox, or the padding that the locator adds to a picture
            border = np.rot90(ground, random.choice([0, 0, 0, 1, 2, 3]))[-random.randint(2, 60) :]
            border[:] = border[0].mean() if chance(0.6) else random.choice([0, 16, uniform(0, 255)])
        for _ in range(random.choice([0, 0, 1, 3])):
            self.add_decoy(ground)
        lines: list[Line] = []
        taken = np.zeros((SIDE, SIDE), np.uint8)
        for _ in range(random.choice([0, 2, 3, 4, 5, 6])):
            lines += self.add_block(ground, taken)
        return camera.degraded(ground, 1, 0.8), lines

    @staticmethod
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

    @staticmethod
    def add_block(ground: Plane, taken: Image) -> list[Line]:
        """One to three lines in one style, where there is room."""
        font, height = fonts.latin_font(), any_height(*random.choices([(4, 8), (7, 30), (20, 100)], [10, 60, 30])[0])
        kind = random.choices(["latin", "number", "other", "display"], [71, 11, 11, 7])[0]
        count = random.randint(1, min(int(90 / height) + 2, 8))
        makers = {
            "latin": lambda: lettering.latin(count, font),
            "number": lambda: lettering.written(corpus.display_text(), font),
            "other": lambda: lettering.other_script(count - 1),
            "display": lettering.display,
        }
        texts = [makers[kind]() for _ in range(random.choice([1, 1, 2, 3]))]
        pitch, width = round(max(len(t.ink) for t in texts) * uniform(1.05, 1.6)), max(t.ink.shape[1] for t in texts)
        sheet, lines, centred = np.zeros((pitch * len(texts), width), np.uint8), [], chance(0.5)
        for row, (ink, _, words) in enumerate(texts):
            box = Box.of(ink).moved((width - ink.shape[1]) // 2 * centred, row * pitch)
            sheet[box.slices] = ink
            lines.append(Line(box.quad, [(start / box.width, end / box.width) for start, end in words]))
        small = cv2.resize(
            sheet,
            (max(round(width * height / 34), 1), max(round(len(sheet) * height / 34), 1)),
            interpolation=cv2.INTER_AREA,
        )
        middle = Box.of(small).centre
        matrix = cv2.getRotationMatrix2D(middle, random_angle(), 1)
        matrix[:, 0] *= uniform(0.55, 0.85) if chance(0.12) else 1.2 ** uniform(-1, 1)  # some type is condensed
        panel = Line(Box.of(small).grown(height * uniform(0.3, 1), height * uniform(0.1, 0.5)).quad, [])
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
        from_sheet = matrix * (small.shape[1] / width, len(small) / len(sheet), 1)
        return [line.transformed(from_sheet) for line in lines]
