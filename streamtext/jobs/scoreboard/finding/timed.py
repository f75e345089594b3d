"""The fields of a game against the clock: two scores, and the rest by how it lies to them. Fitted models choose."""

import re

from streamtext.jobs.scoreboard.finding.features import is_ticking
from streamtext.jobs.scoreboard.finding.relations import MAX_NEIGHBOUR_DISTANCE, distance, is_clear
from streamtext.jobs.scoreboard.finding.sighting import FieldChoice, Sighting, likeliest_scores
from streamtext.jobs.scoreboard.finding.tokens import Token
from streamtext.jobs.scoreboard.sports import Sport

UNMISTAKABLE = (
    ("clock", r"(?<![\d:])(\d\d?:[0-5]\d|:[0-5]\d\.\d)(?![\d:])", "period"),
    ("shot_clock", r"^[0-4]\.\d$", "clock"),
)
"""Fields that the models have missed are known by their spelling, if they stand next to a certain other field."""
DOWN_AND_DISTANCE = r"[1-4] ?(st|nd|rd|th) ?(&|and) ?(\d{1,2}|goal|inches)"


def timed_fields(sighting: Sighting, sport: Sport) -> FieldChoice:
    choice = likeliest_scores(sighting, sighting.odds_in(sport))
    if not (tokens := dict(choice.tokens)):
        return choice
    hub, parts = tokens.get("clock", tokens["away"]).box, {}
    if "clock" in tokens and not is_plainly_a_clock(tokens["clock"], choice):
        del tokens["clock"]
    if downs := list(sighting.matches(DOWN_AND_DISTANCE, hub)):
        if "period" in tokens and not is_clear(tokens["period"].box, (token.box for _, token in downs)):
            del tokens["period"]
        match, token = min(downs, key=lambda found: distance(hub, found[1].box))
        parts = {"down": (1, 2), "to_go": (2, 2)} if match[3].isdecimal() else {"down": (1, 1)}
        tokens |= dict.fromkeys(parts, token)
    for name, pattern, neighbour in UNMISTAKABLE:
        if neighbour in tokens and name not in tokens and (found := beside(sighting, pattern, tokens, neighbour)):
            tokens[name] = found
    if "play_clock" in sport.fields and "shot_clock" in tokens:
        tokens["play_clock"] = tokens.pop("shot_clock")
    return choice._replace(tokens=tokens, parts=parts)


def beside(sighting: Sighting, pattern: str, tokens: dict[str, Token], neighbour: str) -> Token | None:
    """The nearest writing of that `pattern` that is none of the `tokens`."""
    place = tokens[neighbour].box
    found = [
        token for _, token in sighting.matches(pattern, place) if distance(place, token.box) < MAX_NEIGHBOUR_DISTANCE
    ]
    free = [token for token in found if is_clear(token.box, (other.box for other in tokens.values()))]
    return min(free, key=lambda token: distance(place, token.box), default=None)


def is_plainly_a_clock(clock: Token, choice: FieldChoice) -> bool:
    """A batting average and a count of overs look like seconds and tenths, so those need more than their looks."""
    if is_ticking(clock) or shows_minutes(clock):
        return True
    is_among_fields = bool({"period", "home_name", "away_name"} & choice.tokens.keys())
    is_display = clock.legibility.number_as_display > 0.5
    is_tenths = bool(re.fullmatch(r":?\d{1,2}[.:]\d", clock.number.text))
    return is_among_fields and (is_display or (is_tenths and "period" in choice.tokens))


def shows_minutes(clock: Token) -> bool:
    return bool(re.fullmatch(r"\d{1,3}:[0-5]\d(:[0-5]\d|\.\d)?|:[0-5]\d\.\d", clock.number.text))
