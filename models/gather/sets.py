"""Reads the labels of each public set. models/README.md credits them."""

import json
import math
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.evaluation.icdar import labelled_pictures


class Annotation(NamedTuple):
    outline: NDArray[np.floating]  # starts with its top edge
    text: str | None  # None if illegible, and empty if the set has no transcriptions


Pages = Iterator[tuple[Path, list[Annotation]]]


class PageSet(NamedTuple):
    folder: str
    read: Callable[[Path], Pages]
    longest_side: int
    margin: float  # that its labellers left, in heights
    has_words: bool = True  # or whole lines


def rows(path: Path) -> list[str]:
    return [row for row in path.read_text("utf-8-sig").splitlines() if row.strip()]


def polygons(path: Path, corners: int | None = None) -> Iterator[Annotation]:
    """From rows of `x,y,x,y,...,text`."""
    for row in rows(path):
        cells = row.split(",")
        count = 2 * corners if corners else (len(cells) - 1) // 2 * 2
        if count >= 8 and all(re.fullmatch(r"-?\d+", cell) for cell in cells[:count]):
            text = ",".join(cells[count:])
            yield Annotation(np.array(cells[:count], float).reshape(-1, 2), text if text.strip("#") else None)


def from_top_left(points: list[float]) -> NDArray[np.floating]:
    """For level text whose labellers began at any corner."""
    corners = cv2.boxPoints(cv2.minAreaRect(np.array(points, np.float32).reshape(-1, 2)))
    edges = np.roll(corners, -1, 0) - corners
    return np.roll(corners, -int(np.argmax(edges[:, 0] / (np.hypot(*edges.T) + 1e-6))), 0)


def level_boxes(folder: Path) -> Pages:
    for picture, words in sorted(labelled_pictures(folder).items()):
        yield picture, [Annotation(np.array(word.box.quad), word.text) for word in words]


def icdar2015(folder: Path) -> Pages:
    for picture in sorted(folder.glob("icdar_c4_train_imgs/*.jpg")):
        yield picture, list(polygons(folder / f"Gts/gt_{picture.stem}.txt", 4))


def total_text(folder: Path) -> Pages:
    for picture in sorted(folder.glob("train_images/*")):
        if (labels := folder / f"train_gts/{picture.name}.txt").exists():
            yield picture, list(polygons(labels))


def msra(folder: Path) -> Pages:
    for picture in sorted(folder.glob("train/*.JPG")):
        words = []
        for _, hard, x, y, w, h, angle in (map(float, row.split()) for row in rows(picture.with_suffix(".gt"))):
            corners = np.roll(cv2.boxPoints(((x + w / 2, y + h / 2), (w, h), math.degrees(angle))), -1, 0)
            words.append(Annotation(corners, None if hard or h > 1.5 * w else ""))
        yield picture, words


def korean(folder: Path) -> Pages:
    for labels in sorted(folder.glob("json/*.json")):
        for entry in json.loads(labels.read_text("utf-8-sig"))[labels.stem]["images"]:
            words = []
            for word in entry["objects"]:
                legible = word["Don't Care"] == "false" and word["Reading Direction"] == "Horizontal"
                if len(word["points"]) >= 8:
                    words.append(Annotation(from_top_left(word["points"]), word["Description"] if legible else None))
            if (picture := folder / "image" / labels.stem / entry["name"]).exists():
                yield picture, words


def receipts(folder: Path) -> Pages:
    """Every sixth; the others are kept for measuring."""
    for picture in sorted(folder.glob("img/*.jpg"))[::6]:
        yield picture, list(polygons(folder / f"box/{picture.stem}.csv", 4))


def instruments(folder: Path) -> Pages:
    for name, words in (row.split("\t") for row in rows(folder / "train_icdar2015_label.txt")):
        if (folder / name).exists():
            yield (
                folder / name,
                [Annotation(np.array(w["points"], float), w["transcription"]) for w in json.loads(words)],
            )


PAGE_SETS = {
    "born-digital": PageSet("born-digital", level_boxes, 1280, 0),
    "scene": PageSet("scene", level_boxes, 1280, 0),
    "icdar2015": PageSet("icdar2015_train", icdar2015, 1280, 0.08),
    "total-text": PageSet("total_text", total_text, 900, 0.05),
    "msra": PageSet("msra_td500", msra, 1000, 0.07, has_words=False),
    "korean": PageSet("korean_mtcom", korean, 1100, 0.05),
    "receipts": PageSet("sroie", receipts, 1100, 0.1, has_words=False),
    "instruments": PageSet("display_readings", instruments, 320, 0.05),  # most of their print is not labelled
}
CROP_SETS = {  # the folder, its list of names and texts, and how many of the first are kept for measuring
    "words": ("words", "labels.tsv", 0),
    "seven-segment": ("seven-segment", "labels.tsv", 0),
    "vintext": ("vintext_words/rec/train", "../rec_gt_train.txt", 0),
    "vintext-more": ("vintext_words/rec/test", "../rec_gt_test.txt", 2000),
}
