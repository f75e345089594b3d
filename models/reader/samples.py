"""Labelled strips for the readers: drawn text, real crops, and things that are not text."""

import random
from functools import partial
from itertools import accumulate
from random import uniform

import cv2
import numpy as np

from models import packed
from models.packed import Sample
from models.synthesis import camera, corpus, effects, fonts, lettering, screens, symbols
from models.synthesis.camera import chance
from models.synthesis.cropping import HEIGHT, bent, framed, with_neighbours
from models.synthesis.emblems import emblems
from models.synthesis.scripts import ALPHABET, OTHER_SCRIPT
from streamtext.geometry import Box, Image, resized

WIDEST = 700
KNOWN = set(ALPHABET + OTHER_SCRIPT)
BOLD = rf"({fonts.EVERYDAY.pattern}).*(Bold|Black)|^(Anton|Bebas|Luckiest|Bangers)"
DOT_MATRIX_FONTS = r"Mono(?!t).*Regular|DejaVuSansMono\.|DotGothic|Hack-Regular"
REAL = {  # shares
    "words": 3, "born-digital": 2, "scene": 2, "icdar2015": 9, "total-text": 9, "vintext": 6, "vintext-more": 3,
    "korean": 1.2, "msra": 0.4, "receipts": 16, "seven-segment": 0.5, "instruments": 0.7,
}  # fmt: skip
REAL_LINES = {"born-digital-lines": 3, "scene-lines": 3, "icdar2015-lines": 14, "total-text-lines": 10}
EXACT_TEXTS = {  # shares
    symbols.price: 4, symbols.quantity: 3, symbols.serial: 6, symbols.source_code: 4, symbols.link: 4.5,
    symbols.capital_i: 5, symbols.spanish_dialogue: 2, symbols.signed_number: 0.7, symbols.zeros_and_ohs: 5,
    symbols.not_raised: 3,
}  # fmt: skip


def least_detail(text: str) -> float:
    """By how much a strip may shrink and stay legible."""
    return 0.26 if text.isascii() else 0.4 if max(text) > "\u0dff" else 0.32


