"""How likely a detection and its reading, together, are to be text that is worth reporting."""

import math
from collections.abc import Sequence

from streamtext.fitted import Perceptron, sigmoid
from streamtext.recognition.fusion import Choice
from streamtext.recognition.hypothesis import Hypothesis
from streamtext.recognition.lattice import OTHER_SCRIPT
from streamtext.recognition.lexicon import commonness
from streamtext.recognition.reading import Reading, text_of
from streamtext.recognition.scripts import HAN, LATIN, script_of

IS_TEXT = Perceptron("reading.npz", "text")
HOPELESS, LIKELY = 0.15, 0.6  # to give a line a second look or a second reader; to report it


def reading_clues(choices: Sequence[Choice], hypotheses: Sequence[Hypothesis], height: float) -> tuple[float, ...]:
    """What the readers found, for `Reading.clues`."""
    text = text_of(choices)
    letters = [character for character in text if character.isalnum() or script_of(character)]
    scripts, count = list(map(script_of, letters)), max(len(letters), 1)
    size = max(sum(len(choice.text) for choice in choices), 1)
    kinds = {hypothesis.reader.kind for hypothesis in hypotheses}
    doubts = [hypothesis.lattice.doubt for hypothesis in hypotheses]
    return (
        sum(choice.confidence * len(choice.text) for choice in choices) / size,
        1 / (1 + sum(choice.confidence * len(choice.text) for choice in choices)),
        math.exp(-min(doubts) / size),
        math.exp(-max(doubts) / size),
        sum(hypothesis.text == text for hypothesis in hypotheses) / len(hypotheses),
        len(kinds) > 1,
        not letters,
        1 / count,
        1 / (1 + len(set(letters))),
        len(letters) / size,
        sum(map(str.isdigit, letters)) / count,
        sum(letter in "Iil" for letter in letters) / count,
        scripts.count(HAN) / count,
        sum(script not in ("", LATIN) for script in scripts) / count,
        OTHER_SCRIPT in text,
        *commonness(text),
        4 / math.sqrt(height + 1),
    )


def clues(reading: Reading, score: float) -> tuple[float, ...]:
    return math.log((score + 0.01) / (1.01 - score)), reading.unread == "small", *reading.clues


def text_probability(reading: Reading, score: float) -> float:
    """From 0 to 1. `score` is the detector's, which has the last word if there is no reader."""
    if reading.text == "" or not reading.clues:
        return float(reading.text != "")
    return float(sigmoid(IS_TEXT(clues(reading, score))))


def is_hopeless(reading: Reading, score: float) -> bool:
    """Whether a second look or a second reader would be wasted."""
    return text_probability(reading, score) < HOPELESS


def legibility(reading: Reading) -> float:
    """The confidence in a word of the line. A long line is rarely sure in all of them, and no less a line for that."""
    return reading.confidence ** (1 / len(reading.text.split())) if reading.text else 0
