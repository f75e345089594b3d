"""Runs of glyphs that may be a number or a word.

The locator looks for lines. It passes over a lone digit and runs a bug's cells together, so here it only says where to
look. Every way of parting a row at its wider gaps is offered, and a fitted model chooses among them later.
"""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.geometry import Box, Image, grey
from streamtext.jobs.scoreboard.ink import FAINTEST

LOWEST, TALLEST = 11, 42  # pixels, in each halving of the picture
LEGIBLE = 8  # pixels of the picture itself
STROKE, AROUND = np.ones((11, 11), np.uint8), np.ones((15, 15), np.uint8)
JOINT = np.ones((3, 1), np.uint8)  # between two segments or lamps of a digit
RULE = np.ones((1, 31), np.uint8)  # a frame or an underline
REACH = 7, 2.5  # in heights: how far beside a located line, and above and below it, glyphs are sought
FAR, APART = 1.3, 0.2  # in heights: the widest gap inside a number, and the narrowest around one
CLUTTERED = 0.2
LONGEST = 12  # glyphs
MOST_GLYPHS = 1500  # in one plane; a picture of fine print or noise must not take minutes


class Run(NamedTuple):
    box: Box
    strokes: Image
    """Light on black, with no margin."""
    light: bool
    glyphs: int
    gaps: tuple[float, float, float]
    """In heights: to the next glyph on the left and on the right, and the widest inside it."""
    clutter: float
    """How much else stands out just above and below it, as a share of its contrast."""


def runs_near(lines: list[Box], picture: Image) -> Iterator[Run]:
    unit = 1
    while min(picture.shape[:2]) > 2 * LOWEST:
        lowest = LOWEST if unit > 1 else LEGIBLE
        near = np.zeros(picture.shape[:2], bool)
        for line in (line.scaled(1 / unit) for line in lines):
            if LOWEST / 4 < line.height < 3 * TALLEST:
                near[line.grown(*(reach * max(line.height, LOWEST) for reach in REACH)).slices] = True
        x, y, width, height = cv2.boundingRect(near.view(np.uint8))
        if width:
            part = Box(x, y, x + width, y + height).slices
            for run in runs_in(picture[part], near[part], lowest):
                yield run._replace(box=run.box.moved(x, y).scaled(unit))
        picture, unit = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), 2 * unit


def runs_in(picture: Image, near: NDArray[np.bool_], lowest: int) -> Iterator[Run]:
    """Print is sharpest in luma. Lamps may be dark in it, and must be joined to make one glyph.

    White frames and labels, which may touch them, vanish in chroma.
    """
    blue, green, red = cv2.split(picture)
    luma, lamps = grey(picture), cv2.max(cv2.max(blue, green), red)
    chroma = lamps - cv2.min(cv2.min(blue, green), red)
    for plane, light, share, joint in (
        (luma, True, 0.6, None),
        (255 - luma, False, 0.5, None),
        (luma, True, 0.4, JOINT),
        (lamps, True, 0.45, None),
        (cv2.GaussianBlur(lamps, (3, 3), 0), True, 0.55, JOINT @ JOINT.T),
        (cv2.GaussianBlur(chroma, (3, 3), 0), True, 0.45, np.ones((5, 3), np.uint8)),
    ):
        strokes = cv2.morphologyEx(plane, cv2.MORPH_TOPHAT, STROKE)
        least = cv2.max(cv2.convertScaleAbs(cv2.dilate(strokes, AROUND), alpha=share), FAINTEST)
        mask = ((strokes > least) & near).view(np.uint8)
        mask = cv2.subtract(mask, cv2.morphologyEx(mask, cv2.MORPH_OPEN, RULE))
        if joint is not None:
            mask = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, joint)
        x, y, width, height, _ = cv2.connectedComponentsWithStats(mask)[2][1:].T
        is_glyph = (height >= lowest) & (height <= TALLEST) & (width < 4 * height)
        boxes = np.column_stack([x, y, x + width, y + height])[is_glyph][:MOST_GLYPHS]
        standing = [box for box in map(Box._make, boxes.tolist()) if stands_out(box, plane, strokes)]
        for row in rows_of(standing):
            for first, last, gaps in partings(row, mask):
                if run := cut_out(row[first:last], strokes, light, gaps):
                    yield run


def stands_out(box: Box, plane: Image, strokes: Image) -> bool:
    """From the ground above and below it, which the gaps between letters and most of a crowd do not."""
    x0, y0, x1, y1 = map(int, box)
    ground = plane[[max(y0 - 2, 0), min(y1 + 1, len(plane) - 1)], x0:x1].sum(1).min() / (x1 - x0)
    return bool(plane[y0:y1, x0:x1].max() - ground > 0.65 * strokes[y0:y1, x0:x1].max())


def rows_of(glyphs: list[Box]) -> list[list[Box]]:
    """Chains from left to right, of glyphs of one height on one line."""
    rows: list[list[Box]] = []
    reaches: dict[int, float] = {}  # of the rows that may still grow, by index
    for glyph in sorted(glyphs):
        x0, y0, x1, y1 = glyph
        reaches = {index: reach for index, reach in reaches.items() if x0 < reach}
        for index in reaches:
            _, top, _, bottom = rows[index][-1]
            if y0 < bottom and top < y1 and max(abs(y0 - top), abs(y1 - bottom)) < 0.27 * max(y1 - y0, bottom - top):
                break
        else:
            index = len(rows)
            rows.append([])
        rows[index].append(glyph)
        reaches[index] = x1 + FAR * (y1 - y0)
    return rows


def partings(row: list[Box], mask: Image) -> Iterator[tuple[int, int, tuple[float, float, float]]]:
    """The stretches of `row` that have no wider gap inside them than at their ends. A colon may fill a gap or not."""
    height = max(glyph.height for glyph in row)
    between = [Box(left.x1, left.y0, right.x0, left.y1) for left, right in pairwise(row)]
    plain = [FAR, *(gap.width / height for gap in between), FAR]
    filled = [FAR, *(widest_blank(mask[gap.slices]) / height for gap in between), FAR]
    ends = [index for index, gap in enumerate(plain) if gap >= APART]
    for at, first in enumerate(ends):
        for last in (end for end in ends[at + 1 :] if end - first <= LONGEST):
            inside = [max(gaps[first + 1 : last], default=0) for gaps in (plain, filled)]
            outside = [min(gaps[first], gaps[last]) for gaps in (plain, filled)]
            if any(outer > 0.75 * inner for outer, inner in zip(outside, inside, strict=True)):
                yield first, last, (plain[first], plain[last], inside[1])


def widest_blank(mask: Image) -> int:
    return max(map(len, mask.any(0).tobytes().split(b"\1")))


def cut_out(glyphs: list[Box], strokes: Image, light: bool, gaps: tuple[float, float, float]) -> Run | None:
    x0, y0, x1, y1 = map(int, box := Box.around(glyphs))
    reach = math.ceil(0.25 * (y1 - y0))
    rows = strokes[max(y0 - reach, 0) : y1 + reach, x0:x1].sum(1).tolist()
    clutter = max(min(rows[:reach]), min(rows[-reach:])) / (x1 - x0) / int(strokes[y0:y1, x0:x1].max())
    if clutter > CLUTTERED:
        return None
    return Run(box, strokes[box.grown(1, 1).slices], light, len(glyphs), gaps, clutter)
