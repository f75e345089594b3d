"""Labelled colour strips: drawn and real displays, and print of all kinds, which the network must only recognise."""

import random
import zlib
from collections.abc import Callable
from functools import partial
from random import uniform

import cv2
import numpy as np

from models import packed
from models.packed import Sample
from models.reader import samples as printed
from models.synthesis import camera, corpus, fonts, lettering, meters
from models.synthesis.camera import chance
from models.synthesis.cropping import HEIGHT, framed
from models.synthesis.displays import BLANK, STYLES, display_glyphs
from models.synthesis.meters import Face
from streamtext.geometry import Box, Image, resized
from streamtext.recognition.displays import NOT_A_DISPLAY, NUMERALS

WIDEST = 400


def real_meters(*, held_out: bool) -> list[Sample]:
    """A quarter is held out by the reading's first digits, as some meters were photographed more than once."""
    crops = packed.colour_crops("seven-segment", held_out=None)
    return [(crop, text) for crop, text in crops if (zlib.crc32(text.lstrip("0")[:3].encode()) % 4 == 0) == held_out]


def display_face(styles: tuple[str, ...]) -> Face:
    cells = NUMERALS.strip() + BLANK
    return dict(zip(cells, display_glyphs(cells, styles), strict=True))


def renewed(make: Callable[[], Face]) -> Callable[[], Face]:
    """A face takes longer to design than a strip to draw, so each serves some twenty times."""
    faces = [make() for _ in range(100)]

    def face() -> Face:
        if chance(0.05):
            faces[random.randrange(len(faces))] = make()
        return random.choice(faces)

    return face


def tinted(grey: Image) -> Image:
    """Left grey, or running from one colour to another; bright lamps burn out towards white."""
    if chance(0.3):
        return cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)
    gains = np.array([uniform(0.8, 1.6), uniform(0.2, 1.2), uniform(-0.3, 1)])[random.sample(range(3), 3)]
    offsets = [uniform(0, 255 * max(1 - abs(gain), 0.1)) - 255 * min(gain, 0) for gain in gains]
    colour = cv2.transform(grey, np.column_stack([gains, offsets]))
    return compressed(colour) if chance(0.4) else colour


def compressed(picture: Image) -> Image:
    return cv2.imdecode(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, random.randint(60, 95)])[1], 1)


class Samples:
    def __init__(self) -> None:
        self.printed = printed.Samples()
        self.meters = real_meters(held_out=False)
        self.words = packed.colour_crops("words", held_out=False)
        self.printed_words = [crop for name in ("born-digital", "scene") for crop in packed.crops(name, held_out=False)]
        self.mitred = renewed(meters.mitred_face)
        self.bars = renewed(lambda: display_face(("font", "bars")))
        self.lamps = renewed(lambda: display_face((*STYLES, "lamps", "matrix", "matrix")))

    def draw(self) -> Sample:
        makers = {
            self.meter: 54, self.real_meter: 14, self.display: 15,
            lambda: (self.printed_number()[0], NOT_A_DISPLAY): 10, self.other: 7,
        }  # fmt: skip
        strip, text = random.choices(list(makers), list(makers.values()))[0]()
        return (strip, text) if 6 * len(text) <= strip.shape[1] <= WIDEST else self.draw()

    def meter(self) -> Sample:
        text = meters.reading() if chance(0.85) else corpus.display_text()
        return self.behind_glass(meters.digits_ink(text, self.mitred() if chance(0.75) else self.bars())), text

    def behind_glass(self, ink: Image) -> Image:
        picture = meters.photographed(*meters.cropped(*meters.panel(ink), HEIGHT), self.printed.photos)
        if chance(0.1):
            picture = cv2.cvtColor(picture[..., 1], cv2.COLOR_GRAY2BGR)
        return 255 - picture if chance(0.06) else compressed(picture) if chance(0.15) else picture

    def real_meter(self) -> Sample:
        crop, text = random.choice(self.meters)
        strip = framed(crop, Box.of(crop).grown(0, -0.02 * len(crop)), cv2.BORDER_REPLICATE, wobble=0.4, loose=0.5)
        height, width = len(strip), round(strip.shape[1] * uniform(0.7, 1.05))
        planes = cv2.resize(strip, (width, height)).astype(np.float32)
        planes = cv2.GaussianBlur(planes, (0, 0), uniform(0.3, 1)) if chance(0.3) else planes
        mixing = np.eye(3) * uniform(0.4, 1.1) + [[uniform(-0.15, 0.2) for _ in "bgr"] for _ in "bgr"]
        planes = cv2.transform(planes, mixing[:: random.choice([1, -1])])
        contrast = 3 * np.abs(np.diff(planes[::2, ::4, 1], axis=1)).mean()
        planes += meters.grime(width, height, self.printed.photos)[..., None] * contrast * uniform(0, 1.2)
        return planes.clip(0, 255).astype(np.uint8), text

    def display(self) -> Sample:
        text = corpus.display_text() if chance(0.8) else meters.reading()
        text += f" {corpus.display_text()}" * chance(0.12)
        line = lettering.Lettering(meters.digits_ink(text, self.lamps() if chance(0.8) else self.mitred()), text, [])
        return tinted(self.printed.photographed(line, busy=False, lamps=chance(0.5))[0]), text

    def printed_number(self) -> Sample:
        """In the same settings as displays, so that only the shapes of the digits tell them apart."""
        text = random.choice([meters.reading, corpus.display_text, corpus.display_text, corpus.figure])()
        line = lettering.written(text, fonts.latin_font(everyday=0.5))
        if chance(0.25):
            return self.behind_glass(camera.shrunk(line.ink, 1.3)), line.text
        strip = self.printed.photographed(line, busy=chance(0.2))[0]
        return tinted(resized(strip, strip.shape[1] * random.choice([1, uniform(1, 1.5)]), HEIGHT)), line.text

    def other(self) -> Sample:
        if chance(0.25):
            crop = random.choice(self.words)[0]
            return framed(crop, Box.of(crop), cv2.BORDER_REPLICATE, wobble=0.3, loose=0.4), NOT_A_DISPLAY
        makers = {
            self.printed.latin: 5,
            partial(self.printed.real_crop, self.printed_words): 3,
            self.printed.other_script: 1,
            self.printed.nothing: 2,
        }
        return tinted(random.choices(list(makers), list(makers.values()))[0]()[0][:, :WIDEST]), NOT_A_DISPLAY
