"""Finds the columns of a graphic for a sport that is played in sets. A column is a cell of each side."""

import re
from collections.abc import Iterator
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from streamtext.geometry import Box
from streamtext.jobs.scoreboard.finding.choice import roles_beside
from streamtext.jobs.scoreboard.finding.names import names_beside
from streamtext.jobs.scoreboard.finding.relations import (
    MAX_NEIGHBOUR_DISTANCE,
    distance,
    is_alike,
    is_clear,
    is_in_column,
    is_level,
)
from streamtext.jobs.scoreboard.finding.sighting import LIKELY_WHOLE, MAX_PAIRS, MIN_WHOLE, Sighting
from streamtext.jobs.scoreboard.finding.tokens import NOTHING, Token

MAX_COLUMN_GAP = 3.0  # in heights
MAX_COLUMNS = 12  # candidates


class Column(NamedTuple):
    first: Token
    second: Token
    whole: float = 1
    """How likely it is that both are whole cells."""

    @property
    def box(self) -> Box:
        return Box.around([self.first.box, self.second.box])

    @property
    def texts(self) -> tuple[str, str]:
        return text_of(self.first), text_of(self.second)

    @property
    def height(self) -> float:
        return (self.first.box.height + self.second.box.height) / 2


class Table(NamedTuple):
    ways: list[tuple[list[Column], float]]
    """Each way of parting its rows into columns, in reading order, with its weight."""
    others: dict[str, Token]
    """Names, and whatever else has a role beside the scores."""
    is_stacked: bool
    certainty: float


def text_of(cell: Token) -> str:
    """A number of one or two digits, AD, or nothing."""
    if re.fullmatch(r"A[Dd]?", cell.word.text):
        return "AD"
    is_number = re.fullmatch(r"\d\d?", cell.number.text) and cell.number.probability > 0.3 * cell.word.probability
    return cell.number.text if is_number or (cell.number.text.isdecimal() and len(cell.word.text) == 1) else ""


def tables_in(sighting: Sighting) -> Iterator[Table]:
    """Around each of the likeliest pairs of scores, the best first."""
    for a, b in sighting.pairs[np.argsort(-sighting.odds)[:MAX_PAIRS]]:
        yield table_around(sighting, a, b)


def table_around(sighting: Sighting, a: int, b: int) -> Table:
    """Its columns share their odds, since any of them could be taken for the scores."""
    scene = sighting.scene
    anchor, others = Column(scene.tokens[a], scene.tokens[b]), roles_beside(scene, a, b)
    del others["home"], others["away"]
    is_stacked = not is_level(anchor.first.box, anchor.second.box) and anchor.box.width < 3 * anchor.height
    if is_stacked:
        names = names_beside(sighting, anchor.first.box, anchor.second.box)
        others = {role: token for role, token in others.items() if not role.endswith("_name")}
        others |= dict(zip(("home_name", "away_name"), names or (), strict=False))
        ways = list(partings(columns_of_rows(sighting, anchor, names), anchor, names))
    else:
        ways = list(facing_columns(sighting, anchor, others))
    cells = [cell.box for columns, _ in ways for column in columns for cell in column[:2]]
    is_inside = [not any(is_clear(scene.tokens[at].box, cells) for at in pair) for pair in sighting.pairs]
    return Table(ways, others, is_stacked, float(sighting.odds @ is_inside / (1 + sighting.odds.sum())))


def columns_of_rows(sighting: Sighting, anchor: Column, names: tuple[Token, Token] | None) -> list[Column]:
    """The candidates in the two rows of `anchor`. They may overlap, as 21 and 4 do with 214."""
    unit, scene = anchor.height, sighting.scene
    rows = [
        [
            (token, whole)
            for token, whole in zip(scene.tokens, scene.wholes.tolist(), strict=True)
            if (whole > MIN_WHOLE or text_of(token) == "AD") and text_of(token)
            if is_level(token.box, cell.box) and 0.6 < token.box.height / unit < 1.6
            if is_clear(token.box, (name.box for name in names or ()))
        ]
        for cell in anchor[:2]
    ]
    rows = [[(token, whole) for token, whole in row if not is_hole(token, row)] for row in rows]
    columns = [
        Column(upper, lower, (upper_whole * lower_whole) ** 0.5)
        for (upper, upper_whole), (lower, lower_whole) in product(*rows)
        if is_in_column(upper.box, lower.box) and is_alike(upper.box.height, lower.box.height)
    ]
    rise = anchor.second.box.centre[1] - anchor.first.box.centre[1]
    for row, shift in zip(rows, (rise, -rise), strict=True):
        for cell, whole in row:
            is_alone = not any(is_in_column(cell.box, column.box) for column in columns)
            is_likely = whole > LIKELY_WHOLE or text_of(cell) == "AD"
            if is_alone and is_likely and (other := opposite(sighting, cell, shift)):
                columns.append(Column(*((cell, other) if shift > 0 else (other, cell)), LIKELY_WHOLE))
    return sorted(columns, key=lambda column: -column.whole)[:MAX_COLUMNS]


