"""The answer on a line."""

import math
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from streamtext.event import Unread
from streamtext.recognition.fusion import Choice
from streamtext.recognition.lattice import OTHER_SCRIPT
from streamtext.recognition.lexicon import UNSPACED, words_in
from streamtext.recognition.scripts import places_on_the_page, reordered

GUESS = 0.15  # confidence in a word
SURE = 0.92  # and that above which another recognizer almost never changes it


class Reading(NamedTuple):
    """`text` is in the order of reading. It is empty if there is no text, and None if there is but it was not read."""

    text: str | None
    confidence: float
    unread: Unread | None = None
    clues: tuple[float, ...] = ()
    """What the readers found that bears on whether this is text at all; none if there was no reader."""
    confidences: tuple[float, ...] = ()
    """In each word of `text`, or in each word's being of an unknown script."""


def unless_guessed(reading: Reading) -> Reading:
    """As it is reported: unread, if hardly a word of it can be right. A run of Chinese is many words."""
    words = zip((reading.text or "").split(), reading.confidences, strict=False)
    chances = (
        confidence ** (1 / max(len(words_in(run)), 1) if UNSPACED.search(run) else 1) for run, confidence in words
    )
    is_guess = bool(reading.text) and all(chance < GUESS for chance in chances)
    return reading._replace(text=None, unread="unclear") if is_guess else reading


def text_of(choices: Sequence[Choice]) -> str:
    return unicodedata.normalize("NFC", reordered(" ".join(choice.text for choice in choices if choice.text)))


def confidence_of(choices: Sequence[Choice]) -> float:
    """The probability that every word is right."""
    return math.prod(choice.confidence for choice in choices) if choices else 0.0


def confidences_of(choices: Sequence[Choice], text: str) -> tuple[float, ...]:
    """For each word of `text`, which is theirs in the order of reading."""
    placed = [(word, choice.confidence) for choice in choices for word in choice.text.split()]
    return tuple(placed[at][1] for at in places_on_the_page(text.split(), [word for word, _ in placed]))


def is_unread(text: str) -> bool:
    """Whether most words are in a script that was not read. Where fewer are, OTHER_SCRIPT stands in their place."""
    words = [word for word in text.split() if OTHER_SCRIPT in word or any(map(str.isalpha, word))]
    unread = sum(OTHER_SCRIPT in word for word in words)
    return unread >= max(len(words) - unread, 1)
