"""Arrangements of tokens with their true roles: as read from a design, varied, or imagined from its marks alone."""

import random
import re
from itertools import permutations
from random import choice, uniform
from typing import NamedTuple

import numpy as np

from models.scoreboard.bugs import caption
from models.scoreboard.designs import KINDS, Shot, graphic_of, lay, slant
from models.scoreboard.games import SLOGANS
from models.scoreboard.pieces import UNIT, Mark, Piece, any_colour, column, legible_on, padded, printer, row
from models.synthesis.camera import chance
from streamtext.geometry import Box
from streamtext.jobs.scoreboard.finding.arrangement import Arrangement
from streamtext.jobs.scoreboard.finding.choice import is_split
from streamtext.jobs.scoreboard.finding.glyphs import FAR
from streamtext.jobs.scoreboard.finding.tokens import NOTHING, UNKNOWN, Spelling, Token, colours_of
from streamtext.recognition.lattice import OTHER_SCRIPT

SHARES = {"bug": 0.42, "board": 0.28, "table": 0.16, "baseball": 0.06, "none": 0.08}
"""Of the designs that are drawn. Cricket is left out: its 87-1 would teach that 2-1 is no pair of scores."""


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


class Drawn(NamedTuple):
    """The writing of a design, each mark with its colours."""

    marks: list[tuple[Mark, tuple[float, ...]]]
    size: tuple[int, int]


def any_drawn() -> Drawn:
    (kind,) = random.choices(list(SHARES), list(SHARES.values()))
    seed = len(KINDS) * random.getrandbits(24) + KINDS.index(kind)
    piece, is_board = sidelines() if kind == "none" else graphic_of(seed, 0), kind == "board"
    picture, marks = scene = Shot(np.zeros((piece.height + 6 * UNIT, piece.width + 6 * UNIT, 3), np.uint8), [])
    lay(scene, piece, 1, 3 * UNIT, 3 * UNIT, slant(choice([0.03, 0.12, 0.25])) if is_board else None)
    in_view = [mark for mark in marks if mark.box.area and mark.box.overlap(Box.of(picture)) > 0.99]
    return Drawn(
        [(mark, colours_of(mark.box, picture)[0]) for mark in in_view if mark.role != "outs_lamps"],
        picture.shape[1::-1],
    )


class Imagination:
    """Reading a design takes thirty times as long as drawing it. So most designs borrow the readings of others."""

    def __init__(self, scenes: list[list[Labelled]]) -> None:
        everything = [each for scene in scenes for each in scene]
        self._numbers = [each for each in everything if each.role in ("score_0", "score_1", "clock", "shot_clock")]
        self._words = [each for each in everything if each.role in ("name_0", "name_1")]
        self._junk = [each for each in everything if each.role is None]
        self._records = [each for each in everything if re.fullmatch(r"\d+-\d+", each.token.number.text)]
        self._parts = [each for each in self._junk if each.token.number.probability > 0.5]

    def scene(self, drawn: Drawn) -> list[Labelled]:
        scene = [each for mark, colours in drawn.marks for each in self._readings(mark, colours)]
        boxes = [mark.box for mark, _ in drawn.marks]
        for (mark, colours), (other, _) in permutations(drawn.marks, 2):
            gap, rise = other.box.x0 - mark.box.x1, abs(other.box.y0 - mark.box.y0) + abs(other.box.y1 - mark.box.y1)
            if 0 < gap < FAR * mark.box.height and rise < 0.5 * mark.box.height and chance(0.4):
                scene.append(self._joined(mark, other, colours))
        for junk in random.sample(self._junk, random.randint(0, 8)):
            box = junk.token.box.moved(*np.negative(junk.token.box.centre).tolist())
            x, y = (uniform(0, side) for side in drawn.size)
            if boxes and chance(0.5):  # a crest or a rule, in a row of the writing
                host = choice(boxes)
                box = box.scaled(host.height * uniform(0.8, 1.4) / box.height).moved(x, host.centre[1])
            else:
                box = box.scaled(UNIT * uniform(0.4, 1.4) / box.height).moved(x, y)
            if all(box.overlap(other) == 0 or box.height < 0.8 * other.height for other in boxes):
                scene.append(junk._replace(token=junk.token._replace(box=box)))
        strays = (self._stray(drawn.size) for _ in range(choice([0, 0, 1, 3])))
        return varied(scene + [each for each in strays if not any(map(each.token.box.overlap, boxes))])

    def _stray(self, size: tuple[int, int]) -> Labelled:
        """A shirt number, a banner or an advertisement, which happens to be near."""
        text, ground = choice([choice(SLOGANS), *2 * [str(random.randint(0, 99))]]), any_colour()
        height, (x, y) = UNIT * uniform(0.5, 1.6), (uniform(-2 * UNIT, side + 2 * UNIT) for side in size)
        box = Box(x, y, x + 0.6 * height * len(text), y + height)
        return borrowed(
            choice(self._numbers if text.isdecimal() else self._words), text, box, (*legible_on(ground), *ground), ""
        )

    def _joined(self, mark: Mark, other: Mark, colours: tuple[float, ...]) -> Labelled:
        """Two neighbours that are read as one."""
        are_scores = mark.role.startswith("score") and other.role.startswith("score")
        lender = choice(self._records if are_scores else self._junk)
        text = mark.text + choice(["-", "-", ":", ""] if are_scores else [""]) + other.text
        return borrowed(lender, text, Box.around([mark.box, other.box]), colours, None)

    def _readings(self, mark: Mark, colours: tuple[float, ...]) -> list[Labelled]:
        """The whole of it, and perhaps a rival that holds only its first digits or its last."""
        text, is_number = mark.text, not any(map(str.isalpha, mark.text))
        box = mark.box.grown(*(abs(random.gauss(0, 0.05 * mark.box.height)) for _ in "xy"))
        readings = [borrowed(choice(self._numbers if is_number else self._words), text, box, colours, mark.role)]
        if is_split(text):
            at = max(text.find("-"), text.find(":"))
            halves = {(0, at / len(text)): text[:at], ((at + 1) / len(text), 1): text[at + 1 :]}
            readings += [
                borrowed(readings[0], part, box.quad.part(*span).box, colours, None) for span, part in halves.items()
            ]
        cuts = [at for at in range(1, len(text)) if is_number and not is_split(text)]
        for at in random.sample(cuts, min(len(cuts), choice([0, 1]))):
            for part, span in ((text[:at], (0, at / len(text))), (text[at:], (at / len(text), 1))):
                if part := part.strip(":.-()"):
                    readings.append(borrowed(choice(self._parts), part, box.quad.part(*span).box, colours, None))
        moved = choice(self._numbers).token.moved
        return [each._replace(token=each.token._replace(moved=moved)) for each in readings]


def borrowed(lender: Labelled, text: str, box: Box, colours: tuple[float, ...], role: str | None) -> Labelled:
    """A token that was read as well as the lender's."""
    is_number = not any(map(str.isalpha, text))
    word = Spelling(text if max(text) < "\u0370" else OTHER_SCRIPT, lender.token.word.probability)
    number = Spelling(text, lender.token.number.probability) if is_number else NOTHING
    ticked = choice([0, 1]) if role in ("clock", "shot_clock") else 0 if is_number else UNKNOWN
    return Labelled(
        Token(box, colours, word=word, number=number, moved=lender.token.moved, ticked=ticked), lender.whole, role
    )
