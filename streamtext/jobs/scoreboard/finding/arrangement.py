"""The features of a pair of numbers, and of a token beside the scores.

Distances are in heights of a token, and sizes are ratios, so that nothing depends on the scale of a board.
Tokens may overlap. Each counts for as much as it is likely to be whole, so a bad box cannot hide a good one.
"""

import re
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streamtext.jobs.scoreboard.finding.features import (
    AWAY,
    CLOCK,
    HOME,
    KINDS,
    NAME,
    NUMBER,
    behaviour_of,
    by_column,
    kind_of,
    merged,
    prefixed,
    spelling_of,
)
from streamtext.jobs.scoreboard.finding.models import Features, named
from streamtext.jobs.scoreboard.finding.tokens import Token

Table = NDArray[np.float64]
Indices = NDArray[np.intp]

NEAR = 14, 5  # in heights, sideways and up or down: the same board or bug
RIVALS = 0.4  # overlap
MOST_NUMBERS = 40
SIDES = "left", "right", "above", "below"
LEFT, RIGHT, ABOVE, BELOW = range(4)
COLOURS = "stroke_difference", "background_difference"
SYMMETRIES = (LEFT, LEFT), (LEFT, RIGHT), (RIGHT, LEFT), (RIGHT, RIGHT), (ABOVE, ABOVE), (BELOW, BELOW)


class Offsets(NamedTuple):
    """Of some boxes from each of some others, in heights of those: their middles, the gap sideways, and their sizes."""

    x: Table
    y: Table
    gap: Table
    size: Table

    @classmethod
    def between(cls, places: Table, boxes: Table) -> "Offsets":
        (x0, y0, x1, y1), (left, top, right, bottom) = places.T[..., None], boxes.T
        steps = (left + right - x0 - x1) / 2, (top + bottom - y0 - y1) / 2, np.maximum(left - x1, x0 - right)
        return cls(*(step / (y1 - y0) for step in (*steps, bottom - top)))

    @property
    def rise(self) -> Table:
        """The gap up or down."""
        return abs(self.y) - (1 + self.size) / 2

    @property
    def nearness(self) -> Table:
        """1 for boxes that touch, and 0 for those that are not on one board."""
        apart = np.hypot(self.gap.clip(0) / NEAR[0], self.rise.clip(0) / NEAR[1])
        return (apart < 1) / (1 + 4 * apart)

    def of_best(self, weights: Table) -> Features:
        """For each place: the greatest of its `weights`, and where the box lies that has it."""
        best, weight = (np.arange(len(weights)), weights.argmax(1)), weights.max(1)
        x, y, gap, size = (part[best] * (weight > 0) for part in self)
        return {"weight": weight, "x": x, "y": y, "across": abs(x), "down": abs(y), "gap": gap, "size": size}


