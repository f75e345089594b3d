"""Recognition time grows with a crop's length, so the slower recognizers are shown only the words in doubt."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from streamtext.geometry import Image
from streamtext.recognition.lattice import Lattice
from streamtext.recognition.readers import Reader

CONTEXT = 0.7  # strip heights shown on each side of the words, and then ignored


def proofread(reader: Reader, strip: Image, draft: Lattice, words: Sequence[tuple[float, bool]]) -> Lattice:
    """`draft`, with `reader`'s lattice in place of some words. Each has its start and whether it is in doubt."""
    height, width = strip.shape[:2]
    margin = CONTEXT * height / width
    runs = [next(run) for _, run in groupby(words, lambda word: word[1])]
    stretches = [(start, end, doubtful) for (start, doubtful), (end, _) in pairwise([*runs, (1.0, False)])]
    shown = {start: (max(start - margin, 0), min(end + margin, 1)) for start, end, doubtful in stretches if doubtful}
    if sum(right - left for left, right in shown.values()) >= 1:
        return reader.read(strip)

    def reread(start: float, end: float) -> Lattice:
        left, right = (round(at * width) for at in shown[start])
        return reader.read(strip[:, left:right]).between(*((at * width - left) / (right - left) for at in (start, end)))

    parts = [(start, end, (reread if doubtful else draft.between)(start, end)) for start, end, doubtful in stretches]
    return Lattice.spaced(parts)
