"""The features of single tokens, by name, for the fitted models."""

import math
import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from streamtext.jobs.scoreboard.finding.models import Features, named
from streamtext.jobs.scoreboard.finding.tokens import Legibility, Token, shapes_of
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


def spelling_of(token: Token) -> dict[str, float]:
    word, number, kind = token.word, token.number, KINDS[kind_of(token)]
    return {
        **{f"is_{other}": other == kind for other in KINDS},
        "word_probability": word.probability,
        "number_probability": number.probability,
        "digits": len(digits_of(number.text)),
        "letters": sum(map(str.isalpha, word.text)),
        "has_colon": ":" in number.text,
        "has_point": "." in number.text,
        "has_dash": "-" in number.text,
        "has_leading_zero": number.text.startswith((":", "0")),
        "has_space": " " in word.text,
    }


def behaviour_of(token: Token) -> dict[str, float]:
    """Its colour and shape, whether it stays put, and whether it ticks as a clock does."""
    ink = token.colours[:3]
    return {
        "aspect": token.box.width / token.box.height,
        "saturation": (max(ink) - min(ink)) / 255,
        "has_history": not math.isnan(token.moved),
        "moved": 10 * token.moved,
        "is_stopped": token.ticked == 0,
        "is_ticking": is_ticking(token),
    }


def is_ticking(token: Token) -> bool:
    return 0 < abs(token.ticked) < FASTEST_TICK


def by_column(rows: Sequence[dict[str, float]]) -> Features:
    return named("", rows[0], [list(row.values()) for row in rows])


def prefixed(prefix: str, features: Features, rows: ArrayLike | slice = slice(None)) -> Features:
    """Some `rows` of `features`, under longer names."""
    return {f"{prefix}.{name}": column[rows] for name, column in features.items()}  # type: ignore[index]


def merged(parts: Iterable[Features]) -> Features:
    return {name: column for part in parts for name, column in part.items()}


def among_overlapping(tokens: list[Token]) -> Features:
    """For each, its own looks, and the best of each sort of token that shares its place."""
    boxes = np.array([token.box for token in tokens], float)
    heights, digits = boxes[:, 3] - boxes[:, 1], np.array([digits_of(token.number.text) for token in tokens])
    merits = np.array([(token.word.probability, token.number.probability, token.shape.planes) for token in tokens])
    inside = ((boxes[:, None] - boxes) * (1, 1, -1, -1) > -0.25 * heights[:, None, None]).all(2)
    outer, inner = inside & ~inside.T, inside.T & ~inside
    level, twins = abs(np.log(heights / heights[:, None])) < 0.2, (digits == digits[:, None]) & (digits != "")
    shared = np.minimum(boxes[:, None, 2:], boxes[:, 2:]) - np.maximum(boxes[:, None, :2], boxes[:, :2])
    others = ~np.eye(len(tokens), dtype=bool)
    touching = (shared > 0.2 * heights[:, None, None]).all(2) & others
    nearby = abs(boxes[:, None] - boxes).max(2) < 12 * heights[:, None]
    colours = np.array([token.colours for token in tokens])
    sorts = {
        "longer": outer & level & ~twins,
        "taller": outer & ~level & ~twins,
        "shorter": inner & level & ~twins,
        "lower": inner & ~level & ~twins,
        "outer_twin": touching & twins & outer,
        "inner_twin": touching & twins & inner,
        "shifted_twin": touching & twins & ~outer & ~inner,
        "crossing": touching & ~twins & ~outer & ~inner,
        "peer": level & ~touching & nearby & others & (abs(colours[:, None] - colours).max(2) < 35),
    }
    merit_names = "word_probability", "number_probability", "planes"
    return merged(
        [
            shapes_of(tokens),
            named("legibility", Legibility._fields, [token.legibility for token in tokens]),
            by_column([spelling_of(token) for token in tokens]),
            *(named(name, merit_names, (sort[..., None] * merits).max(1)) for name, sort in sorts.items()),
        ]
    )
