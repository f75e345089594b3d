"""Maximally stable extremal regions of both polarities, less those that cannot be characters (thesis 4.1)."""

import threading
from typing import NamedTuple

import cv2
import numpy as np
from numba import njit
from numpy.typing import NDArray

from streamtext.detection.papers.grouping import Flags, Floats
from streamtext.detection.papers.limits import warn_if_crowded
from streamtext.detection.papers.outline import outline_step
from streamtext.geometry import Image

DELTA, MOST_VARIATION = 2, 0.25
LARGEST = 40_000  # pixels, about those of a bold letter 350 high
LEAST_HEIGHT = 8
SLIMMEST = 15  # one side over the other
LEAST_CONTRAST = 7  # grey levels across the outline
SAME_BOX = 0.7  # intersection over union
MAX_REGIONS = 10_000  # more than a dense page has; it bounds the time spent on noise


class Finder(threading.local):
    """One for each thread. It keeps its buffers, and mapping them anew would take as long as the search itself."""

    def __init__(self) -> None:
        self.mser = cv2.MSER_create(DELTA, 2 * LEAST_HEIGHT, LARGEST, MOST_VARIATION)


FINDER = Finder()


class ExtremalRegion(NamedTuple):
    box: NDArray[np.int32]  # x0, y0, x1, y1
    mask: Image  # the size of the box; 1 inside the region
    contrast: float  # positive if it is brighter than its ground


def extract(luma: Image) -> list[ExtremalRegion]:
    """The regions that are darker or brighter than their ground, by falling contrast."""
    framed = cv2.copyMakeBorder(luma, 1, 1, 1, 1, cv2.BORDER_REPLICATE)  # OpenCV leaves out the outermost pixels
    pixels, rectangles = FINDER.mser.detectRegions(framed)
    boxes = np.array(rectangles, np.int32).reshape(-1, 4)
    widths, heights = boxes[:, 2:].T.copy()
    plausible = (heights >= LEAST_HEIGHT) & (heights < SLIMMEST * widths) & (widths < SLIMMEST * heights)
    boxes[:, :2] -= 1
    boxes[:, 2:] += boxes[:, :2]
    # Large regions come in dozens of all but equal copies, and painting them would take most of the time.
    large = np.flatnonzero(plausible & (widths * heights > 2000))
    plausible[large] = distinct(boxes[large].astype(float), np.zeros(len(large), bool), 0.9, MAX_REGIONS)
    steps = np.zeros(len(boxes))
    steps[plausible] = [contrast(pixels[index], boxes[index], framed) for index in np.flatnonzero(plausible).tolist()]
    # A blurred edge is stable at many thresholds. The one where it is steepest stands for them all.
    order = np.argsort(-abs(steps), kind="stable")[: np.count_nonzero(abs(steps) >= LEAST_CONTRAST)]
    order = order[distinct(boxes[order].astype(float), steps[order] > 0, SAME_BOX, MAX_REGIONS)]
    warn_if_crowded("mser", len(order), MAX_REGIONS)
    return [
        ExtremalRegion(boxes[index], painted(pixels[index], boxes[index])[1:-1, 1:-1], steps[index]) for index in order
    ]


@njit(cache=True, nogil=True)
def painted(pixels: NDArray[np.int32], box: NDArray[np.int32]) -> Image:
    """The mask, within an empty frame, of `(count, 2)` x, y `pixels` that count from the frame of the picture."""
    left, top, right, bottom = box
    mask = np.zeros((bottom - top + 2, right - left + 2), np.uint8)
    for index in range(len(pixels)):
        mask[np.uintp(pixels[index, 1] - top), np.uintp(pixels[index, 0] - left)] = 1
    return mask


@njit(cache=True, nogil=True)
def contrast(pixels: NDArray[np.int32], box: NDArray[np.int32], framed_luma: Image) -> float:
    return outline_step(painted(pixels, box), framed_luma, box[0], box[1])


@njit(cache=True, nogil=True)
def distinct(boxes: Floats, bright: Flags, same: float, most: int) -> Flags:
    """The first `most` boxes whose intersection over union with each earlier one of their polarity is below `same`."""
    chosen = np.zeros(len(boxes), np.bool_)
    earlier = np.empty(most, np.intp)
    count = 0
    for index in range(len(boxes)):
        x0, y0, x1, y1 = boxes[index]
        for other in earlier[:count]:
            left, top, right, bottom = boxes[other, 0], boxes[other, 1], boxes[other, 2], boxes[other, 3]
            shared = max(min(x1, right) - max(x0, left), 0) * max(min(y1, bottom) - max(y0, top), 0)
            union = (x1 - x0) * (y1 - y0) + (right - left) * (bottom - top) - shared
            if shared >= same * union and bright[other] == bright[index]:
                break
        else:
            chosen[index], earlier[count] = True, index
            count += 1
            if count == most:
                break
    return chosen
