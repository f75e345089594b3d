"""The public sets, as grey pages with their lines and as crops with their texts."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image as Pillow

from models import packed
from models.gather.lines import page_label, rectangle
from models.gather.sets import CROP_SETS, PAGE_SETS, Annotation, rows
from models.gather.teacher import TEACHERS
from streamtext.binarisation.learnt import tone_of
from streamtext.geometry import Image, grey, resized, straightened

TALLEST = 48
IN_COLOUR = ("words", "seven-segment")  # for the reader of displays and the binariser


def load(path: Path) -> Image:
    """As stored: the labels ignore EXIF rotation."""
    return np.array(Pillow.open(path).convert("RGB"))[..., ::-1].copy()


def webp(picture: Image, quality: int) -> bytes:
    return cv2.imencode(".webp", picture, [cv2.IMWRITE_WEBP_QUALITY, quality])[1].tobytes()


def as_crop(colour: Image) -> bytes:
    tone = tone_of(colour)
    return webp(resized(tone, tone.shape[1] * TALLEST / len(tone), TALLEST) if len(tone) > TALLEST else tone, 75)


def legible_crops(picture: Image, words: list[Annotation], *, tight: bool) -> Iterator[tuple[Image, str]]:
    for outline, text in words:
        quad = rectangle(outline)
        curved = cv2.contourArea(outline.astype(np.float32)) < 0.6 * quad.length * quad.height
        if text is not None and not curved and quad.height >= 6 and quad.length > 0.15 * len(text) * quad.height:
            yield straightened(picture, quad.padded(0.15, 0.1) if tight else quad), text


def gather_pages(sets: Path, name: str) -> None:
    folder, read, longest_side, margin, has_words = PAGE_SETS[name]
    pages, crops = [], []
    for path, words in read(sets / folder):
        colour = load(path)
        scale = min(longest_side / max(colour.shape), 1)
        small = cv2.resize(grey(colour), None, None, scale, scale, cv2.INTER_AREA)
        pages.append((webp(small, 60 if margin else 85), page_label(words, scale, margin, has_words=has_words)))
        for crop, given in legible_crops(colour, words, tight=not margin):
            if text := TEACHERS[name](crop, given) if name in TEACHERS else given:
                crops.append((as_crop(crop), text))
    packed.write(f"pages-{name}", pages)
    packed.write(f"crops-{name}", crops)


def gather_crops(sets: Path, name: str) -> None:
    folder, listing, kept = CROP_SETS[name]
    listed = [row.split("\t", 1) for row in rows(sets / folder / listing) if "\t" in row][kept:]
    if name in IN_COLOUR:
        packed.write(f"colour-{name}", [((sets / folder / file).read_bytes(), text) for file, text in listed])
    packed.write(f"crops-{name}", [(as_crop(load(sets / folder / file)), text) for file, text in listed])


def gather(sets: Path) -> None:
    """A set that is there already is left as it is."""
    photos = sorted(sets.glob("photos/*.jpg"))
    packed.write("photos", [(webp(grey(load(path)), 75), None) for path in photos])
    for name in CROP_SETS | PAGE_SETS:
        if not packed.path_of(f"crops-{name}").exists():
            (gather_pages if name in PAGE_SETS else gather_crops)(sets, name)
