"""Fit the choice among the locator's bands, and score the lines found in other pictures. Run it after training."""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from models import packed, perceptron
from models.packed import MarkedLine, MarkedPage
from models.reading.pictures import overlaid, without_text
from models.synthesis import pages
from streamtext.detection import selection
from streamtext.detection.locator import Locator
from streamtext.frame import Frame
from streamtext.geometry import Quad, overlaps

REAL = {
    "born-digital": 200,
    "scene": 130,
    "icdar2015": 200,
    "total-text": 100,
    "msra": 40,
    "korean": 40,
    "receipts": 20,
}
DRAWN = {"letter": 6, "letter-12mp": 3, "letter-turned": 6, "columns": 5, "screen": 3, "table": 24, "vertical": 20}
DRAWN |= {"keypad": 70, "score-bug": 80, "caption": 120, "sign": 50, "sign-turned": 30, "sign-mirrored": 10}
WHOLE = 0.5, 0.65, 0.8  # intersections over union with a true line
FOUND = 0.6
MANY = 30  # bands; those of a fuller picture are much alike, so only some are taken


def pictures(photos: list[Path], *, held_out: bool) -> Iterator[tuple[str, MarkedPage]]:
    for name, count in REAL.items():
        yield from ((name, page) for page in packed.pages(name, held_out=held_out)[:count])
        packed.read.cache_clear()
    for kind, count in DRAWN.items():
        for seed in range(-count // 2, 0) if held_out else range(count):
            picture, lines = pages.drawn(kind, seed, photos)
            yield kind, MarkedPage(picture, [MarkedLine(line.quad, None) for line in lines], [])
    random.seed(f"locator {held_out}")
    grounds = packed.photos()
    for ground in grounds[held_out :: 1 + 2 * held_out]:
        for made in overlaid(grounds), without_text(ground, grounds):
            yield made.group, MarkedPage(made.frame().luma, [MarkedLine(label.quad, None) for label in made.labels], [])


def compared(quads: list[Quad], page: MarkedPage) -> tuple[NDArray[np.float64], ...]:
    """The intersection over union of each quad with each true line; the share of it that is on text; if it counts."""
    lines = [line.quad.padded(0.1, 0.07) for line in page.lines]
    areas, true_areas = (np.array([quad.length * quad.height for quad in group]) for group in (quads, lines))
    shared = overlaps(quads, lines) * np.minimum.outer(areas, true_areas)
    on_text, outlines = shared.sum(1) / areas, [np.float32(outline) for outline in page.ignored]
    ignored = [
        any(cv2.pointPolygonTest(outline, quad.box.centre, False) >= 0 for outline in outlines) for quad in quads
    ]
    return shared / (np.add.outer(areas, true_areas) - shared), on_text, (on_text > 0.5) | ~np.array(ignored, bool)


def fit(photos: list[Path]) -> None:
    locators = Locator(still=True), Locator()
    clues, truths, rng = [], [], np.random.default_rng(0)
    for number, (_, page) in enumerate(pictures(photos, held_out=False)):
        if bands := locators[number % len(locators)].bands(Frame(page.picture)):
            fits, on_text, counts = compared([band.quad for band in bands], page)
            counts &= rng.random(len(bands)) ** 2 < MANY / len(bands)
            clues.append(selection.clues_of(bands, selection.rivals_of(bands))[counts])
            truths.append(np.column_stack([on_text > 0.5, fits.max(1, initial=0)[:, None] > WHOLE])[counts])
    file, name = selection.MODEL
    perceptron.store(file, perceptron.fit(name, np.vstack(clues), np.vstack(truths), units=24, ridge=10))


def report(photos: list[Path]) -> None:
    locators = {"still": Locator(still=True), "video": Locator()}
    tallies = defaultdict(lambda: defaultdict(lambda: np.zeros(3)))
    for name, page in pictures(photos, held_out=True):
        for mode, locator in locators.items():
            fits, _, counts = compared([line.quad for line in locator.detect(Frame(page.picture))], page)
            tallies[name][mode] += (fits.max(0, initial=0) > FOUND).sum(), len(page.lines), counts.sum()
    for name, modes in tallies.items():
        counts = (
            f"{mode}: {hit:4.0f} of {true:4.0f}, and {said - hit:3.0f} others"
            for mode, (hit, true, said) in modes.items()
        )
        print(f"{name:14}", *counts, sep="   ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="a folder of JPEG backgrounds")
    photos = sorted(parser.parse_args().photos.glob("*.jpg"))
    fit(photos)
    report(photos)


if __name__ == "__main__":
    main()