class Samples:
    """Draws labelled strips. `other_scripts` scales their share: a Latin reader need only tell that they are not."""

    def __init__(self, other_scripts: float = 1) -> None:
        self.photos = packed.backgrounds()
        fonts.load_all()
        makers = {
            self.latin: 31, self.subtitle: 10, self.shouted: 2, self.cells: 1.5,
            self.exact: 70, self.decorated: 5, self.dot_matrix: 1.5,
            self.other_script: 15 * other_scripts, self.other_subtitle: 25 * other_scripts,
            self.column: 2.2 * other_scripts, self.unread: 0.8,
            self.display: 3.5, self.meter: 2, self.nothing: 2, self.emblem: 1.5,
        }  # fmt: skip
        for name, share in (REAL | REAL_LINES).items():
            makers[partial(self.real_crop, packed.crops(name, held_out=False))] = share
        self._makers, self._shares = list(makers), list(accumulate(makers.values()))

    def draw(self) -> Sample:
        strip, text = random.choices(self._makers, cum_weights=self._shares)[0]()
        fits = 6.5 * len(text) <= strip.shape[1] <= WIDEST and set(text) <= KNOWN
        return (255 - strip if chance(0.15) else strip, text) if fits else self.draw()

    def latin(self) -> Sample:
        count = random.choices([1, 2, 3, 4, 5], [62, 19, 10, 6, 3])[0]
        return self.photographed(lettering.latin(count), busy=chance(0.15 if count == 1 else 0.35))

    def exact(self) -> Sample:
        """Text in which one character is the message, on a screen, in a subtitle or in a photograph."""
        write = random.choices(list(EXACT_TEXTS), list(EXACT_TEXTS.values()))[0]
        if write is symbols.zeros_and_ohs:
            font = random.choice(random.choice(fonts.monospaced_families(marks_zero=chance(0.75))))
        elif chance(0.6 if write in (symbols.serial, symbols.source_code, symbols.not_raised) else 0.05):
            font = random.choice(fonts.matching(fonts.MONOSPACED))
        else:
            font = fonts.latin_font(everyday=0.55)
        text = write() if font.marks_zero else symbols.with_usual_zeros(write())
        underline = "_" not in text and chance(0.8 if write is symbols.link else 0.03)
        if chance(0.3 if write in (symbols.capital_i, symbols.spanish_dialogue) else 0.75):
            font = font.at_size(random.choice(screens.SIZES))
            return self.on_screen(screens.typed(text, font, underline=underline), font.size)
        line = screens.typed(text, font, underline=underline)
        is_overlaid = chance(0.8 if write in (symbols.capital_i, symbols.spanish_dialogue) else 0.3)
        return self.overlaid(line) if is_overlaid else self.photographed(line, busy=False)

    def on_screen(self, line: lettering.Lettering, size: int) -> Sample:
        cover = (screens.cut_out(line, size) / np.float32(255)) ** 1.4 ** uniform(-1, 1)
        paper, ink = uniform(170, 255), uniform(0, 100)
        plane = paper + (ink - paper) * cover
        detail = uniform(0.4, 1) if size == fonts.SIZE else 1
        return self.seen(255 - plane if chance(0.25) else plane, detail, 0.35 * chance(0.5)), line.text

    def decorated(self) -> Sample:
        """A word or two on a button, beside an icon, seen from the side, or as a glowing sign."""
        effect = random.choice([effects.in_button, effects.beside_icon, effects.receding, None])
        font = fonts.latin_font(0.5) if effect else random.choice(fonts.matching(fonts.HANDWRITTEN))
        line = lettering.written(corpus.label(random.randint(1, 2)), font)
        return self.photographed(effect(line) if effect else line, busy=False, lamps=not effect)

    def dot_matrix(self) -> Sample:
        font = random.choice(fonts.matching(DOT_MATRIX_FONTS)).at_size(random.choice([11, 13, 15]))
        text = symbols.instrument_reading() if chance(0.6) else corpus.label(1)
        return self.photographed(effects.dot_matrix(screens.typed(text, font)), busy=False, lamps=chance(0.3))

    def subtitle(self) -> Sample:
        return self.overlaid(lettering.written(corpus.dialogue(random.randint(1, 5)), fonts.latin_font(everyday=0.65)))

    def shouted(self) -> Sample:
        """Bold capitals in an outline so heavy that it fills the spaces."""
        font = random.choice(fonts.matching(BOLD))
        return self.overlaid(lettering.written(corpus.dialogue(random.randint(2, 4)).upper(), font), heavy=True)

    def cells(self) -> Sample:
        """Neighbouring cells of a score bug, where a change of ground stands for the space."""
        font, parts = fonts.latin_font(0.5), []
        lines = [lettering.written(corpus.cell(), font) for _ in range(random.randint(2, 4))]
        for line in lines:
            side, ink = random.randint(5, 22), line.ink[:HEIGHT]
            top = (HEIGHT - len(ink)) // 2
            ink = np.pad(ink, ((top, HEIGHT - len(ink) - top), (side, side)))
            parts.append(ground := np.full(ink.shape, uniform(0, 255), np.float32))
            camera.letter(ground, ink, 0.3 * HEIGHT, busy=False)
        return self.seen(np.hstack(parts), uniform(0.4, 1), 0.6), " ".join(line.text for line in lines)

    def other_subtitle(self) -> Sample:
        return self.overlaid(lettering.other_script(random.randint(1, 5), everyday=0.65))

    def column(self) -> Sample:
        return self.photographed(lettering.column(random.randint(1, 4)), busy=chance(0.4))

    def unread(self) -> Sample:
        return self.photographed(lettering.unread_script(random.randint(1, 2)), busy=chance(0.4))

    def overlaid(self, line: lettering.Lettering, *, heavy: bool = False) -> Sample:
        """Level, and often with room at its ends, where a dash must be told from what the picture holds."""
        ink, box = with_neighbours(line.ink) if chance(0.4) else (line.ink, Box.of(line.ink))
        left, right = (max(box.height, 28) * uniform(0, 1.5) * chance(0.45) for _ in "lr")
        box = Box(box.x0 - left, box.y0, box.x1 + right, box.y1).grown(0, max(24 - box.height, 0) / 2)
        ink = framed(ink, box, cv2.BORDER_CONSTANT, wobble=0.03, loose=1)
        ground = camera.patch(self.photos, *ink.shape[::-1], uniform(0.5, 3))
        if boxed := chance(0.2):
            x, _, width, _ = cv2.boundingRect(ink)
            ground[:, max(x - (edge := random.randint(1, 9)), 0) : x + width + edge] *= uniform(0, 0.45)
        elif chance(0.12):  # white on near white, where only the outline shows the letters
            ground = 255 - (255 - ground) * np.float32(uniform(0.05, 0.5))
        behind = ground.copy()
        camera.letter(ground, ink, 0.7 * HEIGHT, busy=not boxed, heavy=heavy)
        if chance(0.06):  # fading
            ground += (behind - ground) * np.float32(uniform(0.1, 0.55))
        return self.seen(ground, uniform(least_detail(line.text) + 0.06, 0.9) if chance(0.55) else 1, 0.5), line.text

    def other_script(self) -> Sample:
        return self.photographed(lettering.other_script(random.choice([1, 1, 2, 2, 3, 4])), busy=chance(0.3))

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
        ink = resized(ink, min(ink.shape[1] * uniform(1.1, 2.6), 300), HEIGHT)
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
        if not busy and line.text.isascii() and chance(0.12):
            ink, box = bent(ink, box)
        if chance(0.12) and line.text.isascii():
            ink = cv2.dilate(ink, np.ones((random.randint(1, 3), random.randint(2, 3)), np.uint8))
        if chance(0.12):  # a detector that ran on past an end
            box = box.grown(run_on := box.height * uniform(0, 0.6), 0).moved(random.choice([-run_on, run_on]), 0)
        ink = framed(
            ink, box, cv2.BORDER_CONSTANT, wobble=0.1 if busy else 0.3, loose=random.choice([0.4, 0.4, 1, 1, 1, 1.7])
        )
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
        if not busy and line.text.isascii() and chance(0.2):  # out of focus, and with the scene showing through
            ground = cv2.GaussianBlur(ground, (0, 0), uniform(0.8, 2))
            ground += (camera.patch(self.photos, width, height, uniform(0.7, 3)) - ground) * np.float32(
                uniform(0, 0.25)
            )
        return self.seen(ground, uniform(least_detail(line.text), 0.85) if chance(0.6) else 1, 1), line.text

    def nothing(self) -> Sample:
        return self.seen(
            camera.patch(self.photos, random.randint(24, random.choice([70, 200])), HEIGHT, uniform(0.4, 3)), 1, 1
        ), ""

    def emblem(self) -> Sample:
        return self.photographed(lettering.Lettering(emblems(self.photos), "", []), busy=False)

    def real_crop(self, crops: list[Sample]) -> Sample:
        picture, text = random.choice(crops)
        box = Box.of(picture).grown(0, -0.05 * len(picture))
        strip = framed(picture, box, cv2.BORDER_REPLICATE, wobble=0.35, loose=0.5)
        strip = resized(strip, WIDEST, HEIGHT) if WIDEST < strip.shape[1] < 1.3 * WIDEST else strip
        return self.varied(strip, sharp=len(picture) > 28), text

    def varied(self, strip: Image, *, sharp: bool) -> Image:
        plane = cv2.normalize(strip.astype(np.float32), None, 0, 1, cv2.NORM_MINMAX).clip(0) ** 1.6 ** uniform(-1, 1)
        plane = plane * 200 + camera.patch(self.photos, *strip.shape[::-1], 2) * uniform(0, 0.25) * chance(0.4)
        return self.seen(plane, uniform(0.35, 1) if sharp and chance(0.4) else 1, 0.7 if sharp else 0.3)

    @staticmethod
    def seen(plane: camera.Plane, detail: float, severity: float) -> Image:
        return resized(camera.degraded(plane, detail, severity), *plane.shape[::-1])
