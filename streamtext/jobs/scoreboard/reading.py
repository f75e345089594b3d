"""What a field's strokes may say, and with what probability."""

import math
import re
from statistics import fmean

from streamtext.geometry import Image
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
SURE = 0.65
# What is left of a reading's probability if its colon or point was not seen, or another was seen instead.
SIGNS_UNSEEN, SIGNS_OTHERWISE = 0.75, 0.3


class Glance:
    """One rendition of a field, read as digits. Signs are judged apart, being too small to be sure of."""

    def __init__(self, reader: Reader, strip: Image, rules: Rules) -> None:
        lattice = NUMERALS.restrict(reader.read(strip))
        self._marked = marked = lattice.best().replace(" ", "")
        self.texts = rules.spellings(digits_of(marked), marked)
        self._signs = SIGNS_OTHERWISE if marked in self.texts and not marked.isdecimal() else SIGNS_UNSEEN
        self._lattice = lattice.renamed(
            [BLANK if character in SIGNS else character for character in lattice.characters]
        )

    def probability(self, text: str) -> float:
        signs = 1 if signs_of(text) == signs_of(self._marked) else self._signs
        return signs * math.exp(self._lattice.log_likelihood(digits_of(text)))


def signs_of(text: str) -> str:
    """`text` from its first sign on, with every digit as 0."""
    return re.sub(r"\d", "0", text).lstrip("0")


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
