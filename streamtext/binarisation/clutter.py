"""Clears a mask of what is not its line: specks, and pieces of other things that the crop's edge cuts through."""

import cv2
import numpy as np
from numpy.typing import NDArray

CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))

SPECK = 0.2  # of the area of a dot one stroke wide
SLIVER = 0.6  # stroke widths
MARK_WIDTH, MARK_GAP = 0.7, 0.35  # of an accent or a dot, in heights of the letters
CROWDED = 0.5  # of the crop's width


def without_clutter(strokes: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """In doubt a piece stays: in a tight crop, accents, dashes and brackets touch the edge too."""
    rows, columns = strokes.shape
    ink = strokes.view(np.uint8)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(ink)
    left, top, width, height, area = stats[1:].T
    bottom = top + height
    # Pieces that reach the middle of the crop say what its letters are like, and large ones say it loudest.
    votes = ((top < 0.6 * rows) & (bottom > 0.4 * rows)) * height * np.sqrt(np.minimum(width, height))
    if not votes.any():
        return strokes
    outline = np.bincount(labels[cv2.erode(ink, CROSS, borderValue=0) < ink], minlength=count)[1:]
    head, foot, stroke = (weighted_median(values, votes) for values in (top, bottom, 2 * area / outline))
    size = foot - head

    clutter = area < SPECK * stroke**2
    clutter |= ((left == 0) | (left + width == columns)) & (width < SLIVER * stroke)
    overlap = np.minimum(bottom, foot) - np.maximum(top, head)
    outside = (overlap < 0.3 * height) & ((height < 0.8 * size) | (width > 2 * height))
    mark = (width < MARK_WIDTH * size) & (height >= SLIVER * stroke) & (-overlap < MARK_GAP * size)
    for cut in (outside & (top == 0), outside & (bottom == rows)):
        clutter |= cut if width[cut].sum() > CROWDED * columns else cut & ~mark
    return np.append(False, ~clutter).take(labels)


def weighted_median(values: NDArray[np.number], weights: NDArray[np.number]) -> float:
    order = values.argsort()
    totals = weights[order].cumsum()
    return float(values[order[totals.searchsorted(totals[-1] / 2)]])
