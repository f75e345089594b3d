"""Parts an overlay from other lettering in its row, which the detector takes for more of the same line."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.frame import Frame
from streamtext.geometry import Image, Quad, quantile, straightened

BOLD = 0.88  # of the line's contrast
STROKES = 0.9  # the quantile of the columns' contrast that stands for the strokes
MIN_FLANK = 0.7  # line heights; less may be a mark of the line's own
ALIKE = 0.6  # correlation

Span = tuple[int, int]


class Known(NamedTuple):
    """The lines that are tracked."""

    unchanged: Sequence[Quad]
    settled: Sequence[Quad]
    """Those that are not growing."""
    moving: Sequence[Quad]


def top_layer(quad: Quad, frame: Frame, earlier: Sequence[Frame], known: Known) -> Quad:
    """`quad` without ends that are fainter than the rest, and belong to something behind it.

    Faint ends alone prove nothing: karaoke has them. So the bold part must also be a settled line, or stand on a plate
    that covers the ends, or have come on during the `earlier` frames while the ends stayed or drifted by.
    """
    crop = straightened(frame.luma, quad)
    width, contrast = crop.shape[1], np.ptp(crop, axis=0)
    start, end = bold_span(contrast, quad.height)
    if (start, end) == (0, width):
        return quad
    # A highlighted word may be darker, but in one of its colours it is as bold.
    contrast = np.ptp(straightened(*frame.bgr_around(quad)), axis=0).max(1)
    start, end = bold_span(contrast, quad.height)
    flanks = [(first, last) for first, last in ((0, start), (end, width)) if first < last]
    if not flanks:
        return quad
    bold, *faint = (quad.part(first / width, last / width) for first, last in [(start, end), *flanks])
    steps = [abs(level(crop[:, first:last]) - level(crop[:, start:end])) for first, last in flanks]
    is_plated = len(flanks) > 1 and min(steps) > quantile(contrast, STROKES) / 2
    if is_plated or any(has_same_ends(bold, other) for other in known.settled):
        return bold
    if any(other.overlap(bold) and all(flank.overlap(other) > ALIKE for flank in faint) for other in known.unchanged):
        return quad  # one line has both

    def is_old(flank: Quad) -> bool:
        has_stayed = all(was_there(flank, frame, before) for before in earlier)
        return has_stayed or any(flank.overlap(other) > ALIKE for other in known.moving)

    return bold if all(map(is_old, faint)) and not was_there(bold, frame, earlier[0]) else quad


def bold_span(contrast: NDArray[np.uint8], height: float) -> Span:
    """The columns without the ends that are long, and faint throughout."""
    threshold, width = BOLD * quantile(contrast, STROKES), len(contrast)
    spaces = np.ones((1, round(height / 2) | 1), np.uint8)
    is_bold = cv2.morphologyEx((contrast >= threshold).view(np.uint8)[None], cv2.MORPH_CLOSE, spaces)[0]
    totals = np.concatenate([[0], np.cumsum(2.0 * is_bold - 1)])
    end = int((totals - np.minimum.accumulate(totals)).argmax())  # of the run with the greatest sum
    start = int(totals[: end + 1].argmin())

    def is_flank(columns: NDArray[np.uint8]) -> bool:
        return min(len(columns), end - start) > MIN_FLANK * height and quantile(columns, 0.75) < threshold

    return start if is_flank(contrast[:start]) else 0, end if is_flank(contrast[end:]) else width


def has_same_ends(quad: Quad, other: Quad) -> bool:
    start, end = quad.span(other)
    return quad.overlap(other) > ALIKE and max(abs(start), abs(end - quad.length)) < MIN_FLANK * quad.height


def level(crop: Image) -> float:
    return quantile(crop.ravel(), 0.5)


def was_there(quad: Quad, frame: Frame, before: Frame) -> bool:
    """Whether the frame `before` showed the same, give or take a drift."""
    around = straightened(before.luma, quad.padded(0.5, 0.2))
    return cv2.matchTemplate(around, straightened(frame.luma, quad), cv2.TM_CCOEFF_NORMED).max() > ALIKE
