"""Labelled strips for the reader: drawn text, real crops, and things that are not text."""

import random
from pathlib import Path
from random import uniform

import cv2
import numpy as np

from models import real
from models.synthesis import camera, corpus, fonts, lettering
from models.synthesis.camera import chance
from streamtext.geometry import Box, Image, resized
from streamtext.recognition.lattice import OTHER_SCRIPT

HEIGHT = 32
KNOWN = set(corpus.ALPHABET + OTHER_SCRIPT)
Sample = tuple[Image, str]


def framed(picture: Image, box: Box, border: int, *, wobble: float, loose: float) -> Image:
    """`box` of `picture`, as an imperfect detector would cut it: uneven margins, slant, tilt and perspective."""
    size = box.height
    left, right = (size * uniform(-0.02, 0.45) * loose for _ in "lr")
    top, bottom = (size * uniform(-0.04, 0.3) * loose for _ in "tb")
    outer = Box(box.x0 - left, box.y0 - top, box.x1 + right, box.y1 + bottom)
    corners = np.array(outer.quad, np.float32)
    if chance(wobble):
        corners[:2, 0] += (slant := size * uniform(-0.2, 0.12))
        corners[2:, 0] -= slant
        corners[[0, 3], 0] -= abs(slant)
        corners[[1, 2], 0] += abs(slant)
    if chance(wobble):  # text that runs uphill, or into the distance, leaves wedges of margin
        corners[:, 1] += [size * sign * uniform(0, 0.45) * chance(0.5) for sign in (-1, -1, 1, 1)]
    height = (corners[2:, 1].sum() - corners[:2, 1].sum()) / 2
    width = max(round((corners[1, 0] - corners[0, 0]) * HEIGHT / height * 1.3 ** uniform(-0.8, 1)), 12)
    fine = 2 if height > 1.7 * HEIGHT else 1
    transform = cv2.getPerspectiveTransform(corners, np.array(Box(0, 0, width * fine, HEIGHT * fine).quad, np.float32))
    return resized(
        cv2.warpPerspective(picture, transform, (width * fine, HEIGHT * fine), borderMode=border), width, HEIGHT
    )


def with_neighbours(ink: Image) -> tuple[Image, Box]:
    """`ink` amid what a crop often catches: the edges of the lines above and below, a rule, a frame."""
    height, width = ink.shape
    margin = max(height, 24)
    sheet = cv2.copyMakeBorder(ink, margin, margin, margin, margin, cv2.BORDER_CONSTANT)
    box = Box(margin, margin, margin + width, margin + height)
    mirrored = sheet[:, ::-1].copy()
    for side in (-1, 1):
        if chance(0.15):
            shift = np.array([[1, 0, uniform(-40, 40)], [0, 1, side * (height + margin * uniform(0.1, 0.4))]])
            sheet |= cv2.warpAffine(mirrored, shift, sheet.shape[::-1], flags=cv2.INTER_NEAREST)
    if chance(0.1):
        x0, y0, x1, y1 = map(int, box.grown(margin * uniform(0.25, 0.8), margin * uniform(0.12, 0.35)))
        cv2.rectangle(sheet, (x0, y0 - margin * chance(0.5)), (x1, y1), random.randint(100, 255), random.randint(1, 4))
    if chance(0.05):  # an arch
        columns, rows = np.meshgrid(*(np.arange(n, dtype=np.float32) for n in sheet.shape[::-1]))
        rise = uniform(-0.4, 0.4) * height
        sheet = cv2.remap(
            sheet, columns, rows + rise * ((2 * columns / sheet.shape[1] - 1) ** 2 - 0.3), cv2.INTER_LINEAR
        )
        box = box.grown(0, abs(rise) / 3)
    return sheet, box.grown(0, max(20 - height, 0) / 2)


