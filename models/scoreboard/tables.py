"""The graphics of sports that are played in sets: a row for each side, and a column for each count."""

import random
from random import choice, randint, uniform

from models.scoreboard.bugs import Bug
from models.scoreboard.games import Game
from models.scoreboard.pieces import (
    UNIT,
    Piece,
    any_colour,
    arrow,
    column,
    emblem,
    legible_on,
    padded,
    panel,
    row,
    space,
)
from models.synthesis.camera import chance

SURNAMES = (
    "Novak", "Silva", "Ito", "Kim", "Wang", "Li", "Okafor", "Jensen", "Moreau", "Rossi", "Schmidt", "Ivanova", "Haddad",
    "Petrovic", "Tanaka", "Nguyen", "Costa", "Lindqvist", "De Vries", "Van Dam", "Diaz-Soler", "O'Brien", "Sato",
    "Kowalski", "Pillai", "Chen", "Wijaya", "Hill", "Park", "Zhou", "Almeida", "Fischer",
)  # fmt: skip
GIVEN_NAMES = "Yu", "Min", "Jia Hui", "Wei", "Ana", "Tom", "Lena", "Hao"
COUNTRIES = "CHN", "JPN", "GER", "FRA", "USA", "ESP", "BRA", "ITA", "DEN", "INA", "KOR", "POL", "SWE", "AUS"
NOTES = "SET POINT", "MATCH POINT", "BREAK POINT", "Round 2", "FINAL", "Quarter-final", "Best of 5", "2 BREAK POINTS"
SETS = {  # the score that wins a set, the sets that win a match, and how often finished sets are listed
    "tennis": (6, 3, 0.75),
    "volleyball": (25, 3, 0.15),
    "badminton": (21, 2, 0.7),
    "table-tennis": (11, 4, 0.05),
    "pickleball": (11, 2, 0.4),
}
Column = tuple[str, tuple[str, str]]


def finished_set(goal: int) -> list[int]:
    loser = randint(goal // 3, goal)
    return random.sample([7 if goal == 6 and loser > 4 else max(goal, loser + 2), loser], 2)


def columns_of(sport: str) -> list[Column]:
    """A moment of a match: each column's role, and its two cells."""
    goal, most, listed = SETS[sport]
    sets = [finished_set(goal) for _ in range(randint(0, 2 * most - 2))]
    while max(won := [sum(each[side] > each[1 - side] for each in sets) for side in (0, 1)]) >= most:
        sets.pop()
    counts = [(f"set{number}", each) for number, each in enumerate(sets, 1)] if chance(listed) else [("sets", won)]
    level = randint(0, goal - 1)
    now = [min(max(level + round(random.gauss(0, 1 + goal / 10)), 0), goal - 1) for _ in "ab"]
    points: list[int] | list[str] = now
    if sport == "tennis":
        is_tie_break = chance(0.08)
        counts.append(("games", [6, 6] if is_tie_break else now))
        points = now if is_tie_break else random.choices(["0", "15", "30", "40"], k=2)
        points = random.sample(["AD", choice(["40", ""])], 2) if chance(0.1) and not is_tie_break else points
    counts += [("score", points)] * (sport != "tennis" or chance(0.85))
    return [(role, (str(first), str(second))) for role, (first, second) in counts]


def players(*, pairs: bool) -> list[str]:
    form = "{0}/{1}" if pairs else choice(["{0}", "{0}", "{0}", "{3}. {0}", "{0} {3}.", "{0} {2}"])
    form = form.replace("/", choice(["/", " / "]))
    names = [form.format(*random.sample(SURNAMES, 2), choice(GIVEN_NAMES), choice("ABDJKMRST")) for _ in "ab"]
    return [name.upper() for name in names] if chance(0.6) else names


class Table(Bug):
    def __init__(self, game: Game) -> None:
        names = game.names if game.sport == "volleyball" else players(pairs=chance(0.15))
        super().__init__(game._replace(names=(names[0], names[1])))
        self.columns = columns_of(game.sport)
        self.height, self.pad = UNIT * uniform(1.35, 2.1), UNIT * uniform(0.15, 0.5)
        self.name_size, self.sets_size = choice([1, 1, uniform(0.75, 1)]), choice([1, 1, uniform(0.65, 0.9)])
        self.grounds = {role[:3]: self.other_ground() for role, _ in self.columns} | {"sets": self.other_ground()}
        is_personal = game.sport != "volleyball"
        self.has_seeds, self.has_countries = game.sport == "tennis" and chance(0.4), is_personal and chance(0.25)
        self.country_first, self.country_size = chance(0.5), choice([self.name_size, self.small + 0.1])

    def side(self, side: int) -> Piece:
        ink = legible_on(self.ground)
        name = self.write(self.game.names[side], self.name_size, ink, f"name_{side}")
        seed = self.write(choice(["{}", "({})", "[{}]"]).format(randint(1, 32)), self.small + 0.1, ink)
        country = self.write(choice(COUNTRIES), self.country_size, ink) if self.has_countries else None
        flag = emblem(UNIT) if self.has_crests else None
        parts = [country, name] if self.country_first else [name, country]
        parts.insert(2 * self.country_first, seed if self.has_seeds and chance(0.7) else None)
        return row([flag, *parts], UNIT * 0.55)

    def cells(self, role: str, texts: tuple[str, str]) -> list[Piece]:
        ground, size = self.grounds.get(role) or self.grounds[role[:3]], self.sets_size if role == "sets" else 1
        width = max(self.write(text, size, ground).width for text in (*texts, "40" if role == "score" else "0") if text)
        return [
            self.words(text, size, f"{role}_{side}", ground, width) if text else self.cell(space(1), ground, width)
            for side, text in enumerate(texts)
        ]

    def draw(self) -> Piece:
        sides, cells = [self.side(0), self.side(1)], [self.cells(*each) for each in self.columns]
        if self.game.sport == "volleyball" and len(cells) == 2 and self.columns[0][0] == "sets" and chance(0.5):
            return self.facing(sides, cells)
        width, server = max(side.width for side in sides) + UNIT * uniform(0.2, 3), randint(0, 2)
        marker = choice([arrow(0.6 * UNIT, any_colour(), choice([1, 3])), emblem(0.5 * UNIT)])
        sets_first = self.columns[0][0] == "sets" and self.game.sport != "tennis" and chance(0.2)
        rows = []
        for side, name in enumerate(sides):
            label = row([panel(name, width, 0, align=0), marker if side == server else space(marker.width)])
            parts = [self.cell(label, self.ground), *(each[side] for each in cells)]
            parts[:2] = parts[:2][:: -1 if sets_first else 1]
            rows.append(row(parts, self.seam))
        note = padded(self.write(choice(NOTES), self.small + 0.1, legible_on(self.ground)), 10, 6, self.ground, 1)
        table = column([note if chance(0.3) else None, *rows], self.seam, align=0)
        return row([emblem(1.5 * self.height) if chance(0.2) else None, table], 6)

    def facing(self, sides: list[Piece], cells: list[list[Piece]]) -> Piece:
        order = cells[:: choice([1, 1, -1])] if self.sets_size < 1 else cells
        halves = [[self.cell(sides[side], self.ground), *(each[side] for each in order)] for side in (0, 1)]
        middle = emblem(self.height) if chance(0.4) else space(6)
        return row([*halves[0], middle, *halves[1][::-1]], self.seam)
