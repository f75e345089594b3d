"""Makes one detection of the rows that several layers and scales found on one line (thesis 3.2.4)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streamtext.detection.detector import Detection
from streamtext.detection.papers.mgd.letters import LetterRow, bounds, chains, gaps, median
from streamtext.detection.papers.verification import as_score
from streamtext.geometry import Box

SAME_TEXT = 0.6  # (3.2.39): of the smaller box


class MergedLine(NamedTuple):
    box: Box
    letters: NDArray[np.float64]
    confidence: float


def integrate(rows: Sequence[LetterRow], confidences: NDArray[np.floating]) -> list[MergedLine]:
    """Rows of positive confidence, the surest first. Each extends the lines that it continues.

    The thesis unites any two boxes that overlap, so one loose box joins two lines. Here such a box is dropped.
    """
    lines: dict[int, MergedLine] = {}
    for index in np.argsort(-confidences)[: np.count_nonzero(confidences > 0)]:
        line = MergedLine(rows[index].box, rows[index].letters, float(confidences[index]))
        box = line.box
        level = [key for key, other in lines.items() if other.box.y0 < box.y1 and box.y0 < other.box.y1]
        continued = [key for key in level if continues(lines[key].box, box)]
        if all(key in continued or lines[key].box.overlap(box) <= SAME_TEXT for key in level):
            for key in continued:
                line = extended(lines.pop(key), line)
            lines[index] = line
    return sorted(lines.values(), key=lambda line: (line.box.y0, line.box.x0))


def continues(one: Box, other: Box) -> bool:
    shared, height = one.clipped(other), max(one.height, other.height)
    return shared.height > SAME_TEXT * height and -shared.width < 0.8 * height


def extended(line: MergedLine, by: MergedLine) -> MergedLine:
    """`line` with those letters of the other that lie beyond its ends."""
    middles = (by.letters[:, 0] + by.letters[:, 2]) / 2
    letters = np.vstack([line.letters, by.letters[(middles < line.box.x0) | (middles > line.box.x1)]])
    return MergedLine(bounds(letters), letters[letters[:, 0].argsort()], max(line.confidence, by.confidence))


def detection(line: MergedLine, picture: Box) -> Detection:
    """Words part at gaps clearly wider than the usual one. A margin takes in the faint rim of the strokes."""
    usual = max(median(gaps(line.letters)), 0) if len(line.letters) > 1 else 0
    margin = 0.6 + 0.07 * line.box.height
    words = tuple(
        bounds(line.letters[word]).grown(margin, margin).clipped(picture)
        for word in chains(line.letters, usual + 0.15 * line.box.height)
    )
    return Detection(Box.around(words).quad, as_score(line.confidence), words)
