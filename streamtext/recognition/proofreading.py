"""The accurate reader costs as much as a strip is long, so it is shown only the words that are in doubt."""

from itertools import groupby, pairwise

from streamtext.geometry import Image
from streamtext.recognition.lattice import Lattice
from streamtext.recognition.readers import Reader

SURE_WORD, SURE_ACCENTS = -0.1, -0.01  # log likelihood; the quick reader is too sure of accents
CONTEXT = 0.7  # strip heights shown on each side of the words, and then ignored
WORTH_PARTING = 0.75  # of the strip; to show more than this in parts saves nothing


def proofread(reader: Reader, strip: Image, draft: Lattice) -> Lattice:
    """`draft`, the quick reader's lattice, with `reader`'s in place of its doubtful words."""
    height, width = strip.shape[:2]
    margin, stretches = CONTEXT * height / width, stretches_of(draft)
    shown = sum(end - start + 2 * margin for start, end, sure in stretches if not sure)
    if shown > WORTH_PARTING:
        return reader.read(strip)

    def reread(start: float, end: float) -> Lattice:
        left, right = round(max(start - margin, 0) * width), round(min(end + margin, 1) * width)
        return reader.read(strip[:, left:right]).between(*((at * width - left) / (right - left) for at in (start, end)))

    return Lattice.spaced([(draft.between if sure else reread)(start, end) for start, end, sure in stretches])


def stretches_of(draft: Lattice) -> list[tuple[float, float, bool]]:
    """Runs of sure words and of doubtful ones, parted at sure spaces: start and end in shares of the strip."""

    def is_sure(span: tuple[float, float]) -> bool:
        word = draft.between(*span).stripped()
        return word.log_likelihood(text := word.best()) > (SURE_WORD if text.isascii() else SURE_ACCENTS)

    groups = ((list(spans), sure) for sure, spans in groupby(pairwise(draft.gaps()), is_sure))
    return [(spans[0][0], spans[-1][1], sure) for spans, sure in groups]
