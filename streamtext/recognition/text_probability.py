"""How likely a detection and its reading, together, are to be text."""

import math

from streamtext.recognition.cascade import SURE
from streamtext.recognition.lexicon import commonness
from streamtext.recognition.reading import Reading

HOPELESS, LIKELY, OBVIOUS = 0.2, 0.7, 0.95  # to follow a line; to report it; to report it in video at first sight
PROMISING = 0.8  # a detector's score from which a line is worth a better reader's time
GUESSWORK = 0.3  # legibility under which the letters are made up
WORDY = 2.0  # mean favour of the words in a line
WEIGHTS = -4.32, 2.61, 2.96, -1.59, -0.78, -5.01
"""A logistic regression on `clues`, fitted by models/locator/calibrate.py."""


def legibility(reading: Reading) -> float:
    """The confidence in any six letters. A long line is rarely sure in all of them, and no less a line for that."""
    return reading.confidence ** min(6 / len(reading.text), 1) if reading.text else 0


def clues(reading: Reading, score: float) -> tuple[float, ...]:
    letters = [character for character in reading.text or "" if character.isalnum()]
    score = min(max(score, 0.01), 0.99)
    # Any blot reads as some one or two characters, and a row of windows as one character over and over.
    shapes = len(letters) == 1, len(letters) == 2, len(letters) > 2 and len(set(letters)) == 1
    return 1, math.log(score / (1 - score)), math.sqrt(legibility(reading)), *shapes


def text_probability(reading: Reading, score: float) -> float:
    """From 0 to 1. `score` is the detector's."""
    if reading.text is None and reading.unread is None:  # there is no reader, so the detector has the last word
        return 1.0
    if reading.text is not None and (not any(map(str.isalnum, reading.text)) or legibility(reading) < GUESSWORK):
        return 0.0
    return 1 / (1 + math.exp(-sum(w * clue for w, clue in zip(WEIGHTS, clues(reading, score), strict=True))))


def is_obvious(reading: Reading, score: float) -> bool:
    """Whether one look is enough. No texture reads, beyond doubt, as common words."""
    text, odds = reading.text or "", text_probability(reading, score)
    return odds >= OBVIOUS or (odds >= LIKELY and reading.confidence > SURE and commonness(text)[1] > WORDY)


def is_hopeless(reading: Reading, score: float) -> bool:
    """Whether a second look or a second reader would be wasted."""
    return score < PROMISING and text_probability(reading, score) < HOPELESS
