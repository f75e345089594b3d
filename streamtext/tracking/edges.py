"""How text stands to the edges of the picture: whether it is cut off, and whether it is still coming in."""

import math
from collections.abc import Iterator
from typing import Literal, get_args

import numpy as np

from streamtext.event import Track
from streamtext.frame import Frame
from streamtext.geometry import Box, Quad, grey, straightened

Edge = Literal["left", "right", "top", "bottom"]
EDGES: tuple[Edge, ...] = get_args(Edge)

ROOM = 2.0  # line heights from an edge, beyond which no further line of a block can be out of sight
MAX_ENTERING_SECONDS = 1.5  # for which a block at the very edge must have come no further in
PLAIN = 0.1  # of a line's contrast


def rooms(box: Box, picture: Box) -> tuple[float, ...]:
    """The pixels between `box` and each of EDGES."""
    return box.x0 - picture.x0, picture.x1 - box.x1, box.y0 - picture.y0, picture.y1 - box.y1


def edges_touched(quad: Quad, picture: Box) -> frozenset[Edge]:
    """Less than a letter's room at an end, since recognizers leave out half a letter, or next to none at the sides."""
    box = quad.box.grown(min(0.6 * quad.height, 0.04 * picture.width), min(0.1 * quad.height, 0.005 * picture.height))
    return frozenset(edge for edge, room in zip(EDGES, rooms(box, picture), strict=True) if room < 1)


def edges_through_next_row(line: Track, frame: Frame, picture: Box) -> Iterator[Edge]:
    """Where the top or the bottom runs through a further row, too little of which shows to be detected.

    There the outermost pixels are in the colours of `line`, and go to and fro between its background and its ink.
    """
    box, height = line.box, line.quad.height
    for edge, room, y in zip(EDGES[2:], rooms(box, picture)[2:], (picture.y0, picture.y1 - 1), strict=True):
        if not 0 < room < ROOM * height:
            continue
        known = grey(line.crop)
        background = np.median(known[[0, -1]])
        contrast = max(np.percentile(known, [2, 98]) - background, key=abs) or 1
        row = Box(box.x0, y, box.x1, y + 1).grown(height / 2, 0).clipped(picture)
        ink = (grey(straightened(*frame.bgr_around(row.quad)))[0] - background) / contrast
        strokes = np.count_nonzero(np.diff(ink > 0.5)) // 2
        if strokes > 1 and np.mean(abs(ink) < PLAIN) > 1 / 4:
            yield edge


class Entrance:
    """Follows one line's way into the picture. The nearer it is to an edge, the longer another may follow it."""

    def __init__(self) -> None:
        self.over_at = -math.inf
        self._rooms = [-math.inf] * len(EDGES)
        """The most that it has had, in line heights."""

    def update(self, line: Track, picture: Box, now: float, max_wait_if_still: float) -> None:
        unit = min(line.quad.height, picture.height / 8)
        for at, pixels in enumerate(rooms(line.box, picture)):
            room = pixels / unit
            if self._rooms[at] < ROOM and room > self._rooms[at] + PLAIN:
                self._rooms[at] = room
                wait = MAX_ENTERING_SECONDS * (1 - room / ROOM)
                self.over_at = max(self.over_at, now + (wait if line.moving else min(wait, max_wait_if_still)))
