"""A detector's line may run on into a hedge, or stop short of a faint letter. The quick reader can tell."""

from dataclasses import replace

from streamtext.geometry import Quad
from streamtext.recognition.view import MARGINS, View

CLUTTERED = 0.3  # confidence
RAGGED = 0.7  # confidence under which an end word that no language has may be cut short
COMMON = 2.5  # favour
LOST_LETTERS = 1.8  # line heights
LETTER_REACH = 0.6  # line heights from where the reader marks a letter to its furthest stroke


def inked_span(first: float, last: float, quad: Quad) -> tuple[float, float]:
    """Where a line's strokes begin and end, from where its `first` and `last` letters were read. In pixels along it."""
    reach = LETTER_REACH * quad.height
    return (
        first - reach if first > 1.5 * reach else 0,
        last + reach if last < quad.length - 1.5 * reach else quad.length,
    )


def fitted(view: View) -> View:
    """Without the ends in which the reader saw nothing, so that what lies there is not followed as strokes."""
    quad, strip, hypothesis = view.quad, view.strip, view.hypothesis
    if (
        hypothesis is None
        or len(view.hypotheses) > 1
        or not hypothesis.text
        or hypothesis.foreign
        or hypothesis.confidence < CLUTTERED
    ):
        return view
    width, margin = strip.shape[1], MARGINS[0] * quad.height
    first, last = (place * width - margin for place in hypothesis.lattice.letters()[1][[0, -1]].tolist())
    start, end = inked_span(first, last, quad)
    if not 0 < end - start < quad.length:
        return view
    left, right = round(start), min(round(end + 2 * margin), width)
    hypothesis = replace(hypothesis, lattice=hypothesis.lattice.between(left / width, right / width))
    return View(quad.part(start / quad.length, end / quad.length), strip[:, left:right], (hypothesis,))
