"""What a field's strokes may say, and with what probability."""

import math
from statistics import fmean

from streamtext.geometry import Image, resized
from streamtext.jobs.scoreboard.ink import Ink
from streamtext.jobs.scoreboard.referee import Referee
from streamtext.jobs.scoreboard.rules import Rules, digits_of
from streamtext.recognition.cascade import Cascade
from streamtext.recognition.grammar import Grammar
from streamtext.recognition.lattice import BLANK
from streamtext.recognition.readers import Reader
from streamtext.settings import Settings

SIGNS = ":.- "
NUMERALS = Grammar(Settings(charset="0123456789" + SIGNS))
STRETCH = 1.35  # gives the reader enough columns for a 1 and a colon side by side
SURE = 0.85
# Where digits can be spelled in several ways, what is left of a spelling's probability if no sign was seen, or another.
SIGNS_UNSEEN, SIGNS_OTHERWISE = 0.55, 0.3


class Glance:
    """One rendition of a field, read as digits. Signs are judged apart, being too small to be sure of."""

    def __init__(self, reader: Reader, strip: Image, rules: Rules) -> None:
        lattice = NUMERALS.restrict(reader.read(widened(strip)))
        self._rules, self._marked = rules, lattice.best().replace(" ", "")
        self._lattice = lattice.renamed([BLANK if c in SIGNS else c for c in lattice.characters])
        self.texts = rules.spellings(digits_of(self._marked), self._marked)

    def probability(self, text: str) -> float:
        digits, signs = digits_of(text), 1.0
        seen = written_as(self._marked, digits)
        if text != seen and len(self._rules.spellings(digits, seen)) > 1:
            signs = SIGNS_OTHERWISE if self._marked in self.texts and seen != digits else SIGNS_UNSEEN
        return signs * math.exp(self._lattice.log_likelihood(digits))


def widened(strip: Image) -> Image:
    return resized(strip, STRETCH * strip.shape[1], strip.shape[0])


def written_as(marked: str, digits: str) -> str:
    """`digits` with the signs of `marked`, in the same places from the end."""
    spare = list(digits)
    tail = [c if not c.isdecimal() else spare.pop() if spare else "" for c in reversed(marked)]
    return "".join([*spare, *reversed(tail)])


def read_digits(reader: Reader, ink: Ink, referee: Referee, now: float) -> dict[str, float]:
    """One glance does for a clear picture of what was expected. Any news is read in three renditions.

    A reader makes the same mistake on frame after frame of the same picture, so waiting alone would not expose it.
    """
    first = Glance(reader, ink.clean, referee.rules)
    for text in first.texts:
        if not referee.step_to(text, now).wait and first.probability(text) > SURE:
            return {text: first.probability(text)}
    glances = [first, *(Glance(reader, strip, referee.rules) for strip in (ink.plain, ink.joined))]
    texts = [text for glance in glances for text in glance.texts] + referee.expectations(now)
    return {text: fmean(glance.probability(text) for glance in glances) for text in dict.fromkeys(texts)}


def read_text(cascade: Cascade, ink: Ink, value: str | None) -> dict[str, float]:
    """The value stands for as long as the strokes could well be showing it."""
    view = cascade.look_at_strip(ink.plain, ink.box.quad)
    if value and view.opinion and view.opinion.admits(value, doubt=3):
        return {value: 1.0}
    reading = cascade.read(view)
    return {reading.text: reading.confidence} if reading.text else {}
