"""Candidate lines: how much they look like writing, and which to keep where several cover the same text."""

from typing import NamedTuple

import numpy as np

from streamtext.detection.detector import Detection
from streamtext.detection.grouping import Characters, Flags, Floats, Indices, Pairs, chains, means
from streamtext.detection.verification import as_score
from streamtext.geometry import Box

MARGIN = 0.18  # around the strokes, in heights of the word
LEAST_SPACE = 0.25  # between words, in heights of a character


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


def merged(lines: Lines, confidences: Floats, scale: float, picture: Box) -> list[Detection]:
    """The lines of positive confidence, best first. One that meets a better line lengthens it or gives way.

    They were found in a copy `scale` times the size of the `picture`, and are given in its own pixels.
    """
    boxes = lines.boxes
    kept: list[tuple[Box, Floats, float]] = []
    for number in np.argsort(-confidences, kind="stable")[: np.count_nonzero(confidences > 0)]:
        box, members = Box(*boxes[number].tolist()), lines.characters.boxes[lines.numbers == number]
        rivals = [index for index, (other, _, _) in enumerate(kept) if collide(box, other)]
        if not rivals:
            kept.append((box, members, confidences[number]))
        elif all(same_row(box, kept[index][0]) for index in rivals):
            joined = kept[rivals[0]][1]
            for more in [*(kept[index][1] for index in rivals[1:]), members]:
                joined = np.vstack([joined, more[~covered(more, joined)]])
            kept[rivals[0]] = around(joined), joined, kept[rivals[0]][2]
            kept = [line for index, line in enumerate(kept) if index not in rivals[1:]]
    found = []
    for _, members, confidence in kept:
        parts = tuple(padded(word).clipped(picture) for word in words(members / scale))
        found.append(Detection(Box.around(parts).quad, as_score(confidence), parts))
    return found


def padded(box: Box) -> Box:
    return box.grown(MARGIN * box.height, MARGIN * box.height)


def same_row(one: Box, other: Box) -> bool:
    return one.clipped(other).height > 0.6 * max(one.height, other.height)


def collide(one: Box, other: Box) -> bool:
    return one.clipped(other).width > 0 and (same_row(one, other) or one.overlap(other) > 0.4)


def covered(boxes: Floats, by: Floats) -> Flags:
    """Whether most columns of each of `boxes` lie under those of `by`."""
    shared = np.minimum(boxes[:, None, 2], by[:, 2]) - np.maximum(boxes[:, None, 0], by[:, 0])
    return shared.clip(0).sum(1) > 0.6 * (boxes[:, 2] - boxes[:, 0])


def around(boxes: Floats) -> Box:
    return Box(*boxes[:, :2].min(0).tolist(), *boxes[:, 2:].max(0).tolist())


def words(boxes: Floats) -> list[Box]:
    """The character `boxes` of one line, parted at gaps that are clearly wider than its usual one."""
    boxes = boxes[np.argsort(boxes[:, 0])]
    gaps = boxes[1:, 0] - np.maximum.accumulate(boxes[:-1, 2])
    usual = np.percentile(gaps.clip(0), 40) if len(gaps) > 1 else np.inf
    spaces = gaps > 1.5 * usual + LEAST_SPACE * np.median(boxes[:, 3] - boxes[:, 1])
    return [around(word) for word in np.split(boxes, np.flatnonzero(spaces) + 1)]
