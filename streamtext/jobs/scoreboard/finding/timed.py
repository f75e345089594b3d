"""The fields of a game against the clock: two scores, and the rest by how it lies to them. Fitted models choose."""

import re

import numpy as np

from streamtext.jobs.scoreboard.finding.choice import outline_of, roles_beside
from streamtext.jobs.scoreboard.finding.features import is_ticking
from streamtext.jobs.scoreboard.finding.sighting import FieldChoice, Sighting, distance
from streamtext.jobs.scoreboard.finding.tokens import Token
from streamtext.jobs.scoreboard.rules import digits_of
from streamtext.jobs.scoreboard.sports import Sport

DOWN_AND_DISTANCE = r"[1-4] ?(st|nd|rd|th) ?(&|and) ?(\d{1,2}|goal|inches)"


def scores_and_roles(sighting: Sighting, sport: Sport) -> FieldChoice:
    """The likeliest pair of numbers that could be scores in `sport`, with whatever has a role beside them."""
    tokens, most = sighting.scene.tokens, sport.fields["home"].most or 0
    possible = [all(int(digits_of(tokens[index].number.text)) <= most for index in pair) for pair in sighting.pairs]
    if not any(possible):
        return FieldChoice()
    odds = sighting.odds * possible
    best = int(odds.argmax())
    total, rival = 1 + odds.sum(), np.delete(odds, best).max(initial=0)  # one pair at most is the scores
    found = roles_beside(sighting.scene, *sighting.pairs[best])
    found |= {side: outline_of(found[side], sighting.tokens) for side in ("home", "away")}
    return FieldChoice(found, odds[best] / total, rival / total)


def timed_fields(sighting: Sighting, sport: Sport) -> FieldChoice:
    choice = scores_and_roles(sighting, sport)
    tokens, parts = dict(choice.tokens), {}
    if "clock" in tokens and not is_plainly_a_clock(tokens["clock"], choice):
        del tokens["clock"]
    if "play_clock" in sport.fields and "shot_clock" in tokens:
        tokens["play_clock"] = tokens.pop("shot_clock")
    if "down" in sport.fields and tokens:
        downs = list(sighting.matches(DOWN_AND_DISTANCE, tokens.get("clock", tokens["away"]).box))
        if "period" in tokens and any(tokens["period"].box.overlap(token.box) > 0.5 for _, token in downs):
            del tokens["period"]
        if downs:
            match, token = min(downs, key=lambda found: distance(tokens["away"].box, found[1].box))
            parts = {"down": (1, 2), "to_go": (2, 2)} if match[3].isdecimal() else {"down": (1, 1)}
            tokens |= dict.fromkeys(parts, token)
    return choice._replace(tokens=tokens, parts=parts)


def is_plainly_a_clock(clock: Token, choice: FieldChoice) -> bool:
    """A batting average and a count of overs look like seconds and tenths, so those need more than their looks."""
    if is_ticking(clock) or shows_minutes(clock):
        return True
    is_among_fields = bool({"period", "home_name", "away_name"} & choice.tokens.keys())
    is_display = clock.legibility.number_as_display > 0.5
    is_tenths = bool(re.fullmatch(r":?\d{1,2}[.:]\d", clock.number.text))
    return is_among_fields and (is_display or (is_tenths and "period" in choice.tokens))


def shows_minutes(clock: Token) -> bool:
    return bool(re.fullmatch(r"\d{1,3}:[0-5]\d(:[0-5]\d|\.\d)?", clock.number.text))