class Samples:
    def __init__(self, data: Path) -> None:
        self.photos = camera.load_photos(data / "photos")
        self.pages = [page for name in ("born-digital", "scene") for page in real.pages(data / name, held_out=False)]
        self.lines = [(page.picture, line) for page in self.pages for line in page.lines]
        self.words = real.crops(data / "words", held_out=False)
        self.meters = real.crops(data / "seven-segment", held_out=False)

    def draw(self) -> Sample:
        makers = {
            self.latin: 50, self.subtitle: 16, self.display: 5, self.meter: 6,
            self.other_script: 3.5, self.nothing: 2.5, self.real_line: 11,
            lambda: self.real_crop(self.words): 8, lambda: self.real_crop(self.meters): 1.5,
        }  # fmt: skip
        strip, text = random.choices(list(makers), list(makers.values()))[0]()
        fits = strip.shape[1] <= 480 and strip.shape[1] >= 5 * len(text) and set(text) <= KNOWN
        return (255 - strip if chance(0.15) else strip, text) if fits else self.draw()

    def latin(self) -> Sample:
        count = random.choices([1, 2, 3, 4, 5], [56, 22, 12, 7, 3])[0]
        return self.photographed(lettering.latin(count), busy=chance(0.15 if count == 1 else 0.35))

    def subtitle(self) -> Sample:
        """Level, and often with room at its ends, where a dash must be told from what the picture holds."""
        line = lettering.written(corpus.dialogue(random.randint(1, 4)), fonts.latin_font(everyday=0.7))
        ink, box = with_neighbours(line.ink) if chance(0.4) else (line.ink, Box.of(line.ink))
        left, right = (max(box.height, 28) * uniform(0, 1.5) * chance(0.6) for _ in "lr")
        box = Box(box.x0 - left, box.y0, box.x1 + right, box.y1).grown(0, max(24 - box.height, 0) / 2)
        ink = framed(ink, box, cv2.BORDER_CONSTANT, wobble=0.03, loose=1)
        ground = camera.patch(self.photos, *ink.shape[::-1], uniform(0.5, 3))
        if boxed := chance(0.2):
            x, _, width, _ = cv2.boundingRect(ink)
            ground[:, max(x - (edge := random.randint(1, 9)), 0) : x + width + edge] *= uniform(0, 0.45)
        camera.letter(ground, ink, 0.7 * HEIGHT, busy=not boxed)
        return self.seen(ground, uniform(0.45, 0.9) if chance(0.4) else 1, 0.5), line.text

    def other_script(self) -> Sample:
        return self.photographed(lettering.other_script(random.randint(0, 2)), busy=chance(0.3))

    def display(self) -> Sample:
        return self.photographed(lettering.display(), busy=False, lamps=chance(0.4))

    def meter(self) -> Sample:
        """A liquid crystal display, loosely cropped: faint, with units and a bezel around it and glare on it."""
        line = lettering.meter()
        ink, box = with_neighbours(cv2.erode(line.ink, np.ones((random.randint(1, 2),) * 2, np.uint8)))
        for _ in range(random.randint(0, 3)):
            print_ = camera.shrunk(lettering.unit().ink, uniform(0.3, 0.6))
            beside = box.x1 + uniform(2, 10), uniform(box.y0, box.y1)
            x, y = random.choice(
                [beside, (uniform(0, box.x1), box.y1 + 3), (uniform(0, box.x1), box.y0 - 3 - len(print_))]
            )
            cell = ink[Box.of(print_).moved(round(x), round(y)).slices]
            cell |= print_[: cell.shape[0], : cell.shape[1]]
        ink = framed(ink, box.grown(box.height * uniform(0, 0.4), 0), cv2.BORDER_CONSTANT, wobble=0.5, loose=1.3)
        ink = resized(ink, min(ink.shape[1] * uniform(1.1, 2.6), 240), HEIGHT)
        width = ink.shape[1]
        ground = uniform(90, 200) * (1 + uniform(0, 0.2) * camera.swell(width, HEIGHT))
        ground *= 1 - ink / np.float32(255) * uniform(0.2, 0.8) * (1 + 0.25 * camera.swell(width, HEIGHT)).clip(0.4)
        if chance(0.35):
            corners = np.array([(uniform(-20, width + 20), uniform(-30, 60)) for _ in range(3)], np.int32)
            glare = cv2.blur(cv2.fillConvexPoly(np.zeros_like(ground), corners, uniform(0.15, 0.55)), (5, 5))
            camera.paint(ground, glare, random.choice([0, 255]))
        ground += camera.patch(self.photos, width, HEIGHT, 2) * uniform(0, 0.15)
        return self.seen(ground, uniform(0.6, 1), 0.7), line.text

    def photographed(self, line: lettering.Lettering, *, busy: bool, lamps: bool = False) -> Sample:
        ink, box = with_neighbours(line.ink)
        if chance(0.12):
            ink = cv2.dilate(ink, np.ones((random.randint(1, 3), random.randint(2, 3)), np.uint8))
        if chance(0.12):  # a detector that ran on past an end
            box = box.grown(run_on := box.height * uniform(0, 0.6), 0).moved(random.choice([-run_on, run_on]), 0)
        ink = framed(ink, box, cv2.BORDER_CONSTANT, wobble=0.1 if busy else 0.3, loose=random.choice([0.4, 1, 1]))
        height, width = ink.shape
        if lamps and chance(0.5):  # bloom
            ink = cv2.addWeighted(ink, 1, cv2.GaussianBlur(ink, (0, 0), uniform(1, 3)), uniform(0.2, 0.9), 0)
        if lamps and chance(0.4):  # a rolling shutter catches multiplexed lamps half lit
            rows = np.sin(np.arange(height) * uniform(0.1, 0.6) + uniform(0, 7))[:, None]
            ink = (ink * (1 - uniform(0.15, 0.5) * (rows > 0.3))).astype(np.uint8)
        ground = camera.patch(self.photos, width, height, uniform(0.5, 3))
        if not busy:
            ground = (ground - ground.mean()) * random.choice([0, 0.1, 0.2, 0.45]) + np.float32(uniform(5, 240))
        elif chance(0.25):  # white on near white, where only the outline shows the letters
            ground = 255 - (255 - ground) * np.float32(uniform(0.05, 0.5))
        camera.letter(ground, ink, 0.7 * height, busy=busy)
        return self.seen(ground, uniform(0.33, 0.9) if chance(0.5) else 1, 1), line.text

    def nothing(self) -> Sample:
        return self.seen(camera.patch(self.photos, random.randint(24, 160), HEIGHT, uniform(0.4, 3)), 1, 1), ""

    def real_line(self) -> Sample:
        picture, line = random.choice(self.lines)
        first = random.randrange(len(line))
        words = line[first : first + random.choice([1, 1, 2, 3, 4])]
        box = Box.around(word.box for word in words)
        # A margin must not show the word next door, which the label leaves out.
        loose = 1 if len(words) == len(line) else 0.45
        strip = framed(picture, box, cv2.BORDER_REPLICATE, wobble=0.25 * (loose == 1), loose=loose)
        return self.varied(strip, sharp=box.height > 20), " ".join(word.text for word in words)

    def real_crop(self, crops: list[Sample]) -> Sample:
        picture, text = random.choice(crops)
        box = Box.of(picture).grown(0, -0.04 * len(picture))
        strip = framed(picture, box, cv2.BORDER_REPLICATE, wobble=0.35, loose=0.45)
        return self.varied(strip, sharp=len(picture) > 28), text

    def varied(self, strip: Image, *, sharp: bool) -> Image:
        plane = cv2.normalize(strip.astype(np.float32), None, 0, 1, cv2.NORM_MINMAX).clip(0) ** 1.6 ** uniform(-1, 1)
        plane = plane * 200 + camera.patch(self.photos, *strip.shape[::-1], 2) * uniform(0, 0.25) * chance(0.4)
        return self.seen(plane, uniform(0.45, 1) if sharp and chance(0.4) else 1, 0.7 if sharp else 0.3)

    @staticmethod
    def seen(plane: camera.Plane, detail: float, severity: float) -> Image:
        return resized(camera.degraded(plane, detail, severity), *plane.shape[::-1])
