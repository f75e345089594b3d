"""One answer from several hypotheses on a line: different readers, different frames."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from streamtext.event import Unread
from streamtext.recognition.grammar import Grammar
from streamtext.recognition.lattice import OTHER_SCRIPT, Lattice
from streamtext.recognition.readers import Reader

ACCURATE_WEIGHT = 2.0  # of the accurate reader's hypotheses, when the quick reader's together weigh 1
ACCURATE_WEIGHT_ON_DIGITS = 0.5  # it was not trained on segment displays
DISPLAY_DOUBT = 0.7  # and where it sees letters in one, it is less sure than this
IMPLAUSIBLE = -7.0  # log likelihood
DIGITS = re.compile(r"[-\d.: ]*\d[-\d.: ]*")
IDEOGRAPHS = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")


class Reading(NamedTuple):
    """`text` is empty if there is no text, and None if there is but it was not read."""

    text: str | None
    confidence: float
    unread: Unread | None = None


@dataclass(frozen=True)
class Hypothesis:
    """What one reader made of one view. `weight` is the view's quality, among views of the same line."""

    text: str
    lattice: Lattice
    reader: Reader
    accurate: bool
    weight: float = 1.0

    @cached_property
    def foreign(self) -> bool:
        """Greek and Cyrillic share letters with Latin, so a mere trace of another script explains a poor reading."""
        return OTHER_SCRIPT in self.text or (self.confidence < 0.2 and self.lattice.peak(OTHER_SCRIPT) > 0.1)

    @cached_property
    def confidence(self) -> float:
        return self.confidence_in(self.text)

    def confidence_in(self, text: str) -> float:
        return self.reader.confidence(self.support(text))

    def support(self, text: str) -> float:
        """ln P(text). The accurate reader often drops a space and seldom invents one, so it has little say on more."""
        if not self.accurate:
            return self.lattice.log_likelihood(text)
        text = self._as_it_can_say(text)
        letters = self.letters_support(text)
        say = 0.15 if text.count(" ") >= self.text.count(" ") else 0.8
        return letters + say * (self.lattice.log_likelihood(text) - letters)

    def letters_support(self, text: str) -> float:
        return self.lattice.unspaced.log_likelihood(self._as_it_can_say(text).replace(" ", ""))

    def _as_it_can_say(self, text: str) -> str:
        """The accurate reader has no ¡. It leaves the mark out, or takes it for a letter."""
        if not (self.accurate and "¡" in text):
            return text
        return max((text.replace("¡", stand_in) for stand_in in ("¡", "", "i")), key=self.lattice.log_likelihood)


def voters(hypotheses: list[Hypothesis]) -> list[tuple[Hypothesis, float]]:
    """The hypotheses that count, with weights that sum to 1. None do if the script is beyond the readers."""
    quick, accurate = ([o for o in hypotheses if o.accurate == kind] for kind in (False, True))
    if 2 * sum(o.weight for o in quick if o.foreign) >= sum(o.weight for o in quick) > 0:
        quick, accurate = [], [o for o in accurate if reads_other_script(o, quick)]
    quick = [o for o in quick if not o.foreign]
    on_digits = all(DIGITS.fullmatch(o.text) or (o.accurate and o.confidence < DISPLAY_DOUBT) for o in quick + accurate)
    panels = (quick, 1.0), (accurate, ACCURATE_WEIGHT_ON_DIGITS if on_digits else ACCURATE_WEIGHT)
    total = sum(share for panel, share in panels if panel)
    return [(o, share / total * o.weight / sum(p.weight for p in panel)) for panel, share in panels for o in panel]


def fuse(hypotheses: list[Hypothesis], grammar: Grammar) -> Reading:
    """The text with the highest weighted log likelihood over all the hypotheses."""
    if not (votes := voters(hypotheses)):
        return Reading(None, 0.0, "script" if hypotheses else None)

    def score(text: str) -> float:
        return sum(weight * hypothesis.support(text) for hypothesis, weight in votes)

    best, *others = sorted(dict.fromkeys(hypothesis.text for hypothesis, _ in votes), key=score, reverse=True)
    for other in others[:2]:
        best = blended(best, other, score, grammar)
    return Reading(
        grammar.as_listed(best), sum(weight * hypothesis.confidence_in(best) for hypothesis, weight in votes)
    )


def preference(hypotheses: list[Hypothesis], text: str, other: str) -> float:
    """How much likelier, in logs, the hypotheses make `text` than `other`, give or take spaces."""
    return sum(weight * (o.letters_support(text) - o.letters_support(other)) for o, weight in voters(hypotheses))


def blended(text: str, other: str, score: Callable[[str], float], grammar: Grammar) -> str:
    """Each may be right about a different part of a long line, so try the differences one at a time."""
    for tag, start, end, other_start, other_end in reversed(SequenceMatcher(None, text, other, False).get_opcodes()):
        if tag != "equal":
            theirs = other[other_start:other_end]
            only_their_spaces = " " * theirs.startswith(" ") + text[start:end].strip() + " " * theirs.endswith(" ")
            mixes = (text[:start] + piece + text[end:] for piece in (theirs, only_their_spaces))
            text = max(
                [text, *(mix for mix in mixes if mix == " ".join(mix.split()) and grammar.allows(mix))], key=score
            )
    return text


def reads_other_script(hypothesis: Hypothesis, quick: list[Hypothesis]) -> bool:
    """The accurate reader answers even in scripts that it does not know, with made-up letters. Tell those apart."""
    if IDEOGRAPHS.search(hypothesis.text):
        return hypothesis.lattice.log_likelihood(hypothesis.text) > -0.25 * len(hypothesis.text)
    return hypothesis.confidence > 0.5 and any(
        other.lattice.peak(OTHER_SCRIPT) < 0.7 or other.letters_support(hypothesis.text) > IMPLAUSIBLE
        for other in quick
    )
