"""Colour quantisation and the 5N binary levels (Jiang and Li, II.A, steps 1 and 2)."""

from collections.abc import Iterator

import cv2
import numpy as np
from numba import njit

from streamtext.detection.papers.grouping import Floats
from streamtext.geometry import Image, grey

MOST_COLOURS = 5
LEAST_SPREAD = 12  # a cluster whose colours lie closer than this to their mean is one colour
SAMPLES = 4000
SQUARE = np.ones((3, 3), np.uint8)


def palette(bgr: Image) -> Floats:
    """Up to `MOST_COLOURS` rows: the widest cluster is halved along its main axis until k-means can take over.

    Pixels are drawn in proportion to the contrast around them, or a small caption would never earn a colour.
    """
    weights = cv2.morphologyEx(grey(bgr), cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8)).ravel()[::7]
    running = np.cumsum(weights + 1.0)
    samples = bgr.reshape(-1, 3)[::7][np.searchsorted(running, np.linspace(0, running[-1], SAMPLES))]
    clusters = [samples.astype(np.float32)]
    while len(clusters) < MOST_COLOURS:
        clusters.sort(key=lambda cluster: cluster.var(0).sum() * len(cluster))
        if clusters[-1].var(0).sum() < LEAST_SPREAD**2:
            break
        widest = clusters.pop()
        side = (widest - widest.mean(0)) @ np.linalg.eigh(np.cov(widest.T)).eigenvectors[:, -1] > 0
        clusters += [widest[side], widest[~side]]
    start = np.repeat(np.arange(len(clusters), dtype=np.int32), [len(cluster) for cluster in clusters])[:, None]
    stop = cv2.TERM_CRITERIA_MAX_ITER, 8, 0
    return cv2.kmeans(np.vstack(clusters), len(clusters), start, stop, 1, cv2.KMEANS_USE_INITIAL_LABELS)[2]


@njit(cache=True, nogil=True)
def quantised(bgr: Image, colours: Floats) -> Image:
    """The number of the nearest of `colours` for each pixel, through a table of 64 steps a channel."""
    table = np.full(1 << 18, 255, np.uint8)
    classes = np.empty(bgr.shape[:2], np.uint8)
    for y in range(bgr.shape[0]):
        for x in range(bgr.shape[1]):
            blue, green, red = bgr[y, x, 0] >> 2, bgr[y, x, 1] >> 2, bgr[y, x, 2] >> 2
            cell = np.uintp(blue << 12 | green << 6 | red)
            if table[cell] == 255:
                nearest = np.inf
                for number, (b, g, r) in enumerate(colours):
                    distance = (4 * blue + 1.5 - b) ** 2 + (4 * green + 1.5 - g) ** 2 + (4 * red + 1.5 - r) ** 2
                    if distance < nearest:
                        nearest, table[cell] = distance, number
            classes[y, x] = table[cell]
    return classes


def binary_levels(classes: Image, count: int) -> Iterator[Image]:
    """For each of `count` colours: its pixels, their inverse, each of those dilated, and the dilation's inverse.

    The inverse of the ground holds text of several colours, or with soft edges, in one piece. Dilation mends
    broken strokes, and its inverse parts letters that touch.
    """
    for number in range(count):
        level = cv2.compare(classes, number, cv2.CMP_EQ)
        inverse, dilated = ~level, cv2.dilate(level, SQUARE)
        yield from (level, inverse, dilated, cv2.dilate(inverse, SQUARE), ~dilated)
