"""The real training pictures, split once into a part to learn from and a part to measure on."""

import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image as Pillow

from streamtext.binarisation.learnt import tone_of
from streamtext.evaluation.icdar import LabelledWord, labelled_pictures
from streamtext.geometry import Box, Image, straightened
from streamtext.sources.stills import load_picture


class Page(NamedTuple):
    picture: Image
    lines: list[list[LabelledWord]]


def is_held_out(path: Path) -> bool:
    """One file in ten, chosen by name so that every recipe agrees."""
    return zlib.crc32(path.name.encode()) % 10 == 0


def load_grey(path: Path) -> Image:
    return np.array(Pillow.open(path).convert("RGB").convert("L"))


def into_lines(words: list[LabelledWord]) -> list[list[LabelledWord]]:
    """ICDAR labels words only; neighbours of a like height on one level make a line."""

    def follows(last: Box, box: Box) -> bool:
        low, high = sorted([last.height, box.height])
        level = min(last.y1, box.y1) - max(last.y0, box.y0) > 0.65 * low
        return level and high < 2 * low and -0.3 * low < box.x0 - last.x1 < 1.1 * high

    lines: list[list[LabelledWord]] = []
    for word in sorted(words):
        line = next((line for line in lines if follows(line[-1].box, word.box)), None)
        if line:
            line.append(word)
        else:
            lines.append([word])
    return lines


def pages(folder: Path, *, held_out: bool) -> list[Page]:
    labelled = labelled_pictures(folder).items()
    return [Page(load_grey(path), into_lines(words)) for path, words in labelled if is_held_out(path) == held_out]


def colour_crops(folder: Path, *, held_out: bool) -> list[tuple[Image, str]]:
    rows = (line.split("\t") for line in (folder / "labels.tsv").read_text("utf-8").splitlines())
    return [(load_picture(folder / name), text) for name, text in rows if is_held_out(folder / name) == held_out]


def crops(folder: Path, *, held_out: bool) -> list[tuple[Image, str]]:
    """In the grey that the reader sees."""
    return [(tone_of(crop), text) for crop, text in colour_crops(folder, held_out=held_out)]


def line_crops(folder: Path, margins: tuple[float, float]) -> list[tuple[Image, str]]:
    """The held-out lines of an ICDAR folder, cut with `margins` in line heights."""
    return [
        (
            straightened(page.picture, Box.around(word.box for word in line).quad.padded(*margins)),
            " ".join(word.text for word in line),
        )
        for page in pages(folder, held_out=True)
        for line in page.lines
    ]
