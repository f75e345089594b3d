"""The public sets, as grey pages with their lines and as crops with their texts."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import cv2
import numpy as np
from PIL import Image as Pillow

from models import packed
from models.gather.lines import into_lines, page_label, rectangle, spanning
from models.gather.sets import CROP_SETS, PAGE_SETS, Annotation, rows
from models.gather.teacher import TEACHERS
from streamtext.binarisation.learnt import tone_of
from streamtext.geometry import Image, Quad, grey, resized, straightened
from streamtext.recognition.extent import ROOM

TALLEST = 48
IN_COLOUR = ("words", "seven-segment")  # for the reader of displays and the binariser
IN_LINES = ("born-digital", "scene", "icdar2015", "total-text")  # their words are also cut out as whole lines


def load(path: Path) -> Image:
    """As stored: the labels ignore EXIF rotation."""
    return np.array(Pillow.open(path).convert("RGB"))[..., ::-1].copy()


def webp(picture: Image, quality: int) -> bytes:
    return cv2.imencode(".webp", picture, [cv2.IMWRITE_WEBP_QUALITY, quality])[1].tobytes()


def as_crop(colour: Image) -> bytes:
    tone = tone_of(colour)
    return webp(resized(tone, tone.shape[1] * TALLEST / len(tone), TALLEST) if len(tone) > TALLEST else tone, 75)


def legible(words: list[Annotation]) -> Iterator[tuple[Quad, str]]:
    for outline, text in words:
        quad = rectangle(outline)
        curved = cv2.contourArea(outline.astype(np.float32)) < 0.6 * quad.length * quad.height
        if text is not None and not curved and quad.height >= 6 and quad.length > 0.15 * len(text) * quad.height:
            yield quad, text


def legible_crops(picture: Image, words: list[Annotation], *, tight: bool) -> Iterator[tuple[Image, str]]:
    for quad, text in legible(words):
        yield straightened(picture, quad.padded(0.15, 0.1) if tight else quad), text


def line_crops(picture: Image, words: list[Annotation], *, tight: bool) -> Iterator[tuple[Image, str]]:
    """Runs of words as the recognizer meets them: with their real spaces, and the scene at both ends."""
    texts, outlines = dict(legible(words)), [rectangle(word.outline) for word in words]
    for line in into_lines(list(texts)):
        roomy = spanning(line).padded(ROOM / 2, 0.1 if tight else 0.02)
        if not any(other.overlap(roomy.padded(0, -0.25)) > 0 for other in outlines if other not in line):
            yield straightened(picture, roomy), " ".join(texts[word] for word in line)


def gather_lines(sets: Path, name: str) -> None:
    """Of the pages that are not held out."""
    folder, read, _, margin, _ = PAGE_SETS[name]
    pages = list(read(sets / folder))
    lines = (line_crops(load(path), words, tight=not margin) for path, words in pages[: len(pages) * 19 // 20])
    packed.write(f"crops-{name}-lines", [(as_crop(crop), text) for crop, text in chain.from_iterable(lines)])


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
    for name in IN_LINES:
        if not packed.path_of(f"crops-{name}-lines").exists():
            gather_lines(sets, name)
