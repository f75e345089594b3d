"""The batting side, its runs and wickets, and the overs. A bowler's figures look the same, but are smaller."""

import re

import numpy as np

from streamtext.geometry import Box
from streamtext.jobs.scoreboard.finding.names import names_in
from streamtext.jobs.scoreboard.finding.relations import distance, is_clear, is_level
from streamtext.jobs.scoreboard.finding.sighting import FieldChoice, Sighting
from streamtext.jobs.scoreboard.finding.tokens import Token
from streamtext.jobs.scoreboard.labels import numbers_in_text

TOTAL = r"(?<![\d.:/-])\d{1,3} ?[-/] ?\d{1,3}(?![\d.:/-])"
OVERS = (
    r"(?P<label>\bov(er)?s?\b[:. ]*)?(?<![\d.:/p-])\(?"  # P1 is a power play
    r"\d{1,3}(\.[0-6]|(?(label)|(?= ?ov| ?/ ?[1245]0\b)))"  # whole overs need a label, or the innings' length
    r"(?![\d.:-])\)?( ?/ ?\d\d\b| ?\(\d\d\))?( ?ov(er)?s?\b)?"
)
RATE = r"(?i)(rate|rr|rpo|speed|req\w*)[:. ]*$"  # before a figure that looks like overs
MOST_WICKETS = 10
MAX_TEAM_GAP = 6  # in heights
BARE_ODDS, EVIDENCE = 0.1, 8  # that a figure is the total; the overs and the side's name each multiply them
SIZE_POWER = 10  # how strongly the larger of two figures is preferred


def cricket_fields(sighting: Sighting) -> FieldChoice:
    totals = [token for _, token in sighting.matches(TOTAL) if min(numbers_of(token)) <= MOST_WICKETS]
    overs = [token for match, token in sighting.matches(OVERS) if not re.search(RATE, match.string[: match.start()])]
    choices = [fields_around(sighting, total, overs_of(total, totals, overs)) for total in totals]
    if not choices:
        return FieldChoice()
    odds = BARE_ODDS * EVIDENCE ** np.array([len(choice.tokens.keys() & {"overs", "batting"}) for choice in choices])
    supported = [total.box for total, each in zip(totals, odds, strict=True) if each > BARE_ODDS]
    weights = odds * np.array([relative_size(total.box, supported) for total in totals]) ** SIZE_POWER
    best = int(weights.argmax())
    chances = weights / weights.sum() * odds[best] / (1 + odds[best])
    return choices[best]._replace(certainty=chances[best], rival=np.delete(chances, best).max(initial=0))


def relative_size(total: Box, others: list[Box]) -> float:
    """Beside the largest such figure of its graphic. One of twice its height is on a hoarding."""
    near = [other for other in others if distance(total, other) < 2 or is_level(total, other)]
    return total.height / max(box.height for box in (total, *near) if box.height < 2 * total.height)


def numbers_of(token: Token) -> list[float]:
    return [float(number) for number in numbers_in_text(token.word.text)]


def overs_of(total: Token, totals: list[Token], overs: list[Token]) -> Token | None:
    """The nearest that follow no other figure, as a bowler's do. Those with a label come first."""
    others = [other.box for other in totals if other is not total]

    def is_its_own(box: Box) -> bool:
        away = distance(box, total.box)
        is_spell = any(is_level(other, box) and other.x0 < box.x0 and distance(box, other) < away for other in others)
        return away < 1 and is_clear(box, [total.box]) and not is_spell

    own = [each for each in overs if is_its_own(each.box)]
    return min(own, key=lambda each: (not is_labelled(each), distance(total.box, each.box)), default=None)


def is_labelled(overs: Token) -> bool:
    return "ov" in overs.word.text.casefold()


def fields_around(sighting: Sighting, total: Token, overs: Token | None) -> FieldChoice:
    first, second = numbers_of(total)
    # Australia writes the wickets first. Early in an innings only the larger number tells.
    runs = 2 if second > min(MOST_WICKETS, first + 1) else 1
    tokens, parts = {"runs": total, "wickets": total}, {"runs": (runs, 2), "wickets": (3 - runs, 2)}
    if overs:
        tokens["overs"], parts["overs"] = overs, (1, len(numbers_of(overs)))
    if team := batting_side(sighting, total.box):
        tokens["batting"] = team
    return FieldChoice(tokens, parts=parts)


def batting_side(sighting: Sighting, total: Box) -> Token | None:
    """The name just before the total, or failing that the one right above or below it."""
    unit = total.height
    names = [
        name
        for phrase in sighting.phrases
        for name in names_in(sighting, phrase)
        if name.box.height > 0.5 * unit and not re.fullmatch(r"(?i)ov(er)?s?|pp|vs|run rate|target", name.word.text)
        if not re.search(rf"{re.escape(name.word.text.removesuffix('v'))} ?vs?\b", phrase.text)  # the fielding side
    ]
    before = [
        name for name in names if is_level(name.box, total) and -0.3 < (total.x0 - name.box.x1) / unit < MAX_TEAM_GAP
    ]
    stacked = [name for name in names if not is_level(name.box, total) and name.box.overlap(total.grown(0, unit))]
    return max(before, key=lambda name: name.box.x1, default=stacked[0] if len(stacked) == 1 else None)
