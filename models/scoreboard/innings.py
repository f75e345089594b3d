"""The graphics of baseball and cricket, whose scores stand among many other figures."""

import random
from random import choice, randint, uniform

from models.scoreboard.bugs import Bug
from models.scoreboard.pieces import (
    UNIT,
    Piece,
    any_colour,
    arrow,
    column,
    diamond,
    emblem,
    lamps,
    legible_on,
    padded,
    row,
)
from models.scoreboard.tables import SURNAMES
from models.synthesis.camera import chance


class BaseballBug(Bug):
    def inning(self) -> Piece:
        ink, number, size = legible_on(self.ground), randint(1, 9), uniform(0.65, 1)
        ordinal = f"{number}{dict(enumerate(('ST', 'ND', 'RD'), 1)).get(number, 'TH')}"
        text = choice([str(number), ordinal])
        if chance(0.3):
            return self.write(f"{choice(['TOP', 'BOT', 'Top', 'Bot', 'MID'])} {text}", size, ink, "period")
        parts = [arrow(UNIT * uniform(0.4, 0.65), choice([ink, (40, 200, 250)]), choice([0, 2]))]
        parts.append(self.write(text, size, ink, "period"))
        return choice([row, row, column])(parts[:: choice([1, 1, -1])], UNIT * uniform(0.15, 0.3))

    def draw(self) -> Piece:
        ink, size, outs = legible_on(self.ground), uniform(0.6, 0.95), randint(0, 2)
        count = self.write(
            choice(["{}-{}", "{}-{}", "{} - {}"]).format(randint(0, 3), randint(0, 2)), size, ink, "count"
        )
        words = self.write(f"{outs} {choice(['OUT', 'OUTS', 'Out'])}", 0.85 * size, ink, "outs")
        marks = lamps(outs, choice([2, 2, 3]), UNIT * uniform(0.45, 0.7), ink, "outs_lamps")
        first, second, third = (diamond(0.75 * UNIT, ink, filled=chance(0.3)) for _ in range(3))
        bases = column([second, row([third, first], 0.2 * UNIT)], -0.25 * UNIT)
        out, inning = choice([words, marks]), self.inning()
        sides = [row([self.team(side, even=True), self.score(side)]) for side in (0, 1)]
        if chance(0.35):
            state = row(random.sample([inning, bases, row([count, out], 0.9 * UNIT)], 3), 0.9 * UNIT)
            bug = row([*sides, self.cell(state, self.ground)], self.seam)
        elif chance(0.5):
            state = row([inning, bases, column([count, out], 0.5 * UNIT)], 0.7 * UNIT)
            bug = row([column(sides, self.seam, 1), padded(state, 14, 14, self.ground, 1)], self.seam)
        else:
            top = row([column(sides, self.seam, 1), padded(bases, 20, 20, self.ground, 1)])
            bug = column([top, padded(row([inning, count, out], 0.9 * UNIT), 12, 8, self.ground, 1)], self.seam)
        figures = [f"P: {randint(1, 99)}", choice([f".{randint(150, 350)}", f"{randint(0, 1)}-{randint(1, 3)}"])]
        people = [
            row([self.write(text, self.small, ink) for text in (choice(SURNAMES).upper(), figure)], 2.5 * UNIT)
            for figure in figures[: randint(0, 2)]
        ]
        return column([padded(column(people, 8, 0), 10, 6, self.ground, 1) if people else None, bug], self.seam, 0)


class CricketBar(Bug):
    def figures(self, *texts: str) -> Piece:
        ink, size = legible_on(self.ground), self.small + 0.2
        return self.cell(row([self.write(text, size, ink) for text in texts], 0.7 * UNIT), self.ground)

    def draw(self) -> Piece:
        runs, wickets, sign = randint(4, 350), randint(0, 9), choice("-/")
        role, text = (
            ("wickets_runs", f"{wickets}{sign}{runs}") if chance(0.2) else ("runs_wickets", f"{runs}{sign}{wickets}")
        )
        team = self.words(self.game.names[0], self.name_size, "batting", choice([self.ground, any_colour()]))
        overs = f"{randint(0, 49)}.{randint(1, 5)}"
        form = choice(["{}", "{}", "OVERS {}", "{} OVERS", "{} ov", "{}/50", "{} (50)", "({})"])
        bowled = self.words(form.format(overs), uniform(0.6, 0.9), "overs")
        rival = self.figures(f"{self.game.names[1]} v") if chance(0.3) else None
        score = row([rival, team, self.words(text, 1, role), self.words("P1", 0.7) if chance(0.2) else None])
        score = column([score, bowled]) if chance(0.25) else row([score, bowled])
        batters = [self.figures(choice(SURNAMES).upper(), str(randint(0, 99)), str(randint(1, 70))) for _ in "ab"]
        spell = f"{randint(0, 4)}{sign}{randint(0, 50)}", f"{randint(0, 9)}.{randint(1, 5)}"
        bowler = self.figures(choice(SURNAMES).upper(), *spell)
        rate = self.figures(*choice([("RUN RATE", f"{uniform(3, 11):.2f}"), ("TARGET", str(randint(120, 350)))]))
        crest = emblem(self.height) if self.has_crests else None
        if chance(0.2):
            return row([crest, score, rate if chance(0.5) else None], self.seam)
        if chance(0.5):
            return column([row([batters[0], score, batters[1]], self.seam), row([rate, bowler], UNIT)], self.seam)
        return column([row([crest, score, rate], self.seam), row([*batters, bowler], self.seam)], self.seam, 0)
