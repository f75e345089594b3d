"""Candidate lines: how much they look like writing, and which to keep where several cover the same text."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from streamtext.detection.detector import Detection
from streamtext.detection.papers.grouping import Characters, Flags, Floats, Indices, Pairs, chains, means
from streamtext.detection.papers.verification import as_score
from streamtext.geometry import Box

MARGIN = 0.18  # around the strokes, in heights of the word
LEAST_SPACE = 0.15  # that a word space adds to 1.5 usual gaps, in heights of a character


class Lines(NamedTuple):
    """Characters, and the number of the line that each belongs to."""

    characters: Characters
    numbers: Indices

    @classmethod
    def chained(cls, characters: Characters, links: Pairs) -> "Lines":
        return cls(characters, chains(len(characters.boxes), links))

    @property
    def counts(self) -> Indices:
        return np.bincount(self.numbers)

    @property
    def boxes(self) -> Floats:
        boxes = np.tile([np.inf, np.inf, 0, 0], (len(self.counts), 1))
        np.minimum.at(boxes[:, :2], self.numbers, self.characters.boxes[:, :2])
        np.maximum.at(boxes[:, 2:], self.numbers, self.characters.boxes[:, 2:])
        return boxes

    def taken(self, chosen: Flags) -> "Lines":
        """Only the `chosen` lines, numbered anew."""
        members = chosen[self.numbers]
        return Lines(self.characters.taken(members), (np.cumsum(chosen) - 1)[self.numbers[members]])

    @property
    def strays(self) -> Flags:
        """A character alone is no line, unless it is wide enough to be several that touch."""
        boxes = self.boxes
        return (self.counts == 1) & (boxes[:, 2] - boxes[:, 0] <= 1.5 * (boxes[:, 3] - boxes[:, 1]))

    def without_strays(self) -> "Lines":
        return self.taken(~self.strays)


def regularity(lines: Lines) -> Floats:
    """What a classifier needs to tell writing from bricks and leaves; in neither paper. Shape `(lines, 18)`.

    Letters agree in height, stroke and contrast, yet differ in shape.
    """
    characters, numbers = lines
    boxes = lines.boxes
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T

    def mean_and_spread(values: Floats) -> tuple[Floats, Floats]:
        mean = means(values, numbers)
        return mean, means(abs(values - mean[numbers]), numbers)

    order = np.lexsort([characters.boxes[:, 0], numbers])
    next_door = Pairs(order[:-1], order[1:])
    next_door = next_door.where(numbers[next_door.left] == numbers[next_door.right])
    steps = abs(next_door.differences(characters.boxes)[:, 1::2]).min(1) / next_door.larger(characters.heights)
    unevenness = np.bincount(numbers[next_door.left], steps, len(boxes)) / (lines.counts - 1).clip(1)
    return np.column_stack(
        [
            np.log(lines.counts),
            np.log(widths / heights),
            np.log(heights),
            np.log(np.bincount(numbers, characters.widths) / widths),
            np.sqrt(unevenness),
            means(characters.evidence > 0, numbers),
            *mean_and_spread(characters.evidence),
            *mean_and_spread(characters.fills),
            *mean_and_spread(characters.heights / heights[numbers]),
            *mean_and_spread(np.log(characters.widths / characters.heights)),
            *mean_and_spread(np.log(characters.strokes / heights[numbers])),
            *mean_and_spread(np.log1p(abs(characters.contrasts))),
        ]
    )


class AcceptedLine(NamedTuple):
    box: Box
    members: Floats  # the boxes of its characters
    bright: bool
    confidence: float

    def lengthened(self, other: "AcceptedLine") -> "AcceptedLine":
        """With those characters of `other` that stand where it has none."""
        new, old = other.members[:, None], self.members
        shared = (np.minimum(new[..., 2], old[:, 2]) - np.maximum(new[..., 0], old[:, 0])).clip(0).sum(1)
        members = np.vstack([old, other.members[shared <= 0.6 * (other.members[:, 2] - other.members[:, 0])]])
        return self._replace(box=around(members), members=members)


def merged(lines: Lines, confidences: Floats, scale: float, picture: Box) -> list[Detection]:
    """The lines of positive confidence, best first. One that meets a better line lengthens it or gives way.

    They were found in a copy `scale` times the size of the `picture`, and are given in its own pixels.
    """
    boxes, bright = lines.boxes, means(lines.characters.contrasts, lines.numbers) > 0
    kept: list[AcceptedLine] = []
    for number in np.argsort(-confidences, kind="stable")[: np.count_nonzero(confidences > 0)]:
        members = lines.characters.boxes[lines.numbers == number]
        row = AcceptedLine(Box(*boxes[number].tolist()), members, bright[number], confidences[number])
        rivals = [index for index, other in enumerate(kept) if collide(row.box, other.box)]
        if not rivals:
            kept.append(row)
        elif all(same_row(row.box, kept[index].box) and row.bright == kept[index].bright for index in rivals):
            kept[rivals[0]] = reduce(AcceptedLine.lengthened, [*(kept[index] for index in rivals), row])
            kept = [other for index, other in enumerate(kept) if index not in rivals[1:]]
    found = []
    for row in kept:
        parts = tuple(padded(word).clipped(picture) for word in words(row.members / scale))
        found.append(Detection(Box.around(parts).quad, as_score(row.confidence), parts))
    return found


def padded(box: Box) -> Box:
    return box.grown(MARGIN * box.height, MARGIN * box.height)


def same_row(one: Box, other: Box) -> bool:
    return one.clipped(other).height > 0.6 * max(one.height, other.height)


def collide(one: Box, other: Box) -> bool:
    return one.clipped(other).width > 0 and (same_row(one, other) or one.overlap(other) > 0.4)


def around(boxes: Floats) -> Box:
    return Box(*boxes[:, :2].min(0).tolist(), *boxes[:, 2:].max(0).tolist())


def words(boxes: Floats) -> list[Box]:
    """The character `boxes` of one line, parted at gaps that are clearly wider than its usual one."""
    boxes = boxes[np.argsort(boxes[:, 0])]
    gaps = boxes[1:, 0] - np.maximum.accumulate(boxes[:-1, 2])
    open_gaps = gaps[gaps > 0]  # nested regions and letters that touch say nothing about the spacing
    usual = np.percentile(open_gaps, 40) if len(open_gaps) > 1 else np.inf
    spaces = gaps > 1.5 * usual + LEAST_SPACE * np.median(boxes[:, 3] - boxes[:, 1])
    return [around(word) for word in np.split(boxes, np.flatnonzero(spaces) + 1)]
