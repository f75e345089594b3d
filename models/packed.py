"""The real pictures that models.gather packed, split once into a part to learn from and a part to measure on.

A set is a zip of the pictures `0`, `1`, ... and of `labels.json`, a list in the same order.
"""

import json
import os
import random
import unicodedata
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.geometry import Box, Image, Quad

DATA = Path(os.environ.get("TRAINING_DATA", "build/data"))
Sample = tuple[Image, str]


class MarkedLine(NamedTuple):
    quad: Quad
    words: list[tuple[float, float]] | None  # where each starts and ends, in shares of the length, if known

    def transformed(self, matrix: NDArray[np.floating]) -> "MarkedLine":
        return MarkedLine(Quad.of(cv2.transform(np.array([self.quad], float), matrix)[0]), self.words)


class MarkedPage(NamedTuple):
    picture: Image
    lines: list[MarkedLine]
    ignored: list[NDArray[np.floating]]  # outlines of illegible and curved text


def path_of(name: str) -> Path:
    return DATA / f"{name}.zip"


def write(name: str, items: list[tuple[bytes, Any]]) -> None:
    with zipfile.ZipFile(partial := path_of(name).with_suffix(".part"), "w") as archive:
        for number, (picture, _) in enumerate(items):
            archive.writestr(str(number), picture)
        archive.writestr("labels.json", json.dumps([label for _, label in items]), zipfile.ZIP_DEFLATED)
    partial.replace(path_of(name))
    print(f"{name}: {len(items)}", flush=True)


@cache
def read(name: str, *, held_out: bool | None) -> list[tuple[Image, Any]]:
    """The last twentieth is held out, so that the words of one picture stay together. None gives both parts."""
    mode = cv2.IMREAD_COLOR if name.startswith("colour") else cv2.IMREAD_GRAYSCALE
    with zipfile.ZipFile(path_of(name)) as archive, ThreadPoolExecutor() as pool:
        labels = json.loads(archive.read("labels.json"))
        numbers = [n for n in range(len(labels)) if held_out in (None, n >= len(labels) * 19 // 20)]
        files = [np.frombuffer(archive.read(str(number)), np.uint8) for number in numbers]
        pictures = pool.map(lambda file: cv2.imdecode(file, mode), files)
        return [(picture, labels[number]) for picture, number in zip(pictures, numbers, strict=True)]


def pages(name: str, *, held_out: bool) -> list[MarkedPage]:
    return [
        MarkedPage(
            picture,
            [MarkedLine(Quad.of(np.array(line["quad"])), line["words"]) for line in label["lines"]],
            [np.array(outline, float) for outline in label["ignored"]],
        )
        for picture, label in read(f"pages-{name}", held_out=held_out)
    ]


def crops(name: str, *, held_out: bool) -> list[Sample]:
    """In the grey that the readers see. Labellers write "#" for a letter that they cannot read; some files lost one."""
    items = read(f"crops-{name}", held_out=held_out)
    whole = ((crop, text) for crop, text in items if "#" not in text and "ï¿½" not in text)
    return [(crop, " ".join(unicodedata.normalize("NFC", text).split())) for crop, text in whole]


def colour_crops(name: str, *, held_out: bool | None) -> list[Sample]:
    return read(f"colour-{name}", held_out=held_out)


def photos() -> list[Image]:
    return [photo for photo, _ in read("photos", held_out=None)]


@cache
def backgrounds() -> list[Image]:
    """Photographs without text, and parts of the labelled ones that lie well away from any."""
    found, chooser = photos() * 3, random.Random(0)
    for page in (page for name in ("total-text", "msra", "scene") for page in pages(name, held_out=False)):
        height, width = page.picture.shape
        texts = [quad.box for quad, _ in page.lines] + [Box(*p.min(0), *p.max(0)) for p in page.ignored]
        for _ in range(6):
            window = Box(0, 0, 300, 220).moved(chooser.uniform(0, width - 300), chooser.uniform(0, height - 220))
            clear = min(window[:2]) >= 0 and not any(window.grown(30, 30).clipped(box).area for box in texts)
            if clear and page.picture[window.slices].std() > 20:
                found.append(page.picture[window.slices])
                break
    return found
