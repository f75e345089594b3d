"""Coarse detection: cuts the components of each layer into boxes of one line each (thesis 3.1.4)."""

from collections.abc import Iterator
from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.detection.gradient import WINDOW, maximum_gradient_difference
from streamtext.detection.papers.limits import warn_if_crowded
from streamtext.detection.papers.mgd.layers import LAYERS, cluster_levels, layer_image
from streamtext.frame import Frame
from streamtext.geometry import Box, Image

Span: TypeAlias = tuple[int, int]

LOWEST, HIGHEST = 5, 40  # rows of a line at one scale; a taller one is left to the next
NARROWEST = WINDOW + 9  # two small letters; a lone edge already makes a component as wide as the MGD window
FAINTEST_EDGE = 6
FEWEST_CROSSINGS = 4  # two strokes
MOST_PER_LAYER = 500  # more than a screen full of text has


def candidates(frame: Frame) -> list[Box]:
    """Those of every scale. The window spans letters up to about 40 pixels high, so the picture is halved in turn."""
    scales = range(int(np.log2(max(min(frame.luma.shape) / LOWEST, 1))) + 1)
    return sorted({box.scaled(2**halvings) for halvings in scales for box in at_one_scale(frame.level(halvings))})


def at_one_scale(luma: Image) -> Iterator[Box]:
    """The boxes of all six layers; a line that shows in several comes several times."""
    mgd = maximum_gradient_difference(luma)
    clusters = cluster_levels(mgd)
    gradient = cv2.absdiff(luma, cv2.copyMakeBorder(luma, 0, 0, 0, 1, cv2.BORDER_REPLICATE)[:, 1:])
    for members in LAYERS:
        levels = np.isin(clusters, members)
        # An edge must be nearly strong enough to have put its pixel in this layer.
        edges = (gradient >= max(int(0.8 * levels.argmax()), FAINTEST_EDGE)).view(np.uint8)
        for box, component in components(layer_image(mgd, levels)):
            for line in split(component & edges[box.slices]):
                yield recovered(line.moved(box.x0, box.y0), edges)


def components(layer: Image) -> Iterator[tuple[Box, Image]]:
    """The widest connected components that could hold a line, each as its box and its pixels there."""
    contours = cv2.findContours(layer, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    outlines = [
        (bounds, contour)
        for contour, bounds in zip(contours, map(cv2.boundingRect, contours), strict=True)
        if bounds[2] >= NARROWEST and bounds[3] >= LOWEST and cv2.contourArea(contour, oriented=True) <= 0  # no holes
    ]
    warn_if_crowded("mgd", len(outlines), MOST_PER_LAYER)
    for (x, y, width, height), contour in sorted(outlines, key=lambda outline: -outline[0][2])[:MOST_PER_LAYER]:
        inside = cv2.drawContours(np.zeros((height, width), np.uint8), [contour], 0, 1, cv2.FILLED, offset=(-x, -y))
        yield Box(x, y, x + width, y + height), inside & layer[y : y + height, x : x + width]


def split(edges: Image, *, again: bool = True) -> Iterator[Box]:
    """Cuts a map of edge points at the valleys of its row profile, then each band at the gaps in its columns."""
    for top, bottom in bands(edges.sum(1, dtype=np.int32)):
        height = bottom - top
        busy = edges[top:bottom].sum(0, dtype=np.int32) >= 0.15 * height
        for left, right in runs(busy, gap=0.9 * min(height, 20)):
            if right - left < max(7, 0.8 * min(height, HIGHEST)):
                continue
            if again and right - left < edges.shape[1] - NARROWEST:  # its rows were judged along with its neighbours'
                yield from (box.moved(left, top) for box in split(edges[top:bottom, left:right], again=False))
            elif height <= HIGHEST and crossings(edges[top:bottom, left:right]) >= FEWEST_CROSSINGS:
                yield Box(left, top, right, bottom)


def bands(profile: NDArray[np.int32]) -> Iterator[Span]:
    """The busy middle of each hump. Humps part where the profile falls under half of the lower peak beside it."""
    pending = [(0, profile)]
    while pending:
        start, part = pending.pop()
        if len(part) < LOWEST:
            continue
        above, below = np.maximum.accumulate(part), np.maximum.accumulate(part[::-1])[::-1]
        depths = (part + 1e-3) / (np.minimum(above, below) + 1e-3)
        valley = int(depths.argmin())
        if depths[valley] < 0.5:
            pending += [(start + valley + 1, part[valley + 1 :]), (start, part[:valley])]
        elif len(busy := np.flatnonzero(3 * part > above[-1])) and busy[-1] + 1 - busy[0] >= LOWEST:
            yield start + int(busy[0]), start + int(busy[-1]) + 1


def runs(flags: NDArray[np.bool_], gap: float) -> list[Span]:
    """The stretches of true flags, bridging steps of up to `gap`."""
    places = flags.nonzero()[0]
    if not len(places):
        return []
    breaks = (places[1:] - places[:-1] > gap).nonzero()[0].tolist()
    return [(int(places[a + 1]), int(places[b]) + 1) for a, b in zip([-1, *breaks], [*breaks, -1], strict=True)]


def crossings(edges: Image) -> float:
    """How many separate edges a row meets on average."""
    return 1 + np.count_nonzero(edges[:, 1:] > edges[:, :-1]) / len(edges)


def recovered(box: Box, edges: Image) -> Box:
    """Grown up and down over rows that hold edge points, by at most a third: the ascenders and descenders."""
    left, top, right, bottom = map(int, box)
    reach = round(box.height / 3)
    first = max(top - reach, 0)
    occupied = edges[first : bottom + reach, left:right].max(1).tolist()
    while top > first and occupied[top - first - 1]:
        top -= 1
    while bottom - first < len(occupied) and occupied[bottom - first]:
        bottom += 1
    return Box(left + 1, top, right, bottom)  # a forward difference marks the pixel before a stroke
