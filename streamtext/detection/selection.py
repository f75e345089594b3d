"""Looks at different sizes each offer their own bands for the same text. A fitted model chooses among them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streamtext.detection.bands import Band
from streamtext.fitted import Perceptron, sigmoid
from streamtext.geometry import SAME_PLACE
from streamtext.polygons import shared_area

OTHER_SIZE = 3  # a line this many times as high as another is not the same line, wherever it lies
WORTH_READING = 0.25  # the probability of being text

MODEL = Perceptron("selection.npz", "band")
"""Logits: that a band is on text; then, ever more strictly, that it is one whole line (models/locator/fit.py)."""


class Rival(NamedTuple):
    """Another band in the same place."""

    number: int
    covers: float
    """The share of the band that lies in its rival."""
    covered: float
    """The share of the rival that lies in the band."""


def chosen(bands: Sequence[Band]) -> Iterator[tuple[Band, float]]:
    """In each place, the band that is likeliest to be one whole line; and the probability that it is text."""
    if not bands:
        return
    rivals = rivals_of(bands)
    logits = MODEL(clues_of(bands, rivals))
    chances, is_whole, kept = sigmoid(logits), logits[:, 1] > 0, set[int]()

    def excludes(a: int, b: int) -> bool:
        """Unless one is printed over the other, as a caption over a shop sign."""
        low, high = sorted([bands[a].quad.height, bands[b].quad.height])
        return a in kept and not (high > OTHER_SIZE * low and is_whole[a] and is_whole[b])

    for number in np.argsort(-chances[:, 1:].sum(1), kind="stable").tolist():
        if chances[number, 0] > WORTH_READING and not any(excludes(rival.number, number) for rival in rivals[number]):
            kept.add(number)
            yield bands[number], float(chances[number, 0])


def rivals_of(bands: Sequence[Band]) -> list[list[Rival]]:
    """Without a table of all pairs, which a dense page would make very large."""
    corners = np.array([band.quad for band in bands], np.float32)
    (x0, y0), (x1, y1) = corners.min(1).T, corners.max(1).T
    lengths, heights = [band.quad.length for band in bands], [band.quad.height for band in bands]
    areas = np.multiply(lengths, heights).tolist()
    rivals: list[list[Rival]] = [[] for _ in bands]
    for a in range(1, len(bands)):
        for b in np.flatnonzero((x0[:a] < x1[a]) & (x1[:a] > x0[a]) & (y0[:a] < y1[a]) & (y1[:a] > y0[a])).tolist():
            shared = shared_area(bands[a].quad, bands[b].quad)
            if shared > SAME_PLACE * min(lengths[a], lengths[b]) * min(heights[a], heights[b]):
                rivals[a].append(Rival(b, shared / areas[a], shared / areas[b]))
                rivals[b].append(Rival(a, shared / areas[b], shared / areas[a]))
    return rivals


def clues_of(bands: Sequence[Band], rivals: list[list[Rival]]) -> NDArray[np.float64]:
    """A row for each band: its own clues, then what closer looks made of its place, and more distant ones.

    That no closer look saw a band tells against it only if there was one, which is so from level 1 up.
    """

    def testimony(band: Band, others: list[Rival], way: int) -> tuple[float, ...]:
        others = [other for other in others if way * (bands[other.number].level - band.level) > 0]
        likest = max(others, key=lambda other: other.covers * other.covered, default=Rival(0, 0, 0))
        clues = bands[likest.number].clues if others else (0,) * len(band.clues)
        return 1 / (1 + len(others)), min(sum(other.covers for other in others), 1), *likest[1:], *clues

    pairs = zip(bands, rivals, strict=True)
    return np.array(
        [
            (*band.clues, band.level > 0, *testimony(band, others, -1), *testimony(band, others, 1))
            for band, others in pairs
        ]
    )
