"""Each sport, as data: its fields, their values, and how those may change.

The finder, the debouncer, the set-up page and the overlay all go by this.
"""

from typing import Literal, NamedTuple

from streamtext.errors import UsageError

Kind = Literal["clock", "score", "number", "text", "lamps"]
Family = Literal["timed", "sets", "baseball", "cricket"]

SIDES = "home", "away"
TENNIS_POINTS = "0", "15", "30", "40", "AD"


class Quantity(NamedTuple):
    """What one field of a sport holds."""

    kind: Kind
    most: int | None = None
    """Its highest value."""
    steps: tuple[int, ...] = (1,)
    """The points by which a score usually rises."""
    resets: bool = False
    """Whether it returns to zero in the course of play, as the points of a set do."""
    ladder: tuple[str, ...] = ()
    """Values that follow one another, where it does not simply count."""
    is_usual: bool = True
    """Whether the set-up page lists it."""


class SetRules(NamedTuple):
    """How the sets of a match are won, and how graphics show them."""

    goals: tuple[int, ...]
    """The points, or in tennis the games, that win a set, given a lead of two."""
    cap: int | None
    """The score that wins by a lead of one."""
    to_win: int
    """The sets that win the longest match."""
    orders: dict[str, float]
    """How common each order of columns is. `finished` stands for a column for each finished set, if there are any."""

    def is_finished(self, first: int, second: int) -> bool:
        high, lead = max(first, second), abs(first - second)
        is_deuce_won = high > min(self.goals) and lead == 2
        return (high in self.goals and lead >= 2) or is_deuce_won or (high == self.cap and lead == 1)

    def is_in_play(self, first: int, second: int) -> bool:
        return max(first, second) < max(self.goals) or (abs(first - second) < 2 and self.cap not in (first, second))


class Sport(NamedTuple):
    title: str
    family: Family
    fields: dict[str, Quantity]
    sets: SetRules | None = None


CLOCK, NAME = Quantity("clock"), Quantity("text")
SIGNAL = Quantity("lamps", is_usual=False)


def for_both(suffix: str, quantity: Quantity) -> dict[str, Quantity]:
    return {f"{side}{suffix}": quantity for side in SIDES}


def timed(title: str, steps: tuple[int, ...], most: int, **others: Quantity) -> Sport:
    scores = for_both("", Quantity("score", most, steps))
    fields = {"clock": CLOCK, **scores, "period": Quantity("number", 9), **others, **for_both("_name", NAME)}
    return Sport(title, "timed", fields)


def in_sets(title: str, rules: SetRules, ladder: tuple[str, ...] = (), **others: Quantity) -> Sport:
    fields = for_both("", Quantity("score", 60, resets=True, ladder=ladder)) | others
    fields |= for_both("_sets", Quantity("number", rules.to_win)) | for_both("_name", NAME)
    for number in range(1, 2 * rules.to_win):
        fields |= for_both(f"_set{number}", Quantity("number", 60, is_usual=False))
    return Sport(title, "sets", fields, rules)


SPORTS = {
    "american-football": timed(
        "American football",
        (1, 2, 3, 6),
        99,
        play_clock=CLOCK,
        down=Quantity("number", 4),
        to_go=Quantity("number", 99),
        **for_both("_possession", SIGNAL),
    ),
    "badminton": in_sets(
        "Badminton", SetRules((21,), 30, 2, {"finished points": 0.65, "sets points": 0.3, "sets finished points": 0.05})
    ),
    "baseball": Sport(
        "Baseball",
        "baseball",
        {
            **for_both("", Quantity("score", 40, (1, 2, 3, 4))),
            "period": Quantity("number", 25),
            "balls": Quantity("number", 4, resets=True),
            "strikes": Quantity("number", 3, resets=True),
            "outs": Quantity("number", 3, resets=True),
            **for_both("_name", NAME),
        },
    ),
    "basketball": timed(
        "Basketball",
        (1, 2, 3),
        199,
        shot_clock=CLOCK,
        **for_both("_fouls", Quantity("number", resets=True)),
        **for_both("_bonus", SIGNAL),
        **for_both("_possession", SIGNAL),
    ),
    "cricket": Sport(
        "Cricket",
        "cricket",
        {
            "batting": NAME,
            "runs": Quantity("score", 999, (1, 2, 3, 4, 5, 6)),
            "wickets": Quantity("number", 10),
            "overs": Quantity("number", 250),
        },
    ),
    "handball": timed("Handball", (1,), 69),
    "hockey": timed("Field hockey", (1,), 30),
    "ice-hockey": timed(
        "Ice hockey", (1,), 30, **for_both("_penalty", CLOCK), **for_both("_shots", Quantity("number"))
    ),
    "pickleball": in_sets(
        "Pickleball",
        SetRules((11, 15, 21), None, 3, {"finished points": 0.5, "sets points": 0.45, "points sets": 0.05}),
    ),
    "rugby": timed("Rugby", (1, 2, 3, 4, 5, 7), 199),
    "soccer": timed("Soccer", (1,), 30),
    "table-tennis": in_sets(
        "Table tennis", SetRules((11,), None, 4, {"sets points": 0.83, "points sets": 0.07, "finished points": 0.1})
    ),
    "tennis": in_sets(
        "Tennis",
        SetRules(
            (6,),
            7,
            3,
            {"finished games points": 0.65, "finished games": 0.17, "sets games points": 0.15, "sets games": 0.03},
        ),
        TENNIS_POINTS,
        **for_both("_games", Quantity("number", 30, resets=True)),
    ),
    "volleyball": in_sets(
        "Volleyball",
        SetRules(
            (25, 15),
            None,
            3,
            {"sets points": 0.65, "points sets": 0.12, "finished points": 0.18, "sets finished points": 0.05},
        ),
        period=Quantity("number", 5),
    ),
    "water-polo": timed("Water polo", (1,), 45, shot_clock=CLOCK),
}
ANY_TIMED = timed("", (1, 2, 3), 999, shot_clock=CLOCK)
"""For a game against the clock whose sport has not been named."""


def sport_named(name: str) -> Sport:
    if name not in SPORTS:
        raise UsageError(f"sport must be one of {', '.join(SPORTS)}, not {name!r:.60}")
    return SPORTS[name]
