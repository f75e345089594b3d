"""Score bugs: the graphics that a broadcast lays over the game."""

import random
from random import choice, randint, uniform

from models.scoreboard.games import SLOGANS, Game, names, period_in_words, record, situation
from models.scoreboard.pieces import (
    UNIT,
    Colour,
    Piece,
    any_colour,
    column,
    emblem,
    glossy,
    legible_on,
    padded,
    panel,
    printer,
    row,
    space,
)
from models.synthesis.camera import chance


class Bug:
    """The choices that hold for a whole graphic are made first, so that its two sides match."""

    def __init__(self, game: Game) -> None:
        self.game, self.write = game, printer()
        self.ground = choice([(uniform(5, 50),) * 3] * 3 + [(uniform(215, 250),) * 3, any_colour(), (70, 30, 15)])
        self.opacity = choice([1, 1, uniform(0.75, 1)])
        self.height, self.pad, self.seam = UNIT * uniform(1.25, 2.3), UNIT * uniform(0.12, 0.7), choice([0, 0, 2, 5])
        self.kits = [any_colour(), any_colour()] if chance(0.45) else [self.ground] * 2
        self.score_grounds = choice([self.kits, self.kits, [self.other_ground()] * 2])
        self.name_size, self.small = choice([1, uniform(0.55, 1)]), uniform(0.35, 0.65)
        self.clock_size = choice([self.name_size, uniform(0.6, 1.05)])
        self.score_width = UNIT * uniform(0.6, 1.0) * max(*map(len, game.scores), choice([1, 2]))
        self.has_crests, self.has_names = chance(0.5), chance(0.92)
        self.gloss, self.rule = choice([0, 0, uniform(0, 0.5)]), choice([0, 0, 0, uniform(0.2, 1)])
        self.crest_inside, self.has_bars = chance(0.25), chance(0.25)
        college = game.sport in ("basketball", "american-football", "ice-hockey")
        self.has_ranks, self.has_records = college and chance(0.3), college and chance(0.3)
        self.footnote = (
            choice(["", "", "", "dashes", "upright dashes", "FOULS", "SOG", "record", "TO"]) if college else ""
        )
        self.name_width = max(self.write(name, self.name_size, self.ground).width for name in game.names)

    def other_ground(self) -> Colour:
        return choice([self.ground, self.ground, (240, 240, 240), (15, 15, 15), any_colour()])

    def cell(self, piece: Piece, ground: Colour, width: float = 0, align: float = 0.5) -> Piece:
        inner = padded(panel(piece, width, 0, align=align), self.pad, 0)
        cell = glossy(panel(inner, 0, self.height, ground, self.opacity), self.gloss)
        return padded(cell, 2, 2, (200, 200, 200), self.rule) if self.rule else cell

    def words(self, text: str, size: float, role: str = "", ground: Colour | None = None, width: float = 0) -> Piece:
        ground = ground or self.other_ground()
        return self.cell(self.write(text, size, legible_on(ground), role), ground, width)

    def team(self, side: int, *, mirrored: bool = False, even: bool = False) -> Piece:
        ink = legible_on(self.kits[side])
        name = self.write(self.game.names[side], self.name_size, ink, f"name_{side}") if self.has_names else None
        rank = self.write(str(randint(1, 25)), self.small, ink) if self.has_ranks and chance(0.75) else None
        wins = self.write(record(), self.small, ink) if self.has_records else None
        crest = emblem(self.height * uniform(0.6, 0.9)) if self.has_crests or not name else None
        bar = (
            space(UNIT * uniform(0.12, 0.3), self.height * uniform(0.6, 1), any_colour(), 1) if self.has_bars else None
        )
        parts = [row([rank, name], 0.3 * UNIT), wins]
        if self.footnote == "upright dashes":  # which pass for a 1
            parts.append(column([space(UNIT * 0.14, UNIT * 0.3, ink, 1)] * 3, 2))
        parts = [bar, *([*parts, crest] if self.crest_inside else [crest, *parts])][:: -1 if mirrored else 1]
        extras = 1.8 * self.height * bool(crest) + UNIT * (1.4 * self.has_ranks + 3 * self.has_records)
        width = (self.name_width * self.has_names + extras) * even
        return self.cell(row(parts, 0.4 * UNIT), self.kits[side], width, align=mirrored)

    def score(self, side: int) -> Piece:
        return self.words(self.game.scores[side], 1, f"score_{side}", self.score_grounds[side], self.score_width)

    def with_footnote(self, piece: Piece) -> Piece:
        if self.footnote in ("", "upright dashes"):
            return piece
        ink = legible_on(self.ground)
        if self.footnote == "dashes":
            note = row([space(0.6 * UNIT, 4, ink, 1)] * randint(1, 4), 5)
        elif self.footnote == "record":
            note = self.write(record(), self.small, ink)
        else:
            note = row([self.write(text, self.small, ink) for text in (self.footnote, str(randint(0, 14)))], 8)
        return column([piece, panel(note, piece.width, UNIT * self.small + 10, self.ground, self.opacity)])

    def both_scores(self) -> Piece:
        """In one cell, with a dash, a colon, a rule or a mere gap between them."""
        ink = legible_on(ground := self.score_grounds[0])
        first, second = (self.write(text, 1, ink, f"score_{side}") for side, text in enumerate(self.game.scores))
        dash, colon = (self.write(sign, 1, ink)._replace(marks=()) for sign in "-:")
        between = choice([dash, dash, dash, dash, colon, space(2, 1.2 * UNIT, ink, 0.5), space(0.4 * UNIT)])
        return self.cell(
            row([first, between, second], UNIT * (uniform(0.1, 0.7) ** 2 if between is dash else uniform(0.25, 0.5))),
            ground,
        )

    def times(self) -> list[Piece]:
        game, ground = self.game, self.other_ground()
        period = clock = shot = None
        if chance(0.2 if game.sport == "soccer" else 0.9):
            period = self.words(period_in_words(game), self.clock_size * choice([1, 1, 0.75]), "period", ground)
        if game.clock and chance(0.95):
            width = self.write(game.first_clock, self.clock_size, ground).width + 0.3 * UNIT
            clock = self.words(game.clock, self.clock_size, "clock", ground, width)
        if game.shot_clock and clock:
            text = choice(["", "", ":"]) + game.shot_clock.zfill(choice([1, 2]))
            shot = self.words(text, self.clock_size * choice([1, 0.8]), "shot_clock", width=1.8 * UNIT)
        order = (
            [period, clock, shot] if chance(0.7) else [clock, shot, period] if chance(0.5) else [clock, period, shot]
        )
        return [piece for piece in order if piece]

    def teams(self, times: list[Piece]) -> Piece:
        """Takes out of `times` what it puts between the sides."""
        shape = choice(
            ["in line", "in line", "facing", "facing", "one cell", "one cell", "around", "stacked", "stacked"]
        )
        if shape == "one cell":
            return row([self.team(0), self.both_scores(), self.team(1, mirrored=True)], self.seam)
        facing, even = shape in ("facing", "around"), shape == "stacked" or chance(0.5)
        first = row([self.team(0, even=even), self.score(0)])
        second = row([self.team(1, mirrored=facing, even=even), self.score(1)][:: -1 if facing else 1])
        if shape == "stacked":
            return column([first, second], self.seam, align=1)
        middle = emblem(self.height) if facing and chance(0.2) else None
        if shape == "around" and times:
            middle = choice([row, column])(times)
            times.clear()
        return row([self.with_footnote(first), middle, self.with_footnote(second)], self.seam, align=0)

    def draw(self) -> Piece:
        teams = self.teams(times := self.times())
        if chance(0.8 if self.game.sport in ("american-football", "baseball") else 0.25):
            times.append(self.words(situation(self.game), self.clock_size * uniform(0.7, 1)))
        tall = teams.height > 1.9 * self.height
        clocks = column(times[:3]) if tall and chance(0.5) else row(times)
        if chance(0.5 if tall else 0.2):
            bug = column([teams, clocks][:: choice([1, 1, -1])], self.seam, choice([0, 0.5, 0.5, 1]))
        else:
            parts = [teams, clocks][:: -1 if chance(0.6 if self.game.sport == "soccer" else 0.1) else 1]
            bug = row([emblem(self.height) if chance(0.3) else None, *parts], choice([self.seam, 12]), align=0)
        if chance(0.35):
            ground = self.other_ground()
            title = padded(self.write(choice(SLOGANS), self.small + 0.1, legible_on(ground)), 10, 5, ground, 1)
            bug = column([title, bug][:: choice([1, -1])], self.seam, choice([0, 0.5]))
        return bug


def ticker() -> Piece:
    """The results of other games, which run along the foot of the picture."""
    write, ink, parts = printer(), (220, 220, 220), []
    for _ in range(randint(1, 3)):
        for name in names():
            parts += [write(name, 1, ink), write(str(randint(0, choice([5, 99]))), 1, ink)]
        parts += [write(choice(["FINAL", "FT", "F/OT", "HALF"]), 1, ink), space(UNIT)]
    return padded(row(parts, 0.7 * UNIT), UNIT, 0.4 * UNIT, (25, 25, 25), 1)


def caption() -> Piece:
    """A player's figures, a start time or the weather."""
    write, ground = printer(), any_colour()
    figures = [[str(randint(0, 40)), unit] for unit in random.sample(["PTS", "REB", "AST", "YDS", "GOALS", "km"], 2)]
    texts = choice([[*figures[0], *figures[1]], ["TONIGHT", f"{randint(1, 11)}:30", "PM"], [str(randint(1, 30))]])
    lines = [row([write(text, 1, legible_on(ground)) for text in line], 0.6 * UNIT) for line in (names()[:1], texts)]
    return padded(choice([row, column])(lines, 0.6 * UNIT), UNIT, 0.4 * UNIT, ground, 1)
