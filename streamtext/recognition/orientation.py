"""Which way up a line is. The detector cannot tell, so the line is read each way."""

import cmath
import math
from collections.abc import Iterable
from functools import partial

from streamtext.geometry import Quad
from streamtext.recognition.lattice import EVEN
from streamtext.recognition.lexicon import commonness
from streamtext.recognition.scripts import CYRILLIC, GREEK, scripts_in
from streamtext.recognition.text_probability import legibility
from streamtext.recognition.view import View

MIN_LETTERS = 2.75  # three, surely read; fewer may spell something either way up, as NO and ON do
MIN_LEGIBILITY = 0.92
MIN_AGREEMENT = 0.5  # the cosine of 60 degrees
SURELY_TEXT = 0.98  # a detection with a higher score that reads poorly may be the wrong way up


def other_ways(quad: Quad) -> tuple[Quad, Quad, Quad]:
    """The same place, read upside down, in a mirror, and both."""
    a, b, c, d = quad
    return Quad(c, d, a, b), Quad(b, a, d, c), Quad(d, c, b, a)


def oriented_like(quad: Quad, models: Iterable[Quad]) -> Quad:
    """The way of reading `quad` that is like the first of the `models` to run along it. One across it tells nothing."""
    ways = quad, *other_ways(quad)
    for model in models:
        closest = max(ways, key=partial(agreement, model))
        if agreement(model, closest) > MIN_AGREEMENT:
            return closest
    return quad


def agreement(quad: Quad, other: Quad) -> float:
    """The cosine between their lengths or between their heights, whichever is less."""
    return min(math.cos(own - theirs) for own, theirs in zip(axes(quad), axes(other), strict=True))


def axes(quad: Quad) -> tuple[float, float]:
    """The angles of its length and its height."""
    origin, right, _, bottom = (complex(*corner) for corner in quad)
    return cmath.phase(right - origin), cmath.phase(bottom - origin)


def legibility_over(view: View, detected: Quad) -> float:
    """Lower where under half of the detection was read: a line the wrong way up may give just a confident "0"."""
    return legibility(view.reading) * min(2 * view.quad.length / detected.length, 1)


def letters_read(view: View, detected: Quad) -> float:
    """About how many were read right. Digits say nothing of which way is up: 69 is 69 either way."""
    return legibility_over(view, detected) * sum(map(str.isalpha, view.reading.text or ""))


def share_in_words(view: View) -> float:
    """The share of its letters that are in listed words."""
    return commonness(view.reading.text or "")[0]


def may_be_turned(view: View, detected: Quad, min_legibility: float) -> bool:
    """Whether the other ways are worth reading. Latin capitals in a mirror pass for Cyrillic, but make no words."""
    text = view.reading.text or ""
    is_false_cyrillic = text.isupper() and CYRILLIC in scripts_in(text) and share_in_words(view) < EVEN
    return is_false_cyrillic or legibility_over(view, detected) < min_legibility


def best_way(given: View, others: Iterable[View], detected: Quad) -> View:
    """The first of the `others` that reads better than `given`, beyond doubt, and as words: a code may be anything."""
    text = given.reading.text or ""
    if (
        len(text) > MIN_LETTERS
        and text.isalpha()
        and share_in_words(given) == 1
        and scripts_in(text) <= {CYRILLIC, GREEK}
    ):
        return given  # its doubt is only of case or alphabet, and in a mirror МОЯ is a sure ROM
    min_letters = max(letters_read(given, detected) * share_in_words(given) + 1, MIN_LETTERS)
    for other in filter(is_plausible, others):  # decoding junk costs more than recognising it
        is_clear = legibility_over(other, detected) > MIN_LEGIBILITY and letters_read(other, detected) > min_letters
        if is_clear and share_in_words(other):
            return other
    return given


def is_plausible(view: View) -> bool:
    """Whether the network's own answer is likelier than not in each of its words, on average."""
    lattice = view.hypotheses[0].lattice
    text = lattice.best()
    return lattice.log_likelihood(text) > math.log(EVEN) * len(text.split())
