"""What the fitted models are told of one token."""

import math
import re

import numpy as np

from streamtext.geometry import Box
from streamtext.jobs.scoreboard.finding.tokens import Token
from streamtext.jobs.scoreboard.labels import PERIOD, WORDS, meaning_of
from streamtext.jobs.scoreboard.rules import digits_of
from streamtext.recognition.lattice import OTHER_SCRIPT

KINDS = "other", "record", "number", "clock", "ordinal", *WORDS, "name"
FASTEST_TICK = 2.5  # seconds a second: two frames may straddle two ticks
NUMBER, CLOCK, NAME, HOME, AWAY = map(KINDS.index, ("number", "clock", "name", "home", "away"))


def kind_of(token: Token) -> int:
    word, number = token.word, token.number
    if PERIOD.fullmatch(word.text):
        return KINDS.index("ordinal")
    if number.probability > 0.3 * word.probability:
        shapes = {"number": r":?\d{1,3}", "clock": r"\d*[:.]\d+([:.]\d+)?|\d{4}", "record": r"\d+-\d+"}
        return KINDS.index(next((kind for kind, shape in shapes.items() if re.fullmatch(shape, number.text)), "other"))
    is_name = sum(map(str.isalpha, word.text)) > 1 or OTHER_SCRIPT in word.text
    return KINDS.index(meaning_of(word.text) or ("name" if is_name else "other"))


def one_of(kind: int | None) -> list[float]:
    return [kind == other for other in range(len(KINDS))]


def spelling_of(token: Token) -> list[float]:
    word, number, digits = token.word, token.number, digits_of(token.number.text)
    marks = [sign in number.text for sign in ":.-"] + [number.text.startswith((":", "0")), " " in word.text]
    letters = sum(map(str.isalpha, word.text))
    return [*one_of(kind_of(token)), word.probability, number.probability, len(digits), letters, *marks]


def alone(tokens: list[Token]) -> list[list[float]]:
    """For each, its own looks, and the best reading among those that hold it and among those that it holds."""
    boxes = np.array([token.box for token in tokens], float).reshape(-1, 4)
    chances = np.array([(token.word.probability, token.number.probability, token.looks[0]) for token in tokens])
    slack = 0.25 * (boxes[:, 3] - boxes[:, 1])[:, None, None]
    inside = ((boxes[:, None] - boxes) * (1, 1, -1, -1) > -slack).all(2)
    inside &= ~inside.T
    return [
        [*token.looks, *spelling_of(token), *chances[outer].max(0, initial=0), *chances[inner].max(0, initial=0)]
        for token, outer, inner in zip(tokens, inside, inside.T, strict=True)
    ]


def behaviour_of(token: Token) -> list[float]:
    """Its colour and shape, whether it stays put, and whether it ticks as a clock does."""
    ink = token.colours[:3]
    motion = not math.isnan(token.moved), 10 * token.moved, token.ticked == 0, 0 < abs(token.ticked) < FASTEST_TICK
    return [token.box.width / token.box.height, (max(ink) - min(ink)) / 255, *motion]


def offset(box: Box, other: Box) -> list[float]:
    """Of `other`, in heights of `box`: its middle, the gap sideways, and its size."""
    gap = max(other.x0 - box.x1, box.x0 - other.x1)
    steps = other.centre[0] - box.centre[0], other.centre[1] - box.centre[1], gap, other.height
    return [step / box.height for step in steps]


def apart(box: Box, other: Box) -> float:
    """Between their nearest edges, in heights of `box`."""
    shared = box.clipped(other)
    return math.hypot(min(shared.width, 0), min(shared.height, 0)) / box.height


def unlikeness(token: Token, other: Token) -> list[float]:
    """Of the colours of their strokes, and of their grounds."""
    differences = [abs(a - b) / 50 for a, b in zip(token.colours, other.colours, strict=True)]
    return [max(differences[:3]), max(differences[3:])]
