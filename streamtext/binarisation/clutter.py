"""Clears a mask of what is not its line: specks, and pieces of other things that the crop's edge cuts through."""

import cv2
import numpy as np
from numpy.typing import NDArray

CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))

SPECK = 0.2  # of the area of a dot one stroke wide
SLIVER = 0.6  # stroke widths
MARK_GAP = 0.35  # between a letter and its accent or dot, in heights of the letters
TIGHT = 0.3  # of the letters, by their votes
CROWDED = 0.5  # of the crop's width; so many marks are another line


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

    clutter = area < SPECK * stroke**2
    clutter |= ((left == 0) | (left + width == columns)) & (width < SLIVER * stroke)
    # Where the letters themselves reach the top or the bottom, so may their parts, as in Hangul.
    if votes[(top == 0) | (bottom == rows)].sum() < TIGHT * votes.sum():
        size, overlap = foot - head, np.minimum(bottom, foot) - np.maximum(top, head)
        outside = (overlap < 0.3 * height) & ((height < 0.8 * size) | (width > 2 * height))
        mark = (width < size) & (height >= SLIVER * stroke) & (-overlap < MARK_GAP * size)
        for cut in (outside & (top == 0), outside & (bottom == rows)):
            clutter |= cut if width[cut].sum() > CROWDED * columns else cut & ~mark
    return np.append(False, ~clutter).take(labels)


def weighted_median(values: NDArray[np.number], weights: NDArray[np.number]) -> float:
    order = values.argsort()
    totals = weights[order].cumsum()
    return float(values[order[totals.searchsorted(totals[-1] / 2)]])
