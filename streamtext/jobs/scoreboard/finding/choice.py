"""Chooses the scores among the tokens, and then the other fields by how they lie to the scores."""

import re
from typing import NamedTuple

import numpy as np

from streamtext.jobs.scoreboard.finding.arrangement import Arrangement
from streamtext.jobs.scoreboard.finding.clues import alone
from streamtext.jobs.scoreboard.finding.models import odds_of
from streamtext.jobs.scoreboard.finding.tokens import CLEAR, Token
from streamtext.jobs.scoreboard.rules import digits_of

ROLES = "", "clock", "period", "shot_clock", "first_name", "second_name"
PLAUSIBLE = 0.04  # that a token is whole
LIKELY = 0.5  # that it has a role


class FieldChoice(NamedTuple):
    tokens: dict[str, Token]
    """By role, and the scores as `first` and `second`, in reading order. Empty if no two numbers could be scores."""
    certainty: float = 0
    """The probability that those are the scores."""
    rival: float = 0
    """And that the next best pair is."""


def arranged(tokens: list[Token]) -> Arrangement:
    """The plausible ones. Boxes around the same digits count as the likeliest of them, and add to its chance.

    Only its place tells whether 3-1 is a record or two scores, so each half is as plausible as the whole.
    """
    chances = 1 - 1 / (1 + odds_of("whole", alone(tokens)))
    for joined, chance in zip(tokens, chances.tolist(), strict=True):
        if is_split(joined.number.text):
            halves = [index for index, token in enumerate(tokens) if is_half(token, joined)]
            chances[halves] = chances[halves].clip(min=chance)
    wholes: dict[Token, float] = {}
    for chance, token in sorted(zip(chances.tolist(), tokens, strict=True), key=lambda pair: -pair[0]):
        if chance > PLAUSIBLE:
            twin = next((other for other in wholes if is_same(token, other)), token)
            wholes[twin] = 1 - (1 - wholes.get(twin, 0)) * (1 - chance)
    return Arrangement(list(wholes), list(wholes.values()))


def is_split(text: str) -> bool:
    return bool(re.fullmatch(r"\d{1,3}-\d{1,3}|\d{1,3}:\d", text))


def is_half(token: Token, joined: Token) -> bool:
    """Whether it is the number at one end of the other."""
    box, whole = token.box, joined.box
    text = re.split("[-:]", joined.number.text)[int(box.centre[0] > whole.centre[0])]
    return token.number.text == text and box.overlap(whole) > 0.8 and 0.8 < box.height / whole.height < 1.2


def is_same(token: Token, other: Token) -> bool:
    """Whether they are two boxes around the same digits."""
    digits = digits_of(token.number.text)
    return bool(digits) and digits == digits_of(other.number.text) and token.box.overlap(other.box) > 0.5


def outline_of(token: Token, tokens: list[Token]) -> Token:
    """The hole in a 0 reads as a 0 too, and so do its sides alone. This gives the whole digit around such a part."""
    if token.number.text != "0":
        return token
    around = [
        other
        for other in tokens
        if other.number.text == "0" and other.number.probability > CLEAR and other.box.overlap(token.box) > 0.9
        if 1.2 < other.box.height / token.box.height < 1.6 and other.box.width < other.box.height
    ]
    return max(around, key=lambda other: other.box.height, default=token)


def choose(tokens: list[Token]) -> FieldChoice:
    scene = arranged(tokens)
    if not len(pairs := scene.pairs()):
        return FieldChoice({})
    odds = odds_of("pair", scene.of_pairs(pairs))
    best = int(odds.argmax())
    total, rival = 1 + odds.sum(), np.delete(odds, best).max(initial=0)  # one pair at most is the scores
    chosen = dict(zip(("first", "second"), pairs[best], strict=True))
    others = scene.others(*pairs[best])
    roles = odds_of("role", scene.of_roles(*pairs[best]) if len(others) else []).reshape(-1, len(ROLES))
    roles = roles[:, 1:] / roles.sum(1, keepdims=True)
    is_likely = scene.rivals[np.ix_(others, others)] @ roles > LIKELY  # boxes in one place share the chance
    for row, column in sorted(np.argwhere(is_likely & (roles > PLAUSIBLE)).tolist(), key=lambda at: -roles[tuple(at)]):
        if not scene.rivals[others[row], list(chosen.values())].any():
            chosen.setdefault(ROLES[1 + column], others[row])
    found = {role: outline_of(scene.tokens[index], tokens) for role, index in chosen.items()}
    return FieldChoice(found, odds[best] / total, rival / total)
