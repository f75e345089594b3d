"""How likely a detection and its reading, together, are to be text."""

import math

from streamtext.recognition.consensus import Reading

HOPELESS, PROBABLE, LIKELY, OBVIOUS = 0.2, 0.5, 0.75, 0.95
"""To follow a line in a video; to report it in a still; to report it in a video after a second look, and at once."""
PROMISING = 0.76  # a detector's score from which a line is worth a better reader's time
WEIGHTS = (-3.48, 2.17, 3.13, -1.6, -0.52)  # a logistic regression on `clues`, fitted by models/locator/calibrate.py


def clues(reading: Reading, score: float) -> tuple[float, ...]:
    letters = sum(character.isalnum() for character in reading.text or "")
    # A long line is rarely sure in every character, and is no less a line for that.
    legibility = reading.confidence ** min(6 / letters, 1) if letters else 0
    score = min(max(score, 0.01), 0.99)
    # Any blot reads as some one or two characters.
    return 1, math.log(score / (1 - score)), math.sqrt(legibility), letters == 1, letters == 2


def credence(reading: Reading, score: float) -> float:
    """From 0 to 1. `score` is the detector's."""
    if reading.text is None and reading.unread is None:  # there is no reader, so the detector has the last word
        return 1.0
    if reading.text is not None and not any(map(str.isalnum, reading.text)):
        return 0.0
    return 1 / (1 + math.exp(-sum(w * clue for w, clue in zip(WEIGHTS, clues(reading, score), strict=True))))
