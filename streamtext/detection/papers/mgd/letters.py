"""Fits a coarse box to the letters in and beside it. The thesis has no such step; see docs/methods.md."""

import statistics
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.geometry import Box, Image, resized

WORKING_HEIGHT = 20
LEAST_ENCLOSED = 0.5


class LetterRow(NamedTuple):
    """Letters side by side. `shape` holds measures of how much they look like a line of text."""

    box: Box
    letters: NDArray[np.float64]  # (count, 4): their boxes, from left to right
    shape: tuple[float, ...]


class Blobs(NamedTuple):
    """The components of one polarity that lie clear of the edge of the view."""

    boxes: NDArray[np.int32]  # (count, 4)
    areas: NDArray[np.int32]
    enclosed: float  # their share of the ink in the coarse box
    merit: float
    ink: Image


def rows(luma: Image, candidates: Iterable[Box]) -> list[LetterRow]:
    """Each row once; the last measure of its shape tells how many candidates led to it."""
    by_box: dict[Box, list[LetterRow]] = {}
    for candidate in candidates:
        for row in fitted(luma, candidate):
            by_box.setdefault(row.box, []).append(row)
    best = ((max(same, key=lambda row: sum(row.shape[:2])), len(same)) for same in by_box.values())
    return [row._replace(shape=(*row.shape, np.log(count))) for row, count in best]


def fitted(luma: Image, candidate: Box) -> Iterator[LetterRow]:
    """Thresholds the surroundings at the candidate's own Otsu level, and chains the blobs that are level with it."""
    wanted = candidate.grown(2.5 * candidate.height, 0.6 * candidate.height).snapped()
    view = wanted.clipped(Box.of(luma))
    zoom = min(WORKING_HEIGHT / candidate.height, 3)
    pixels = resized(luma[view.slices], view.width * zoom, view.height * zoom)
    scale = np.array([pixels.shape[1] / view.width, pixels.shape[0] / view.height] * 2)
    origin = np.array(view[:2] * 2)
    core, limits = (Box(*((box - origin) * scale).round().tolist()) for box in (candidate, wanted))

    inside = pixels[core.slices]
    threshold, light = cv2.threshold(inside, 0, 1, cv2.THRESH_OTSU)
    inks = (pixels <= threshold, pixels > threshold)
    blobs = max((enclosed_blobs(ink.view(np.uint8), core, limits) for ink in inks), key=lambda blobs: blobs.merit)
    if blobs.enclosed < LEAST_ENCLOSED or not len(blobs.boxes):
        return
    contrast = max(cv2.mean(inside, light)[0] - cv2.mean(inside, 1 - light)[0], 0)
    lit = cv2.mean(light)[0]
    two_toned = contrast**2 * lit * (1 - lit) / (cv2.meanStdDev(inside)[1].item() ** 2 + 1e-6)

    widest_gap = max(median(blobs.boxes[:, 3] - blobs.boxes[:, 1]), 0.8 * core.height)
    for chain in chains(blobs.boxes, widest_gap):
        letters, areas = blobs.boxes[chain], blobs.areas[chain]
        around = bounds(letters)
        box = Box(*(around / scale + origin).round().tolist())
        shared = around.clipped(core).width
        if shared >= core.height / 2 and box.height >= 4 and box.width >= 0.7 * box.height:
            alone = areas.sum() / cv2.countNonZero(blobs.ink[around.grown(3, 3).slices])
            sizes = np.log([contrast + 1, box.height, box.height / candidate.height])
            shape = (blobs.enclosed, two_toned, alone, *sizes, *regularity(letters, areas, around))
            yield LetterRow(box, letters / scale + origin, shape)


def enclosed_blobs(ink: Image, core: Box, limits: Box) -> Blobs:
    """Letters end within `limits`, while the ground runs on past them; that also tells the polarity."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats(ink)
    left, top, width, height, area = stats[1:].T
    right, bottom = left + width, top + height
    clear = (left > limits.x0) & (top > limits.y0) & (right < limits.x1) & (bottom < limits.y1) & (height < len(ink))
    level = clear & (2 * (np.minimum(bottom, core.y1) - np.maximum(top, core.y0)) > height)
    in_core = np.bincount(labels[core.slices].ravel(), minlength=count)[1:] / core.area
    all_ink, letter_ink = float(in_core.sum()), float(in_core[level].sum())
    enclosed = letter_ink and letter_ink / all_ink
    # Strokes are the smaller part of a line, yet more than the specks that the other polarity finds inside an o.
    merit = enclosed * max(1 - all_ink, 0) ** 0.5 * letter_ink**0.25
    kept = np.flatnonzero(level & (height > 0.35 * core.height))
    kept = kept[left[kept].argsort()]
    return Blobs(np.array([left, top, right, bottom]).T[kept], area[kept], enclosed, merit, ink)


def regularity(letters: NDArray[np.int32], areas: NDArray[np.int32], around: Box) -> tuple[float, ...]:
    left, top, right, bottom = letters.T
    widths, heights = right - left, bottom - top
    return (
        *np.log([len(letters), around.width / around.height, widths.max() / around.height]),
        median(heights) / around.height,
        *(np.abs(side - median(side)).sum() / len(side) / around.height for side in (top, bottom)),
        areas.sum() / (widths @ heights),
        widths.sum() / around.width,
    )


def gaps(letters: NDArray[np.number]) -> NDArray[np.number]:
    """Between each of the boxes, which are sorted by their left sides, and all before it."""
    return letters[1:, 0] - np.maximum.accumulate(letters[:-1, 2])


def chains(letters: NDArray[np.number], widest_gap: float) -> list[slice]:
    breaks = ((gaps(letters) > widest_gap).nonzero()[0] + 1).tolist()
    return [slice(start, end) for start, end in zip([0, *breaks], [*breaks, None], strict=True)]


def bounds(letters: NDArray[np.number]) -> Box:
    return Box(*letters[:, :2].min(0).tolist(), *letters[:, 2:].max(0).tolist())


def median(values: NDArray[np.number]) -> float:
    return statistics.median(values.tolist())  # ten times as fast as NumPy's on a few values
