"""Thesis 5.1: take the colour channel whose two peaks lie farthest apart, and cut the graph of its levels."""

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.binarisation.clutter import without_clutter
from streamtext.binarisation.enhancing import enhanced
from streamtext.binarisation.thresholds import text_side
from streamtext.geometry import Image

LEVELS = np.arange(256)
BANDWIDTH = 8
KERNEL = np.exp(-np.square((LEVELS[:, None] - LEVELS) / BANDWIDTH) / 2)
REACH = 16  # levels farther apart have no link
APART = np.arange(REACH + 1)
PARTNERS = LEVELS[:, None] + APART  # links are kept as a band: [i, d] joins the levels i and i + d
LEAST_SHARE, LEEWAY = 0.05, 0.15


def strokes(crop: Image) -> NDArray[np.bool_]:
    channel = max(cv2.split(enhanced(crop)), key=lambda channel: np.ptp(peaks(histogram(channel))))
    return without_clutter(text_side(channel > normalised_cut(link_weights(channel), histogram(channel))))


def histogram(channel: Image) -> NDArray[np.float64]:
    return cv2.calcHist([channel], [0], None, [256], [0, 256]).ravel().astype(np.float64)


def peaks(counts: NDArray[np.float64]) -> tuple[int, int]:
    """The modes that mean shift (5.1.7) reaches from the dark end and from the light end of a histogram.

    The shift is computed at all levels at once; a climb ends at the first level where it turns back.
    """
    shift = KERNEL @ (counts * LEVELS) - LEVELS * (KERNEL @ counts)
    dark, light = np.searchsorted(counts.cumsum(), [0.05 * counts.sum(), 0.95 * counts.sum()])
    modes = np.flatnonzero((np.append(1, shift[:-1]) > 1e-6) & (shift <= 1e-6))

    def climb(start: int) -> int:
        return int(modes[np.searchsorted(modes, start, side="right") - (shift[start] <= 1e-6)])

    return climb(dark), climb(light)


def link_weights(channel: Image) -> NDArray[np.float64]:
    """(5.1.10): W = exp(-d / 16) sqrt(2 N / (H_i + H_j)), where N counts 8-connected pairs. Shape `(256, 17)`."""
    neighbours = (
        (channel[:, :-1], channel[:, 1:]),
        (channel[:-1], channel[1:]),
        (channel[:-1, :-1], channel[1:, 1:]),
        (channel[:-1, 1:], channel[1:, :-1]),
    )
    pairs = np.zeros(PARTNERS.shape)
    for one, other in neighbours:
        if one.size:
            planes = [cv2.min(one, other), cv2.absdiff(one, other)]
            pairs += cv2.calcHist(planes, [0, 1], None, PARTNERS.shape, [0, 256, 0, REACH + 1])
    counts = np.append(histogram(channel), np.zeros(REACH))
    return np.exp(-APART / REACH) * np.sqrt(2 * pairs / np.maximum(counts[:256, None] + counts[PARTNERS], 1))


def normalised_cut(weights: NDArray[np.float64], counts: NDArray[np.float64]) -> int:
    """(5.1.11) to (5.1.13): the last level of the darker side. Of cuts that cost the same, the middle one."""
    upward = weights[:, 1:].sum(1)
    downward = np.bincount(PARTNERS[:, 1:].ravel(), weights[:, 1:].ravel())[:256]
    cut = (upward - downward).cumsum()
    darker = (weights[:, 0] + upward + downward).cumsum()
    costs = (cut / (darker + 1e-3) + cut / (darker[-1] - darker + 1e-3)).round(6)
    costs[~fair_cuts(counts)] = np.inf
    cheapest = np.flatnonzero(costs == costs.min())
    return int(cheapest[len(cheapest) // 2])


def fair_cuts(counts: NDArray[np.float64]) -> NDArray[np.bool_]:
    """The levels at which a cut may fall; there is always one.

    Each side holds `LEAST_SHARE` of the pixels, or a few stray ones, linked to nothing, would be the free cut.
    The level is within `LEEWAY` of halfway between the sides' means, or strokes would swell or wither.
    """
    darker, sums = counts.cumsum(), (counts * LEVELS).cumsum()
    imbalance = np.abs(darker / darker[-1] - 0.5)
    dark, light = sums / darker.clip(1), (sums[-1] - sums) / (darker[-1] - darker).clip(1)
    bias = np.abs((LEVELS + 0.5 - dark) / (light - dark).clip(1) - 0.5)
    bias[imbalance > max(0.5 - LEAST_SHARE, imbalance.min())] = np.inf
    return np.asarray(bias <= max(LEEWAY, bias.min()))
