"""What the fitted models are told of one token."""

import math
import re

import numpy as np
from numpy.typing import NDArray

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


def spelling_of(token: Token) -> list[float]:
    word, number, digits = token.word, token.number, digits_of(token.number.text)
    marks = [sign in number.text for sign in ":.-"] + [number.text.startswith((":", "0")), " " in word.text]
    letters = sum(map(str.isalpha, word.text))
    kind = kind_of(token)
    kinds = (kind == other for other in range(len(KINDS)))
    return [*kinds, word.probability, number.probability, len(digits), letters, *marks]


def alone(tokens: list[Token]) -> NDArray[np.float64]:
    """For each, its own looks, and the best of each sort of token that shares its place."""
    if not tokens:
        return np.empty((0, 0))
    boxes = np.array([token.box for token in tokens], float)
    heights, digits = boxes[:, 3] - boxes[:, 1], np.array([digits_of(token.number.text) for token in tokens])
    merits = np.array([(token.word.probability, token.number.probability, token.looks[0]) for token in tokens])
    inside = ((boxes[:, None] - boxes) * (1, 1, -1, -1) > -0.25 * heights[:, None, None]).all(2)
    outer, inner = inside & ~inside.T, inside.T & ~inside
    level, twins = abs(np.log(heights / heights[:, None])) < 0.2, (digits == digits[:, None]) & (digits != "")
    shared = np.minimum(boxes[:, None, 2:], boxes[:, 2:]) - np.maximum(boxes[:, None, :2], boxes[:, :2])
    touching = (shared > 0.2 * heights[:, None, None]).all(2) & ~np.eye(len(tokens), dtype=bool)
    sorts = [
        *(part & size & ~twins for part in (outer, inner) for size in (level, ~level)),
        *(touching & twins & part for part in (outer, inner, ~outer & ~inner)),
        touching & ~twins & ~outer & ~inner,
    ]
    peers = level & ~touching & (abs(boxes[:, None] - boxes).max(2) < 12 * heights[:, None])
    colours = np.array([token.colours for token in tokens])
    peers &= (abs(colours[:, None] - colours).max(2) < 35) & ~np.eye(len(tokens), dtype=bool)
    own = [[*token.looks, *spelling_of(token)] for token in tokens]
    return np.column_stack([own, *((sort[..., None] * merits).max(1) for sort in (*sorts, peers))])


def behaviour_of(token: Token) -> list[float]:
    """Its colour and shape, whether it stays put, and whether it ticks as a clock does."""
    ink = token.colours[:3]
    motion = not math.isnan(token.moved), 10 * token.moved, token.ticked == 0, 0 < abs(token.ticked) < FASTEST_TICK
    return [token.box.width / token.box.height, (max(ink) - min(ink)) / 255, *motion]
