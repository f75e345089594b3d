"""Thesis 5.2: cluster the colours into ground, text and noise under two metrics, and keep the better result."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.binarisation.clutter import CROSS, without_clutter
from streamtext.binarisation.enhancing import enhanced
from streamtext.binarisation.thresholds import border, text_side
from streamtext.geometry import Image, resized

Colours: TypeAlias = NDArray[np.float32]
"""`(3, count)`: a row each for blue, green and red."""

Metric: TypeAlias = Callable[[Colours, Colours], NDArray[np.float32]]
"""From pixels and centres to distances of shape `(centres, pixels)`."""

CLUSTERS = np.arange(3)
JUDGED_PIXELS, CLUSTERED_PIXELS, ROUNDS = 6000, 500, 5


class Split(NamedTuple):
    """Two colours under a metric: a pixel is text if it is nearer the first."""

    metric: Metric
    centres: Colours

    def mask(self, pixels: Colours, shape: tuple[int, ...]) -> NDArray[np.bool_]:
        to_text, to_ground = self.metric(pixels, self.centres)
        return (to_text < to_ground).reshape(shape[:2])


def strokes(crop: Image) -> NDArray[np.bool_]:
    """The clusters are found and judged on a small copy, then applied to every pixel."""
    crop = enhanced(crop if crop.ndim == 3 else cv2.cvtColor(crop, cv2.COLOR_GRAY2BGR))
    zoom = min((3 * JUDGED_PIXELS / crop.size) ** 0.5, 1)
    small = resized(crop, crop.shape[1] * zoom, crop.shape[0] * zoom)
    pixels, steps = colours(small), largest_steps(small)
    best = max(splits(small), key=lambda split: merit(split.mask(pixels, small.shape), steps))
    return without_clutter(text_side(best.mask(colours(crop), crop.shape)))


def splits(crop: Image) -> Iterator[Split]:
    """The cluster that holds most of the border is ground, and either other one may be the text.

    The third is mostly the blurred rim of the strokes, so its pixels go to whichever of the two is nearer.
    """
    sample, edge = colours(crop)[:, :: crop[..., 0].size // CLUSTERED_PIXELS | 1], border(crop).T.astype(np.float32)
    for metric in (euclidean, cosine):
        centres = three_means(sample, metric)
        ground = np.bincount(metric(edge, centres).argmin(0)).argmax()
        yield from (Split(metric, centres[:, [text, ground]]) for text in CLUSTERS if text != ground)


def merit(mask: NDArray[np.bool_], steps: Image) -> tuple[bool, float]:
    """Alone, M_norm prefers a single blob to any word, so it only tips the balance of E."""
    plausible = 0.03 < int(np.count_nonzero(mask)) / mask.size < 0.6
    return plausible, quality(mask, steps) - 0.4 * irregularity(mask)


def colours(crop: Image) -> Colours:
    return np.array(cv2.split(crop), np.float32).reshape(3, -1)


def squares(vectors: Colours) -> NDArray[np.float32]:
    return np.einsum("ij,ij->j", vectors, vectors)


def euclidean(pixels: Colours, centres: Colours) -> NDArray[np.float32]:
    """(5.2.1), squared."""
    return squares(centres)[:, None] - 2 * centres.T @ pixels + squares(pixels)


def cosine(pixels: Colours, centres: Colours) -> NDArray[np.float32]:
    """(5.2.2): 1 - cos(x, c) (1 - ||x| - |c|| / max(|x|, |c|)), which comes to 1 - x.c / max(|x|, |c|)^2."""
    return 1 - centres.T @ pixels / np.maximum(squares(pixels), squares(centres).clip(1)[:, None])


def three_means(pixels: Colours, metric: Metric) -> Colours:
    """Starts from the two ends and the middle of the colours' main axis, so that the result is repeatable."""
    centred = pixels - pixels.mean(1, keepdims=True)
    order = (np.linalg.eigh(centred @ centred.T)[1][:, -1] @ centred).argsort()
    low, high = pixels[:, order[len(order) // 30]], pixels[:, order[-1 - len(order) // 30]]
    centres = np.column_stack([low, (low + high) / 2, high])
    for _ in range(ROUNDS):
        members = (metric(pixels, centres).argmin(0)[:, None] == CLUSTERS).astype(np.float32)
        sizes = members.sum(0)
        np.divide(pixels @ members, sizes, out=centres, where=sizes > 0)
    return centres


def irregularity(mask: NDArray[np.bool_]) -> float:
    """M_norm (5.2.4): the sum over components of |share of the area - mean share|; 0 if all are one size."""
    areas = np.bincount(cv2.connectedComponents(mask.view(np.uint8))[1][mask])[1:]
    return float(np.abs(areas / areas.sum() - 1 / len(areas)).sum()) if len(areas) else np.inf


def largest_steps(crop: Image) -> Image:
    """Each pixel's largest difference from its four neighbours, averaged over the channels."""
    steps = cv2.max(cv2.dilate(crop, CROSS) - crop, crop - cv2.erode(crop, CROSS))
    return cv2.transform(steps, np.full((1, 3), 1 / 3))


def quality(mask: NDArray[np.bool_], steps: Image) -> float:
    """After E (5.2.5): the mean step where text meets ground, over the mean step within the text and the ground.

    The thesis adds a mean for each of the two. One mean for both is steadier, since thin strokes have no inside.
    """
    rim = cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_GRADIENT, CROSS)
    return cv2.mean(steps, rim)[0] / (cv2.mean(steps, 1 - rim)[0] + 1e-3)
