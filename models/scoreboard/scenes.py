"""Arrangements of tokens with their true roles: as read from a design, varied, or imagined from its marks alone."""

import random
from random import choice, uniform
from typing import NamedTuple

import numpy as np

from models.scoreboard.boards import GymBoard
from models.scoreboard.bugs import Bug, caption
from models.scoreboard.designs import Shot, lay, slant
from models.scoreboard.games import SLOGANS, SPORTS, game_at
from models.scoreboard.pieces import UNIT, Mark, Piece, any_colour, column, legible_on, padded, printer, row
from models.synthesis.camera import chance
from streamtext.geometry import Box
from streamtext.jobs.scoreboard.finding.arrangement import Arrangement
from streamtext.jobs.scoreboard.finding.tokens import NOTHING, UNKNOWN, Spelling, Token, colours_of
from streamtext.recognition.lattice import OTHER_SCRIPT


class Labelled(NamedTuple):
    token: Token
    whole: float
    role: str | None
    """Empty for other writing, and None for what is not one whole number or name."""


def arrangement_of(scene: list[Labelled]) -> Arrangement:
    return Arrangement([each.token for each in scene], [each.whole for each in scene])


def varied(scene: list[Labelled]) -> list[Labelled]:
    """Spaced otherwise, with some of its writing missed, and as often as not with no earlier frame."""
    stretch = np.array([choice([0, uniform(-0.1, 0.6)]) for _ in "xy"])
    missed, is_first_look, unsteady = uniform(0, 0.35), chance(0.5), uniform(0, 0.1)
    hosts = [each.token.box for each in scene if each.role is not None]
    shifts = {host: stretch * host.centre + np.random.normal(0, unsteady * host.height, 2) for host in hosts}
    lost = {each.token.box for each in scene if chance(missed if each.token.number.probability < 0.5 else 0.08)}
    result = []
    for token, whole, role in scene:
        host = max(hosts, key=token.box.overlap, default=None)  # rival boxes of one number move together
        host = host if host and host.overlap(token.box) else None
        if token.box not in lost:
            shift = shifts[host] if host else stretch * token.box.centre
            token = token._replace(box=token.box.moved(*shift.tolist()))
            token = token._replace(moved=UNKNOWN, ticked=UNKNOWN) if is_first_look else token
            result.append(Labelled(token, whole * choice([1, 1, uniform(0.3, 1)]), role))  # real ones look less clean
    return result


def sidelines() -> Piece:
    """No board: players in a row, an advertisement, and perhaps a caption."""
    write, kits = printer(), [any_colour(), any_colour()]
    shirts = [
        padded(write(str(random.randint(0, choice([11, 99]))), uniform(0.9, 1.1), legible_on(kit)), 9, 14, kit, 1)
        for kit in random.choices(kits[: choice([1, 2])], k=random.randint(2, 4))
    ]
    hoarding = write(choice(SLOGANS), uniform(0.4, 1.5), (240, 240, 240))
    rows = [row(shirts, UNIT * uniform(0.3, 5)), *(piece for piece in (hoarding, caption()) if chance(0.5))]
    return column(random.sample(rows, len(rows)), UNIT * uniform(0.5, 3), random.random())


class Imagination:
    """Reading a design takes thirty times as long as drawing it. So most designs borrow the readings of others."""

    def __init__(self, scenes: list[list[Labelled]]) -> None:
        everything = [each for scene in scenes for each in scene]
        self._numbers = [each for each in everything if each.role in ("score_0", "score_1", "clock", "shot_clock")]
        self._words = [each for each in everything if each.role in ("name_0", "name_1")]
        self._junk = [each for each in everything if each.role is None]
        self._parts = [each for each in self._junk if each.token.number.probability > 0.5]

    def scene(self) -> list[Labelled]:
        game, is_board = game_at(0, choice([*SPORTS, "basketball", "basketball", "soccer"])), chance(0.45)
        piece = sidelines() if chance(0.15) else (GymBoard if is_board else Bug)(game).draw()
        drawn = Shot(np.zeros((piece.height + 4 * UNIT, piece.width + 4 * UNIT, 3), np.uint8), [])
        lay(drawn, piece, 1, 2 * UNIT, 2 * UNIT, slant(choice([0.03, 0.12])) if is_board else None)
        marks = [mark for mark in drawn.marks if mark.box.area and mark.box.overlap(Box.of(drawn.picture)) > 0.99]
        scene = [each for mark in marks for each in self._readings(mark, colours_of(mark.box, drawn.picture)[0])]
        for junk in random.sample(self._junk, random.randint(0, 6)):
            box = junk.token.box.moved(*np.negative(junk.token.box.centre).tolist())
            place = (uniform(0, side) for side in drawn.picture.shape[1::-1])
            box = box.scaled(UNIT * uniform(0.4, 1.4) / box.height).moved(*place)
            if all(box.overlap(mark.box) == 0 or box.height < 0.8 * mark.box.height for mark in marks):
                scene.append(junk._replace(token=junk.token._replace(box=box)))
        return varied(scene)

    def _readings(self, mark: Mark, colours: tuple[float, ...]) -> list[Labelled]:
        """The whole of it, and perhaps a rival that holds only its first digits or its last."""
        text, box = mark.text, mark.box
        is_number, steadiness = not any(map(str.isalpha, text)), choice(self._numbers).token.moved

        def borrowed(lender: Labelled, text: str, box: Box, role: str | None) -> Labelled:
            word = Spelling(text if max(text) < "\u0370" else OTHER_SCRIPT, lender.token.word.probability)
            number = Spelling(text, lender.token.number.probability) if is_number else NOTHING
            ticked = choice([0, 1]) if role in ("clock", "shot_clock") else 0 if is_number else UNKNOWN
            return Labelled(Token(box, colours, (), word, number, steadiness, ticked), lender.whole, role)

        box = box.grown(*(abs(random.gauss(0, 0.05 * box.height)) for _ in "xy"))
        readings = [borrowed(choice(self._numbers if is_number else self._words), text, box, mark.role)]
        cuts = [at for at in range(1, len(text)) if is_number]
        for at in random.sample(cuts, min(len(cuts), choice([0, 1]))):
            for part, span in ((text[:at], (0, at / len(text))), (text[at:], (at / len(text), 1))):
                if part := part.strip(":.-()"):
                    readings.append(borrowed(choice(self._parts), part, box.quad.part(*span).box, None))
        return readings
