"""Asks the fitted models which tokens are whole, and what roles they have beside two scores."""

import re

import numpy as np

from streamtext.jobs.scoreboard.finding.arrangement import Arrangement
from streamtext.jobs.scoreboard.finding.features import among_overlapping
from streamtext.jobs.scoreboard.finding.models import odds_of
from streamtext.jobs.scoreboard.finding.tokens import CLEAR, Token
from streamtext.jobs.scoreboard.rules import digits_of

ROLES = "", "clock", "period", "shot_clock", "home_name", "away_name"
PLAUSIBLE = 0.04  # that a token is whole
MIN_ROLE_PROBABILITY = 0.5


def arranged(tokens: list[Token]) -> Arrangement:
    """The plausible ones. Boxes around the same digits count as the likeliest of them, and add to its chance.

    Only its place tells whether 3-1 is a record or two scores, so each half is as plausible as the whole.
    """
    if not tokens:
        return Arrangement([], [])
    chances = 1 - 1 / (1 + odds_of("whole", among_overlapping(tokens)))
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


def roles_beside(scene: Arrangement, first: int, second: int) -> dict[str, Token]:
    """The two scores as `home` and `away`, and the likeliest token for each other role that is filled."""
    chosen, others = {"home": first, "away": second}, scene.others(first, second)
    roles = odds_of("role", scene.of_roles(first, second)) if len(others) else np.empty((0, len(ROLES)))
    roles = roles[:, 1:] / roles.sum(1, keepdims=True)
    # Boxes in one place share the chance.
    is_likely = scene.rivals[np.ix_(others, others)] @ roles > MIN_ROLE_PROBABILITY
    for row, column in sorted(np.argwhere(is_likely & (roles > PLAUSIBLE)).tolist(), key=lambda at: -roles[tuple(at)]):
        if not scene.rivals[others[row], list(chosen.values())].any():
            chosen.setdefault(ROLES[1 + column], others[row])
    return {role: scene.tokens[index] for role, index in chosen.items()}
