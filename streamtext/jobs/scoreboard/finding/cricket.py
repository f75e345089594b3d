"""The batting side, its runs and wickets, and the overs. A bowler's figures look the same, but are smaller."""

import re
from collections.abc import Iterator

from streamtext.geometry import Box
from streamtext.jobs.scoreboard.finding.names import names_in
from streamtext.jobs.scoreboard.finding.sighting import LIKELY_WHOLE, FieldChoice, Sighting, distance, is_level
from streamtext.jobs.scoreboard.finding.tokens import Token
from streamtext.jobs.scoreboard.labels import numbers_in_text

TOTAL = r"(?<![\d.:/-])(\d{1,3}) ?[-/] ?(\d{1,3})(?![\d.:/-])"
OVERS = (
    r"(?P<before>\bov(er)?s?\b[:. ]*)?(?<![\d.:/-])\(?(?P<overs>\d{1,3}(?P<balls>\.[0-6])?)(?![\d.:-])\)?"
    r"(?P<limit> ?/ ?\d\d\b| ?\(\d\d\))?(?P<after> ?ov(er)?s?\b)?"
)
RATE = r"(rate|rr|rpo|speed|req\w*)[:. ]*$"  # before a figure that looks like overs
MOST_WICKETS = 10
MAX_TEAM_GAP = 6  # in heights


def cricket_fields(sighting: Sighting) -> FieldChoice:
    totals = sighting.matches(TOTAL)
    choices = [fields_around(sighting, token, int(match[1]), int(match[2])) for match, token in totals]
    choices = sorted((choice for choice in choices if choice.tokens), key=prominence, reverse=True)
    if not choices:
        return FieldChoice()
    shares = [(prominence(choice) / prominence(choices[0])) ** 4 for choice in choices] + [0]
    best = choices[0]
    return best._replace(certainty=best.certainty / sum(shares), rival=best.certainty * shares[1] / sum(shares))


def prominence(choice: FieldChoice) -> float:
    return choice.tokens["runs"].box.height * choice.certainty**0.25


def fields_around(sighting: Sighting, total: Token, first: int, second: int) -> FieldChoice:
    if min(first, second) > MOST_WICKETS:
        return FieldChoice()
    # Australia writes the wickets first. Early in an innings only the larger number tells.
    runs = 2 if second > MOST_WICKETS or second > first + 1 else 1
    tokens, parts = {"runs": total, "wickets": total}, {"runs": (runs, 2), "wickets": (3 - runs, 2)}
    if overs := max(overs_near(sighting, total.box), key=lambda found: found[0], default=None):
        tokens["overs"] = overs[1]
        parts["overs"] = 1, len(numbers_in_text(overs[1].word.text))
    if team := batting_side(sighting, total.box):
        tokens["batting"] = team
    certainty = 0.2 + 0.4 * bool(overs) + 0.35 * bool(team)
    return FieldChoice(tokens, certainty / (4 if is_dwarfed(sighting, total.box) else 1), parts=parts)


def is_dwarfed(sighting: Sighting, total: Box) -> bool:
    """Whether the graphic has clearly larger figures. The total is its largest."""
    return any(
        whole > LIKELY_WHOLE and len(token.number.text) > 1 and 1.25 < token.box.height / total.height < 2
        for token, whole in zip(sighting.scene.tokens, sighting.scene.wholes, strict=True)
        if distance(total, token.box) < 0.4 and not token.box.overlap(total)
    )


def overs_near(sighting: Sighting, total: Box) -> Iterator[tuple[float, Token]]:
    """Each with its merit."""
    for match, token in sighting.matches(OVERS, total):
        is_labelled = bool(match["before"] or match["after"])
        is_limited = bool(match["limit"]) and int(match["limit"].strip(" /()")) in (10, 20, 40, 50)
        before = match.string[: match.start()]
        if token.box.overlap(total) > 0.3 or re.search(RATE, before, re.IGNORECASE):
            continue
        is_spell = bool(re.search(rf"{TOTAL} *$", before)) and distance(total, token.box) > 0.15
        if is_labelled or (not is_spell and (match["balls"] or (is_limited and "/" in match["limit"]))):
            yield (1 + 4 * is_labelled + is_limited) / (0.1 + distance(total, token.box)), token


def batting_side(sighting: Sighting, total: Box) -> Token | None:
    """The name just before the total, or failing that the one right above or below it."""
    unit = total.height
    names = [
        name
        for phrase in sighting.phrases
        if distance(total, phrase.box) < 0.5
        for name in names_in(sighting, phrase)
        if name.box.height > 0.5 * unit and not re.fullmatch(r"(?i)ov(er)?s?|pp|vs|run rate|target", name.word.text)
        if not re.search(rf"{re.escape(name.word.text.removesuffix('v'))} ?vs?\b", phrase.text)  # the fielding side
    ]
    before = [
        name for name in names if is_level(name.box, total) and -0.3 < (total.x0 - name.box.x1) / unit < MAX_TEAM_GAP
    ]
    stacked = [name for name in names if not is_level(name.box, total) and name.box.overlap(total.grown(0, unit))]
    return max(before, key=lambda name: name.box.x1, default=stacked[0] if len(stacked) == 1 else None)
