"""Where each word of a line lies."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from streamtext.geometry import Box, Image
from streamtext.recognition.scripts import places_on_the_page, reordered
from streamtext.recognition.view import View

HALF_GAP = 0.1  # line heights
INKED = 0.25  # the contrast in a row or a column of pixels that holds strokes, beside the most in its word


def word_boxes(view: View, words: list[str], detected: Sequence[Box]) -> list[Box]:
    """A box for each of `words`, which are in the order of reading.

    The reader tells between which letters a word ends, and the detector, where it saw a gap there, just where.
    """
    quad, placed = view.quad, reordered(" ".join(words)).split()
    spans = sorted(quad.span(box.quad) for box in detected)
    seen = [(left[1], right[0]) for left, right in pairwise(spans)]
    places, edges = letter_places(view, "".join(placed)), [0.0]
    for count in accumulate(map(len, placed[:-1])):
        before, after = places[count - 1 : count + 1].tolist()
        middle, half = (before + after) / 2, HALF_GAP * quad.height
        between = [(start, end) for start, end in seen if start < after and before < end]
        edges += min(between, key=lambda gap: abs(sum(gap) / 2 - middle), default=(middle - half, middle + half))
    shares = np.maximum.accumulate(np.clip([*edges, quad.length], 0, quad.length)).reshape(-1, 2) / quad.length
    boxes = [quad.part(start, end).box for start, end in shares.tolist()]
    return [boxes[place] for place in places_on_the_page(words, placed)]


def hugging(box: Box, luma: Image) -> Box:
    """Without the blank rows and columns at its edges, as above an "a" in a line of capitals, but for a margin."""
    whole = box.snapped().clipped(Box.of(luma))
    if not whole.area:
        return box
    contrasts = (np.ptp(luma[whole.slices], axis) for axis in (0, 1))
    (x0, x1), (y0, y1) = (np.flatnonzero(each >= INKED * each.max())[[0, -1]].tolist() for each in contrasts)
    margin = HALF_GAP * box.height
    return Box(x0, y0, x1 + 1, y1 + 1).moved(whole.x0, whole.y0).grown(margin, margin).clipped(box)


def letter_places(view: View, letters: str) -> NDArray[np.float64]:
    """In pixels along the line. Letters that the first reader read otherwise are spread between those it did not."""
    assert view.hypothesis
    draft, shares = view.hypothesis.lattice.letters()
    width, length = view.crop.shape[1], view.quad.length
    known = [(-0.5, 0.0)]
    for ours, theirs, size in SequenceMatcher(None, letters, draft, autojunk=False).get_matching_blocks():
        known += [(ours + step, (shares[theirs + step] - 0.5) * width + length / 2) for step in range(size)]
    indices, places = zip(*known, (len(letters) - 0.5, length), strict=True)
    return np.interp(range(len(letters)), indices, places)
