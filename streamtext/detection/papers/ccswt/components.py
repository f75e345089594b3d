"""The connected components of the binary levels that may be characters, with their measures (II.A, step 3)."""

from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np
from numba import njit
from numpy.typing import NDArray

from streamtext.detection.papers.ccswt.widths import stroke_width, width_image
from streamtext.detection.papers.grouping import Characters, Flags, Floats, Indices, level, neighbours
from streamtext.detection.papers.limits import warn_if_crowded
from streamtext.detection.papers.lines import Lines
from streamtext.detection.papers.outline import outline_step
from streamtext.geometry import Image

SIDE = 16  # of a sample for the dictionaries
LEAST_HEIGHT, MOST_HEIGHT, SLIMMEST = 7, 400, 15
LEAST_CONTRAST = 8  # grey levels across the outline; below it, quantisation has only cut through a gradient
MAX_PER_LEVEL = 10_000  # components: more than a dense page has; it bounds the time spent on noise


class Components(NamedTuple):
    characters: Characters
    samples: Image  # (count, 256) of 0 and 1
    masks: list[Image]  # each within an empty frame


def components(levels: Iterable[Image], luma: Image, scale: float) -> Components:
    """`scale` is how much the picture was enlarged, which spreads each edge over as many pixels."""
    framed = cv2.copyMakeBorder(luma, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
    labels = np.empty(luma.shape, np.int32)
    found, masks = [], []
    for number, pixels in enumerate(levels):
        count, _ = cv2.connectedComponents(pixels, labels)
        boxes, areas = extents(labels, count)
        names = np.flatnonzero(plausible(boxes, areas))
        contrasts = steps(labels, names, boxes, framed) * max(scale, 1)
        strong = np.argsort(-abs(contrasts))[: min(np.count_nonzero(abs(contrasts) >= LEAST_CONTRAST), MAX_PER_LEVEL)]
        warn_if_crowded("ccswt", len(strong), MAX_PER_LEVEL)
        names, unknown = names[strong], np.zeros(len(strong))
        planes = np.full(len(names), number)
        characters = Characters(boxes[names].astype(float), planes, areas[names], unknown, contrasts[strong], unknown)
        # Only what has a neighbour can end in a line, so the rest is not worth measuring.
        lines = Lines.chained(characters, level(characters, neighbours(characters)))
        wanted = ~lines.strays[lines.numbers]
        found.append(characters.taken(wanted))
        masks += [cut_out(labels, name, boxes[name]) for name in names[wanted]]
    strokes = np.array([stroke_width(width_image(mask)) for mask in masks])
    smooth = np.flatnonzero(strokes)
    characters = Characters._make(map(np.concatenate, zip(*found, strict=True)))._replace(strokes=strokes)
    masks = [masks[index] for index in smooth]
    samples = np.array([sample(mask) for mask in masks], np.uint8).reshape(-1, SIDE * SIDE)
    return Components(characters.taken(smooth), samples, masks)


def plausible(boxes: Indices, areas: Floats) -> Flags:
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    sized = (heights >= LEAST_HEIGHT) & (heights <= MOST_HEIGHT)
    shaped = (heights < SLIMMEST * widths) & (widths < SLIMMEST * heights) & (areas > 0.12 * widths * heights)
    panel = (widths > 1.5 * heights) & (areas > 0.75 * widths * heights)  # the ground behind text, not text
    return sized & shaped & ~panel


@njit(cache=True, nogil=True)
def extents(labels: NDArray[np.int32], count: int) -> tuple[Indices, Floats]:
    """The box and area of each label; empty for label 0. Run by run, it is several times faster than OpenCV's."""
    boxes, areas = np.zeros((count, 4), np.intp), np.zeros(count)
    for y, row in enumerate(labels):
        start, name = 0, row[0]
        for x in range(1, len(row) + 1):
            following = row[x] if x < len(row) else 0
            if following != name:
                if name:
                    if not areas[name]:
                        boxes[name, 0], boxes[name, 1] = start, y
                    boxes[name, 0], boxes[name, 2] = min(boxes[name, 0], start), max(boxes[name, 2], x)
                    boxes[name, 3] = y + 1
                    areas[name] += x - start
                start, name = x, following
    return boxes, areas


@njit(cache=True, nogil=True)
def cut_out(labels: NDArray[np.int32], name: int, box: Indices) -> Image:
    left, top, right, bottom = box
    mask = np.zeros((bottom - top + 2, right - left + 2), np.uint8)
    for y in range(bottom - top):
        source, target = labels[top + y, left:], mask[y + 1, 1:]
        for x in range(right - left):
            target[x] = source[x] == name
    return mask


@njit(cache=True, nogil=True)
def steps(labels: NDArray[np.int32], names: Indices, boxes: Indices, framed_luma: Image) -> Floats:
    found = np.empty(len(names))
    for index, name in enumerate(names):
        found[index] = outline_step(cut_out(labels, name, boxes[name]), framed_luma, boxes[name, 0], boxes[name, 1])
    return found


@njit(cache=True, nogil=True)
def sample(mask: Image) -> Image:
    """A framed mask stretched to 16x16 and flattened. Of several characters that touch, only the middle is taken."""
    height = mask.shape[0] - 2
    width = min(mask.shape[1] - 2, height * 5 // 4)
    left = (mask.shape[1] - width) // 2
    pixels = np.empty(SIDE * SIDE, np.uint8)
    for y in range(SIDE):
        for x in range(SIDE):
            pixels[y * SIDE + x] = mask[
                1 + (2 * y + 1) * height // (2 * SIDE), left + (2 * x + 1) * width // (2 * SIDE)
            ]
    return pixels
