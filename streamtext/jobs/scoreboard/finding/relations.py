"""How the boxes of a graphic lie to one another."""

from collections.abc import Iterable

import numpy as np

from streamtext.geometry import Box
from streamtext.jobs.scoreboard.finding.arrangement import NEAR

MAX_SHARED = 0.3  # of the smaller of two boxes that hold different writing
MAX_SIZE_RATIO = 1.3  # between writing of one size
MAX_NEIGHBOUR_DISTANCE = 0.3  # between fields that stand together, as `distance` measures it


def distance(place: Box, box: Box) -> float:
    """From 0 for a box that touches `place`, to 1 for one that is too far away to be on the same graphic."""
    across, down = max(box.x0 - place.x1, place.x0 - box.x1, 0), max(box.y0 - place.y1, place.y0 - box.y1, 0)
    return float(np.hypot(across / NEAR[0], down / NEAR[1]) / max(place.height, box.height))


def is_clear(box: Box, others: Iterable[Box]) -> bool:
    return all(box.overlap(other) < MAX_SHARED for other in others)


def is_alike(size: float, other: float) -> bool:
    return max(size, other) < MAX_SIZE_RATIO * min(size, other)


def is_level(box: Box, other: Box) -> bool:
    """Whether two boxes stand in one row."""
    return abs(box.centre[1] - other.centre[1]) < 0.35 * max(box.height, other.height)


def is_in_column(box: Box, other: Box) -> bool:
    return not is_clear(box, [other._replace(y0=box.y0, y1=box.y1)])


def in_rows(boxes: Iterable[Box], max_gap: float) -> list[list[Box]]:
    """Chains from the left, of boxes of one size that follow one another within `max_gap` heights."""
    rows: list[list[Box]] = []
    for box in sorted(boxes):
        for row in rows:
            last = Box.around(row)
            if box.x0 - last.x1 < max_gap * box.height and is_level(last, box) and is_alike(box.height, last.height):
                row.append(box)
                break
        else:
            rows.append([box])
    return rows
