"""Labelled pictures, and what the locator finds in them."""

import random
from collections.abc import Iterator
from pathlib import Path
from random import uniform
from typing import NamedTuple

import cv2
import numpy as np

from models import packed
from models.gather.lines import rectangle
from models.gather.sets import PAGE_SETS
from models.locator.overlays import add_decoy, add_emblems, any_height
from models.reading.cache import cached, version_of
from models.synthesis import camera, corpus, fonts, lettering, pages, screens, symbols
from streamtext.detection import Detection
from streamtext.detection.locator import Locator
from streamtext.frame import Frame
from streamtext.geometry import Box, Image, Quad
from streamtext.recognition.scripts import reordered
from streamtext.sources.stills import load_picture

REAL = ("born-digital", "scene", "icdar2015", "total-text", "msra", "korean", "receipts")
WIDENED = ("born-digital", "scene")  # too few are held out, so half of those that the networks saw are added
MARKED = ("♪ {} ♪", "- {}", "{} ?", "{}...")
EXACT = symbols.price, symbols.quantity, symbols.source_code, symbols.spanish_dialogue
SHEETS = ("keypad", "score-bug", "sign", "sign", "table")


class Label(NamedTuple):
    quad: Quad
    text: str | None
    """None if it is illegible, and empty if the set does not say."""


class Picture(NamedTuple):
    group: str
    file: bytes
    labels: list[Label]

    @classmethod
    def of(cls, group: str, image: Image, labels: list[Label]) -> "Picture":
        return cls(group, cv2.imencode(".png", image)[1].tobytes(), labels)

    def frame(self) -> Frame:
        return Frame.from_array(cv2.imdecode(np.frombuffer(self.file, np.uint8), cv2.IMREAD_UNCHANGED))


def real(sets: Path) -> Iterator[Picture]:
    for name in REAL:
        folder, read, longest_side, *_ = PAGE_SETS[name]
        every = list(read(sets / folder))
        for path, words in every[len(every) * 19 // 20 :] + every[: len(every) * 19 // 20 : 2] * (name in WIDENED):
            image = load_picture(path)
            scale = min(longest_side / max(image.shape), 1)
            labels = [Label(rectangle(word.outline * scale), word.text) for word in words]
            yield Picture.of(name, cv2.resize(image, None, None, scale, scale, cv2.INTER_AREA), labels)


def overlaid(photos: list[Image]) -> Picture:
    """A few lines as subtitles and signs have them, among shapes that are no text."""
    ground, labels, top = camera.patch(photos, 480, 256, any_height(0.8, 3)), [], random.randint(0, 30)
    for _ in range(random.choice([0, 1, 2])):
        random.choice([add_decoy, lambda plane: add_emblems(plane, photos)])(ground[:, random.randint(0, 250) :])
    makers = {
        lambda: lettering.written(corpus.dialogue(random.randint(1, 4)), fonts.latin_font(everyday=0.7)): 8,
        lambda: lettering.written(random.choice(MARKED).format(corpus.sentence(2)), fonts.latin_font(0.9)): 2,
        lambda: lettering.written(random.choice([corpus.few_digits, corpus.cell])(), fonts.latin_font(everyday=0.6)): 4,
        lambda: lettering.other_script(random.randint(1, 4), everyday=0.7): 8,
        lambda: lettering.unread_script(random.randint(1, 3)): 1.5,
        lambda: screens.typed(random.choice(EXACT)(), fonts.latin_font(everyday=1)): 5,
        lettering.display: 2,
        lambda: lettering.written("-" + symbols.amount(), fonts.latin_font(everyday=0.6)): 1,
    }  # fmt: skip
    while True:
        line, height = random.choices(list(makers), list(makers.values()))[0](), any_height(11, 44)
        ink = np.pad(camera.shrunk(line.ink, min(height / 34, 440 / line.ink.shape[1])), 6)
        box = Box.of(ink).moved(random.randint(0, ground.shape[1] - ink.shape[1]), top)
        if box.y1 > len(ground):
            return Picture.of("drawn lines", camera.degraded(ground, 1, 0.5), labels)
        camera.letter(ground[box.slices], ink, height, busy=True)
        labels.append(Label(box.grown(-6, -6).quad, reordered(line.text)))
        top = round(box.y1 + height * uniform(0.2, 2))


def without_text(photo: Image, photos: list[Image]) -> Picture:
    """Turned and enlarged, as the locator never saw it; half with frames, windows and blocks."""
    plane = camera.shrunk(np.ascontiguousarray(np.rot90(photo, random.randint(0, 3))), uniform(1, 2))[:480, :640]
    plane = plane.astype(np.float32)
    for _ in range(random.choice([0, 4])):
        corner = plane[random.randint(0, max(len(plane) - 224, 0)) :, random.randint(0, max(plane.shape[1] - 224, 0)) :]
        add_emblems(corner, photos) if camera.chance(0.7) else add_decoy(corner)
    return Picture.of("no text", camera.degraded(plane, 1, 0.5), [])


@cached
def pictures(sets: Path, seed: int, count: int) -> list[Picture]:
    random.seed(seed)
    np.random.seed(seed)
    cv2.setRNGSeed(seed)
    photos, files = packed.backgrounds(), sorted(sets.glob("photos/*.jpg"))
    found = [*real(sets), *(overlaid(photos) for _ in range(count))]
    found += [without_text(photo, photos) for photo in packed.photos() * 2]
    for number in range(count // 5):
        image, lines = pages.drawn(SHEETS[number % len(SHEETS)], 1000 * seed + number, files)
        found.append(Picture.of("drawn sheets", image, [Label(*line) for line in lines]))
    return found


@cached
def detections_of(version: str, sets: Path, seed: int, count: int) -> list[list[Detection]]:
    locator = Locator(still=True)
    return [locator.detect(picture.frame()) for picture in pictures(sets, seed, count)]


def detections(sets: Path, seed: int, count: int) -> list[list[Detection]]:
    return detections_of(
        version_of("weights/locator.*", "weights/selection.*", "detection/[bls]*.py"), sets, seed, count
    )