def is_hole(cell: Token, row: list[tuple[Token, float]]) -> bool:
    """The hole in a narrow 0 reads as a 1."""
    around = (other for other, whole in row if whole > LIKELY_WHOLE and other.box.overlap(cell.box) > 0.9)
    return any(other.box.height > 1.3 * cell.box.height and "0" in other.number.text for other in around)


def opposite(sighting: Sighting, cell: Token, shift: float) -> Token | None:
    """The cell in the other row, which the search for tokens has missed. Opposite AD it may be blank."""
    box = cell.box.moved(0, shift)
    roomy = box.grown(0.2 * box.height, 0.15 * box.height).clipped(Box.of(sighting.picture))
    if not roomy.area:
        return None
    text = sighting.read(roomy).text
    if re.fullmatch(r"\d\d?", text):
        return sighting.token_at(roomy, text)
    return cell._replace(box=box, word=NOTHING, number=NOTHING) if text_of(cell) == "AD" else None


def partings(
    candidates: list[Column], anchor: Column, names: tuple[Token, Token] | None
) -> Iterator[tuple[list[Column], float]]:
    """Each choice of columns that do not overlap and leave no room for another. One that covers more weighs more."""
    chains: list[list[Column]] = [[]]
    for column in sorted(candidates, key=lambda column: column.box.x0):
        chains += [[*chain, column] for chain in chains if not chain or not is_in_column(chain[-1].box, column.box)]
    for chain in chains:
        is_full = all(any(is_in_column(column.box, taken.box) for taken in chain) for column in candidates)
        if is_full and (columns := connected(chain, anchor, names)):
            cover = sum(column.box.width for column in columns) / anchor.height
            yield columns, float(np.mean([column.whole for column in columns])) ** 3 * cover**2


def connected(chain: list[Column], anchor: Column, names: tuple[Token, Token] | None) -> list[Column]:
    """Those columns that no wide gap parts from `anchor`. The names bridge a gap, but not to seeds, which are small."""
    unit, label = anchor.height, Box.around([name.box for name in names]) if names else None
    groups = [chain[:1]]
    for left, right in pairwise(chain):
        if label and left.box.x0 < label.x0 < right.box.x0:
            is_joined = is_alike(left.height, right.height) and distance(label, left.box) < 1
        else:
            is_joined = right.box.x0 - left.box.x1 < MAX_COLUMN_GAP * unit
        groups[-1].append(right) if is_joined else groups.append([right])
    return next((group for group in groups if any(is_in_column(each.box, anchor.box) for each in group)), [])


def facing_columns(
    sighting: Sighting, anchor: Column, others: dict[str, Token]
) -> Iterator[tuple[list[Column], float]]:
    """For sides that stand beside each other: `anchor`, with the pair that lies alike to both its cells, if any."""
    scene, unit, (left, right) = sighting.scene, anchor.height, (cell.box for cell in anchor[:2])
    names = [others[role].box for role in ("home_name", "away_name") if role in others]
    found = []
    for a, b in sighting.pairs:
        column = Column(scene.tokens[a], scene.tokens[b], min(scene.wholes[a], scene.wholes[b]))
        first, second = column.first.box, column.second.box
        is_legible = column.whole > LIKELY_WHOLE and all(column.texts)
        is_apart = all(is_clear(box, (left, right, *names)) for box in (first, second))
        is_pair = is_level(first, second) and is_alike(first.height, second.height)
        steps = abs(first.centre[0] - left.centre[0]), abs(second.centre[0] - right.centre[0])
        is_in_step = abs(steps[0] - steps[1]) < 0.6 * unit and distance(left, first) < MAX_NEIGHBOUR_DISTANCE
        is_ranking = not is_clear(Box.around([left, first]), names)  # it stands on the far side of a name
        if is_legible and is_apart and is_pair and is_in_step and not is_ranking:
            found.append(column)
    yield [anchor], 0.02 if found else 1
    for column in found:
        yield sorted([anchor, column], key=lambda each: each.first.box.x0), column.whole
