"""What the fitted models are told of a pair of numbers, and of a token beside the scores.

Distances are in heights of a token, and sizes are ratios, so that nothing depends on the scale of a board.
"""

import math
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations

import numpy as np

from streamtext.geometry import Box, overlaps
from streamtext.jobs.scoreboard.finding import clues
from streamtext.jobs.scoreboard.finding.clues import (
    AWAY,
    CLOCK,
    HOME,
    KINDS,
    NAME,
    NUMBER,
    apart,
    offset,
    one_of,
    unlikeness,
)
from streamtext.jobs.scoreboard.finding.tokens import Token

NEAR = 14, 5  # in heights, sideways and up or down: the same board or bug
SETTLED = 0.3  # probability of being whole
RIVALS = 0.4  # overlap
MOST_NUMBERS = 40


class Arrangement:
    """Tokens among their neighbours, by index. `wholes` is how likely each is to be one whole number or name."""

    def __init__(self, tokens: list[Token], wholes: list[float]) -> None:
        self.tokens, self.wholes = tokens, wholes
        self.boxes, self._kinds = [token.box for token in tokens], [clues.kind_of(token) for token in tokens]
        quads = [box.quad for box in self.boxes]
        self.rivals = [set(np.flatnonzero(row > RIVALS).tolist()) for row in overlaps(quads, quads)]
        """For each token, those in the same place, itself included."""
        self._likeliest = sorted(range(len(tokens)), key=lambda index: -wholes[index])
        self.settled: list[int] = []
        """The likeliest tokens that are not rivals."""
        for index in self._likeliest:
            if wholes[index] > SETTLED and self.rivals[index].isdisjoint(self.settled):
                self.settled.append(index)

    def pairs(self) -> Iterator[tuple[int, int]]:
        """Of numbers that could be the scores, in reading order."""
        numbers = [i for i in self._likeliest if re.fullmatch(r"\D?\d{1,3}\D?", self.tokens[i].number.text)]
        for a, b in combinations(numbers[:MOST_NUMBERS], 2):
            x, y, gap, size = offset(self.boxes[a], self.boxes[b])
            in_row, in_column = abs(y) < 0.7 + 0.2 * abs(x) and gap > 0, abs(x) < 1.5 and 1 < abs(y) < NEAR[1]
            if 0.6 < size < 1 / 0.6 and (in_row or in_column):
                yield (a, b) if (y if in_column else x) > 0 else (b, a)

    def others(self, first: int, second: int) -> list[int]:
        return sorted(set(range(len(self.tokens))) - self.rivals[first] - self.rivals[second])

    def of_pair(self, first: int, second: int) -> list[float]:
        a, b, near = self.boxes[first], self.boxes[second], self._near(first, second)
        span, height = Box.around([a, b]), max(a.height, b.height)
        between = [self._kinds[index] for index in near if self.boxes[index].overlap(span) > 0.5]
        sizes = [self.boxes[index].height / height for index in near if self._kinds[index] == NUMBER]
        tallest = max((self.boxes[index].height for index in self.settled if self._kinds[index] == NUMBER), default=0)
        one, other = self._described[first], self._described[second]
        x, y, gap, size = offset(a, b)
        return [
            *one,
            *other,
            min(self.wholes[first], self.wholes[second]),
            *(x, abs(y), gap, 10 * abs(math.log(size)), 10 * min(abs(x), abs(y)) / math.hypot(x, y)),
            *unlikeness(self.tokens[first], self.tokens[second]),
            *(between.count(kind) for kind in (NUMBER, CLOCK, NAME)),
            *(sum(self._kinds[index] == kind for index in near) for kind in range(len(KINDS))),
            *(max(sizes, default=0), sum(size > 0.9 for size in sizes), sum(size > 1.1 for size in sizes)),
            *self._to_clock(span.grown(0, (height - span.height) / 2), near),
            tallest / height,
        ]

    def of_role(self, index: int, first: int, second: int) -> list[float]:
        a, b, box = self.boxes[first], self.boxes[second], self.boxes[index]
        near = [other for other in self._near(first, second) if other not in self.rivals[index]]
        peers = [self.boxes[other] for other in near if self._kinds[other] == self._kinds[index]]
        found = [*self._described[index], *offset(a, b), *self._to_clock(box, near)]
        for place in (a, b, Box(*np.mean([a, b], axis=0))):
            x, y, gap, size = offset(place, box)
            nearer = sum(math.dist(peer.centre, place.centre) < math.dist(box.centre, place.centre) for peer in peers)
            found += x, y, abs(x), abs(y), gap, size, nearer
        tallest = max((peer.height for peer in peers), default=0)
        return [*found, tallest / box.height, *unlikeness(self.tokens[index], self.tokens[first])]

    @cached_property
    def _described(self) -> list[list[float]]:
        return [
            [
                *clues.behaviour_of(token),
                whole,
                *clues.spelling_of(token),
                *self._best_rivals(index),
                *self._neighbours(index),
                *self._labels[index],
            ]
            for index, (token, whole) in enumerate(zip(self.tokens, self.wholes, strict=True))
        ]

    @cached_property
    def _labels(self) -> list[list[float]]:
        """For each token, the kinds of word to which it is the nearest number; home and away count as one."""
        found = np.zeros((len(self.tokens), len(KINDS)))
        numbers = [index for index in self.settled if self._kinds[index] == NUMBER]
        for word in set(self.settled) - set(numbers) if numbers else ():
            distance, nearest = min((apart(self.boxes[index], self.boxes[word]), index) for index in numbers)
            found[list(self.rivals[nearest]), HOME if self._kinds[word] == AWAY else self._kinds[word]] += 2 / (
                1 + distance
            )
        return found.tolist()

    def _best_rivals(self, index: int) -> list[float]:
        """How likely a longer number is in its place, and a word."""
        token, others = self.tokens[index], [(self.tokens[at], at) for at in self.rivals[index]]
        numbers = (at for other, at in others if len(other.number.text) > len(token.number.text))
        words = (at for other, at in others if len(other.word.text) > 1 and self._kinds[at] not in (NUMBER, CLOCK))
        return [max((self.wholes[at] for at in rivals), default=0) for rivals in (numbers, words)]

    def _neighbours(self, index: int) -> Iterator[float]:
        """The nearest to the left, to the right, above and below: its kind, nearness, size and ground."""
        sides: list[list[tuple[float, float, int]]] = [[], [], [], []]
        for other in set(self.settled) - self.rivals[index]:
            x, y, gap, size = offset(self.boxes[index], self.boxes[other])
            if abs(y) < 0.35 * (1 + size):
                sides[int(x > 0)].append((gap, size, other))
            elif gap < 1:  # a lone digit stands at one end of its display, and so beside its label
                sides[2 + int(y > 0)].append((abs(y) - (1 + size) / 2 + 2 * max(gap, 0), size, other))
        for side, reach in zip(sides, np.repeat(NEAR, 2), strict=True):
            gap, size, other = min(side, default=(math.inf, 0, index))
            if gap > reach:
                yield from [*one_of(None), 0, 0, 0]
            else:
                yield from one_of(self._kinds[other])
                yield from (1 / (0.3 + max(gap, 0)), size, unlikeness(self.tokens[index], self.tokens[other])[1])

    def _to_clock(self, box: Box, near: list[int]) -> list[float]:
        """Whether a clock is near, and where the nearest lies."""
        clocks = [offset(box, self.boxes[index]) for index in near if self._kinds[index] == CLOCK]
        x, y, gap, size = min(clocks, key=lambda clock: clock[2] + 2 * abs(clock[1]), default=[0, 0, 0, 0])
        return [bool(clocks), x, y, abs(x), abs(y), gap, size]

    def _near(self, first: int, second: int) -> list[int]:
        area = Box.around([self.boxes[first], self.boxes[second]]).grown(*np.multiply(NEAR, self.boxes[first].height))
        taken = self.rivals[first] | self.rivals[second]
        return [index for index in self.settled if index not in taken and self.boxes[index].overlap(area)]
