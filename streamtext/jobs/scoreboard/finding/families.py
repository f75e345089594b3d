"""Chooses a graphic's fields in the way of its sport, or first tells the sport's family from the graphic."""

from streamtext.jobs.scoreboard.finding.baseball import baseball_fields
from streamtext.jobs.scoreboard.finding.cricket import cricket_fields, is_labelled, numbers_of
from streamtext.jobs.scoreboard.finding.features import is_ticking
from streamtext.jobs.scoreboard.finding.sets import set_fields
from streamtext.jobs.scoreboard.finding.sighting import FieldChoice, Sighting
from streamtext.jobs.scoreboard.finding.table import tables_in
from streamtext.jobs.scoreboard.finding.timed import shows_minutes, timed_fields
from streamtext.jobs.scoreboard.labels import meaning_of
from streamtext.jobs.scoreboard.sports import ANY_TIMED, Family, Sport

MIN_CERTAINTY = 0.3  # that two numbers are the scores
MIN_TELLING_RUNS = 25


def fields_of(sighting: Sighting, sport: Sport) -> FieldChoice:
    match sport.family:
        case "timed":
            return timed_fields(sighting, sport)
        case "baseball":
            return baseball_fields(sighting)
        case "cricket":
            return cricket_fields(sighting)
        case "sets":
            choices = (set_fields(table, sport) for table in tables_in(sighting))
            return next((choice for choice in choices if choice.certainty > MIN_CERTAINTY), FieldChoice())


def fields_of_any_sport(sighting: Sighting) -> tuple[FieldChoice, Family]:
    timed = timed_fields(sighting, ANY_TIMED)
    clock = timed.tokens.get("clock") if timed.certainty > MIN_CERTAINTY else None
    is_gym_board = any(meaning_of(token.word.text) in ("home", "away") for token in timed.tokens.values())
    if is_gym_board or (clock and shows_minutes(clock) and "period" in timed.tokens):
        return timed, "timed"
    if not (clock and shows_minutes(clock)):
        baseball = baseball_fields(sighting)
        # A count and a row of lamps will not do without an inning: a bowler's figures and his over look the same.
        has_state = "period" in baseball.tokens and {"balls", "outs"} & baseball.tokens.keys()
        if has_state and baseball.certainty > MIN_CERTAINTY:
            return baseball, "baseball"
        if is_cricket(cricket := cricket_fields(sighting)):
            return cricket, "cricket"
        if may_be_cricket(cricket) and not is_game_clock(timed):  # or two batters would be taken for the sides
            return FieldChoice(certainty=cricket.certainty, needs_sport=True), "cricket"
    if not (clock and "period" in timed.tokens) and (table := next(tables_in(sighting), None)):
        columns = len(max(table.ways, key=lambda way: way[1])[0]) if table.ways else 0
        # Tennis shows the length of the match, which is no game clock.
        if (table.is_stacked and not clock) or (columns > 1 and not (clock and not table.is_stacked)):
            in_sets = set_fields(table, None)
            if not clock or {"home", "home_games"} & in_sets.tokens.keys():
                return in_sets, "sets"
    return timed, "timed"


def is_cricket(choice: FieldChoice) -> bool:
    """A small total could be the goals of two sides."""
    overs = choice.tokens.get("overs")
    return overs is not None and (has_many_runs(choice) or is_labelled(overs))


def may_be_cricket(choice: FieldChoice) -> bool:
    return choice.certainty > MIN_CERTAINTY and ("overs" in choice.tokens or has_many_runs(choice))


def is_game_clock(timed: FieldChoice) -> bool:
    """Whether its seconds and tenths are no count of overs. P1 may be a power play, and 1ST may not."""
    clock, period = timed.tokens.get("clock"), timed.tokens.get("period")
    return clock is not None and (is_ticking(clock) or (period is not None and not period.word.text.startswith("P")))


def has_many_runs(choice: FieldChoice) -> bool:
    """More than the points of a set, or the wins in a record such as 12-3."""
    return max(numbers_of(choice.tokens["runs"])) > MIN_TELLING_RUNS
