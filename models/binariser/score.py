"""Compares the binarisers: by Tesseract's errors on real words, and by their pixels on drawn lines."""

import random
from collections.abc import Callable, Sequence
from functools import partial
from typing import get_args

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from models import packed
from models.binariser import tesseract
from models.synthesis import camera, lettering
from streamtext.binarisation import MethodName, binarise, quick_mask
from streamtext.binarisation.clutter import without_clutter
from streamtext.binarisation.enhancing import enhanced
from streamtext.binarisation.thresholds import light_side, text_side
from streamtext.geometry import Image, grey

LINES, TEXT_HEIGHT, MARGIN = 200, 28, 6


def subtitle(photos: list[Image], ink: Image) -> Image:
    """White with a black outline, over a photograph."""
    picture, cover = camera.patch(photos, *ink.shape[::-1], zoom=2), ink / np.float32(255)
    camera.paint(picture, cv2.dilate(cover, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))), 15)
    camera.paint(picture, cover, 240)
    return camera.degraded(picture, 1, 0.5)


def unevenly_lit(ink: Image) -> Image:
    """Dark on light or the reverse, with a quarter of the light at one end."""
    picture = 50 + 0.7 * (ink if camera.chance(0.5) else ~ink)
    return camera.degraded((picture * np.linspace(0.25, 1, ink.shape[1])).astype(np.float32), 1, 0.5)


def pixel_f(masks: Sequence[Image], inks: Sequence[Image]) -> float:
    pairs = [(mask == 0, ink > 127) for mask, ink in zip(masks, inks, strict=True)]
    return float(
        np.mean([2 * (found & true).sum() / (found.sum() + true.sum()) for found, true in pairs if true.any()])
    )


def aided_otsu(crop: Image) -> Image:
    """Otsu between the steps that the thesis's methods get, to show how much of their score is their own."""
    return (~without_clutter(text_side(light_side(grey(enhanced(crop)))))).view(np.uint8) * 255


def main() -> None:
    random.seed(1)
    words = packed.colour_crops("words", held_out=None)
    texts = [tesseract.plain(text) for _, text in words]
    drawn = (lettering.latin(4).ink for _ in range(LINES))
    inks = [np.pad(camera.shrunk(ink, TEXT_HEIGHT / len(ink)), MARGIN) for ink in drawn]
    photos = packed.photos()
    sets = [[subtitle(photos, ink) for ink in inks], [unevenly_lit(ink) for ink in inks]]
    methods: dict[str, Callable[[Image], Image]] = {
        name: partial(binarise, method=name) for name in get_args(MethodName)
    }
    methods |= {"quick_mask": quick_mask, "otsu, aided": aided_otsu}
    print("| method | character error on words | pixel F, outlined | pixel F, uneven light |")
    for name, method in methods.items():
        said = tesseract.read([method(crop) for crop, _ in words])
        error = sum(map(Levenshtein.distance, said, texts)) / sum(map(len, texts))
        scores = [error, *(pixel_f([method(line) for line in lines], inks) for lines in sets)]
        print(f"| {name} |", " | ".join(f"{score:.3f}" for score in scores), "|", flush=True)


if __name__ == "__main__":
    main()
