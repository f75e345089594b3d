"""Draws the pictures of docs/methods.md."""

import random
from pathlib import Path
from typing import get_args

import cv2
import numpy as np

from models.binariser.score import subtitle, unevenly_lit
from streamtext.binarisation import MethodName, binarise
from streamtext.detection.papers.mgd import MgdDetector
from streamtext.frame import Frame
from streamtext.geometry import Image, grey
from tests.lettering import ink_of, plain, write
from tests.scenes import foliage

FOLDER = Path("docs/pictures")


def poster() -> Image:
    picture = plain(320, 180, (235, 240, 242))
    picture[:, 210:], picture[130:, :210] = foliage(110, 180), (110, 60, 20)
    for x in range(222, 310, 9):  # a fence, which has the edges of text but not its texture
        cv2.line(picture, (x, 135), (x, 160), (30, 30, 30), 2)
    write(picture, "Night train", (12, 12), 36, (40, 40, 150))
    write(picture, "Leaves platform 9 at 22:40", (14, 68), 15, 20)
    write(picture, "Bicycles travel free", (14, 94), 15, 160)
    write(picture, "Book a berth", (14, 142), 22, 250)
    return picture


def sheet(rows: list[dict[str, Image]]) -> Image:
    """BGR pictures of one size, each under its name."""

    def titled(name: str, picture: Image) -> Image:
        cell = cv2.copyMakeBorder(picture, 22, 4, 4, 4, cv2.BORDER_CONSTANT, value=(225, 225, 225))
        write(cell, name, (4, 3), 14, 0)
        return cell

    return np.vstack([np.hstack([titled(*cell) for cell in row.items()]) for row in rows])


def main() -> None:
    stages = list({"picture": poster(), **MgdDetector().explain(Frame.from_array(poster()))}.items())
    rows = [dict(stages[start : start + 3]) for start in range(0, len(stages), 3)]
    cv2.imwrite(str(FOLDER / "mgd.jpg"), sheet(rows), [cv2.IMWRITE_JPEG_QUALITY, 85])

    random.seed(3)
    ink = ink_of("Gate 12 closes", 30, (44, 230), (10, 2))
    rows = []
    for name, line in {"outlined": subtitle([grey(foliage())], ink), "uneven light": unevenly_lit(ink)}.items():
        masks = {name: line, **{method: binarise(line, method) for method in get_args(MethodName)}}
        cells = [(title, cv2.cvtColor(mask, cv2.COLOR_GRAY2BGR)) for title, mask in masks.items()]
        rows += [dict(cells[:3]), dict(cells[3:])]
    cv2.imwrite(str(FOLDER / "binarisers.png"), grey(sheet(rows)), [cv2.IMWRITE_PNG_COMPRESSION, 9])


if __name__ == "__main__":
    main()