class Arrangement:
    """Tokens among their neighbours, by index. `wholes` is how likely each is to be one whole number or name."""

    def __init__(self, tokens: list[Token], wholes: list[float]) -> None:
        self.tokens, self.wholes = tokens, np.array(wholes)
        self._boxes = boxes = np.array([token.box for token in tokens], float).reshape(-1, 4)
        self._kinds = np.array([kind_of(token) for token in tokens], int) == np.arange(len(KINDS))[:, None]
        self._offsets = Offsets.between(boxes, boxes)
        shared = np.minimum(boxes[:, None, 2:], boxes[:, 2:]) - np.maximum(boxes[:, None, :2], boxes[:, :2])
        areas = (boxes[:, 2:] - boxes[:, :2]).prod(1)
        self.rivals = shared.clip(0).prod(2) > RIVALS * np.minimum.outer(areas, areas)
        """Whether two tokens are in the same place. Each is its own rival."""
        colours = np.array([token.colours for token in tokens], float).reshape(-1, 2, 3)
        self._unlike = abs(colours[:, None] - colours).max(3) / 50
        """For each two, the colours of their strokes and of their grounds."""

    def pairs(self) -> Indices:
        """`(pairs, 2)`: the numbers that could be the scores, in reading order."""
        likeliest = np.argsort(-self.wholes)
        numbers = [i for i in likeliest if re.fullmatch(r"\D?\d{1,3}\D?", self.tokens[i].number.text)][:MOST_NUMBERS]
        x, y, gap, size = (part[np.ix_(numbers, numbers)] for part in self._offsets)
        in_column = (abs(x) < 1.5) & (abs(y) > 1) & (abs(y) < NEAR[1])
        in_order = np.where(in_column, y > 0, (abs(y) < 0.7 + 0.2 * x) & (gap > 0) & (x > 0))
        return np.array(numbers, int)[np.argwhere(in_order & (abs(np.log(size)) < 0.6))]

    def others(self, first: int, second: int) -> Indices:
        return np.flatnonzero(~self.rivals[first] & ~self.rivals[second])

    def of_pairs(self, pairs: Indices) -> Features:
        a, b = pairs.T
        x, y, gap, size = (part[a, b] for part in self._offsets)
        weights = self.wholes * ~(self.rivals[a] | self.rivals[b])
        nearness = np.maximum(self._offsets.nearness[a], self._offsets.nearness[b])
        middle = Offsets.between((self._boxes[a] + self._boxes[b]) / 2, self._boxes)
        between = (abs(middle.x) <= abs(x[:, None]) / 2) & (abs(middle.y) <= 0.5 + abs(y[:, None]) / 2)
        numbers, clocks = weights * self._kinds[NUMBER], weights * self._kinds[CLOCK]
        nearby_numbers = numbers * (nearness > 0)
        return {
            **prefixed("first", self._described, a),
            **prefixed("second", self._described, b),
            "both_whole": np.minimum(self.wholes[a], self.wholes[b]),
            "x": x,
            "down": abs(y),
            "gap": gap,
            "size_difference": 10 * abs(np.log(size)),
            "misalignment": 10 * np.minimum(abs(x), abs(y)) / np.hypot(x, y),
            **named("", COLOURS, self._unlike[a, b]),
            **named("joined", ("by_dash", "by_colon", "at_all"), self._joints(pairs)),
            **self._symmetries(a, b),
            **self._by_kind("between", weights * between),
            **self._by_kind("nearby", weights * nearness),
            **{f"numbers_over_{least}": (nearby_numbers * (middle.size > least)).sum(1) for least in (0.6, 0.9, 1.1)},
            "largest_number": (numbers * middle.size).max(1),
            "largest_name": (weights * self._kinds[NAME] * nearness * middle.size).max(1),
            **prefixed("clock", middle.of_best(clocks * nearness)),
            **prefixed("third_number", middle.of_best(numbers * nearness * middle.size.clip(max=1.2) ** 2)),
        }

    def of_roles(self, first: int, second: int) -> Features:
        """A row for each of the `others`."""
        others, scores = self.others(first, second), self._boxes[[first, second]]
        places = Offsets.between(np.array([*scores, scores.mean(0)]), self._boxes[others])
        on_board = (self.wholes * (self._offsets.nearness[[first, second]].max(0) > 0))[others]
        apart = ~self.rivals[np.ix_(others, others)]
        peers = on_board * apart * (self._kinds.T @ self._kinds)[np.ix_(others, others)]
        beside = Offsets(*(part[np.ix_(others, others)] for part in self._offsets))
        distances, origins = np.hypot(places.x, places.y), ("from_first", "from_second", "from_middle")
        measures = places._asdict() | {"across": abs(places.x), "down": abs(places.y)}
        between_scores = [part[first, second] for part in self._offsets]
        return {
            **prefixed("own", self._described, others),
            **named("scores", Offsets._fields, np.tile(between_scores, (len(others), 1))),
            **merged(named(measure, origins, part.T) for measure, part in measures.items()),
            **named("nearer_peers", origins, (peers * (distances[:, None] < distances[..., None])).sum(2).T),
            "largest_peer": (peers * beside.size).max(1, initial=0),
            **named("", COLOURS, self._unlike[others, first]),
            **prefixed("clock", beside.of_best(on_board * apart * self._kinds[CLOCK, others] * beside.nearness)),
        }

    @cached_property
    def _described(self) -> Features:
        """Each token by itself, its rivals, and what lies on each side of it."""
        lengths = np.array([len(token.number.text) for token in self.tokens])
        rivals = self.wholes * (self.rivals & ~np.eye(len(lengths), dtype=bool))
        found = {
            **by_column([behaviour_of(token) | spelling_of(token) for token in self.tokens]),
            "whole": self.wholes,
            **self._by_kind("rival", rivals),
            "longer_rival": (rivals * (lengths > lengths[:, None])).max(1),
        }
        for side, weights in zip(SIDES, self._sides, strict=True):
            nearest = np.arange(len(lengths)), weights.argmax(1)
            looks = np.column_stack([self._offsets.size[nearest], self._unlike[nearest]])
            found |= self._by_kind(side, weights)
            found |= named(side, ("size", *COLOURS), looks * weights.any(1, keepdims=True))
        return found

    @cached_property
    def _sides(self) -> Table:
        """`(4, tokens, tokens)`: how surely and how closely another lies to the left, the right, above and below."""
        x, y, gap, size = offsets = self._offsets
        in_row = abs(y) < 0.35 * (1 + size)
        sideways = in_row * (gap < NEAR[0]) / (1 + gap.clip(0) / 2)
        # A lone digit stands at one end of its display, and so beside its label.
        upright = (~in_row & (gap < 1.5) & (offsets.rise < NEAR[1])) / (1 + offsets.rise.clip(0) + gap.clip(0))
        sides = sideways * (x < 0), sideways * (x > 0), upright * (y < 0), upright * (y > 0)
        return np.array(sides) * self.wholes * ~self.rivals

    def _symmetries(self, a: Indices, b: Indices) -> Features:
        """For each way in which two names can lie to two scores: whether they do, and how well they match."""
        names = self._sides * self._kinds[[NAME, HOME, AWAY]].any(0)
        weights, best = names.max(2), names.argmax(2)
        found: Features = {}
        for one, other in SYMMETRIES:
            first, second = best[one, a], best[other, b]
            both = np.sqrt(weights[one, a] * weights[other, b]) * ~self.rivals[first, second]
            way = f"names_{SIDES[one]}_{SIDES[other]}"
            found[way] = 3 * both
            found[f"{way}.same_size"] = 3 * both * np.exp(-5 * abs(np.log(self._offsets.size[first, second])))
            found[f"{way}.same_gap"] = 3 * both * np.exp(-5 * abs(weights[one, a] - weights[other, b]))
        return found

    def _joints(self, pairs: Indices) -> Table:
        """How likely it is that both numbers are parts of one token: with a dash, with a colon, or in any way."""
        signs = np.array([["-" in token.number.text, ":" in token.number.text, True] for token in self.tokens])
        return ((self.wholes * self.rivals[pairs].all(1))[..., None] * signs).max(1)

    def _by_kind(self, prefix: str, weights: Table) -> Features:
        """The greatest of each row's `weights` among the tokens of each kind, on the scale of the other features."""
        return named(prefix, KINDS, 3 * (weights[:, None] * self._kinds).max(2))
