"""Reading order: a recursive X-Y cut (Nagy and Seth, 1984) that keeps columns whole."""

import math
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from streamtext.event import Track
from streamtext.geometry import Box, Quad, rows_of

GUTTER = 0.8  # in line heights: the narrowest gap between columns
NEAR = 1.3  # and the widest between the lines of one block


class Levelled(NamedTuple):
    box: Box
    track: Track


def blocks(tracks: Sequence[Track]) -> list[list[Track]]:
    """The lines in reading order, with those that belong together, as on one sign, in one list."""
    grouped: list[list[Levelled]] = []
    for line in ordered(levelled(tracks)) if tracks else ():
        if grouped and continues(grouped[-1], line):
            grouped[-1].append(line)
        else:
            grouped.append([line])
    return [[line.track for line in block] for block in grouped]


def levelled(tracks: Sequence[Track]) -> list[Levelled]:
    """As they would stand if the camera were held level."""
    tilt = median(math.atan2(right[1] - left[1], right[0] - left[0]) for left, right, *_ in (t.quad for t in tracks))
    cos, sin = math.cos(tilt), math.sin(tilt)
    return [Levelled(Quad(*((x * cos + y * sin, y * cos - x * sin) for x, y in t.quad)).box, t) for t in tracks]


def ordered(lines: list[Levelled]) -> list[Levelled]:
    parts = columns_of(lines)
    if len(parts) == 1:
        parts = sections_of(lines)
    if len(parts) == 1:
        return [line for row in rows_of(lines) for line in row]
    return [line for part in parts for line in ordered(part)]


def columns_of(lines: list[Levelled]) -> list[list[Levelled]]:
    """Only what stands side by side makes columns, and times or prices stay with the rows that they belong to."""
    first, *rest = split(lines, 0, GUTTER * median(line.box.height for line in lines))
    columns = [first]
    for column in rest:
        before, box = around(columns[-1]), around(column)
        if min(before.y1, box.y1) > max(before.y0, box.y0) and not (are_figures(column) or are_figures(columns[-1])):
            columns.append(column)
        else:
            columns[-1] += column
    return columns


def sections_of(lines: list[Levelled]) -> list[list[Levelled]]:
    """From the top. Rows that share a gutter stay together, so a heading is parted from the columns under it."""
    first, *rest = split(lines, 1, -0.3 * median(line.box.height for line in lines))
    sections = [first]
    for band in rest:
        if len(columns_of(sections[-1] + band)) > 1:
            sections[-1] += band
        else:
            sections.append(band)
    return sections


def split(lines: list[Levelled], axis: int, gap: float) -> list[list[Levelled]]:
    """At every clear space of more than `gap` along x (axis 0) or y (axis 1)."""
    parts, reached = list[list[Levelled]](), -math.inf
    for line in sorted(lines, key=lambda line: line.box[axis]):
        if line.box[axis] - reached > gap:
            parts.append([])
        parts[-1].append(line)
        reached = max(reached, line.box[axis + 2])
    return parts


def are_figures(column: list[Levelled]) -> bool:
    texts = [line.track.text or "" for line in column]
    return all(sum(map(str.isdigit, text)) > sum(map(str.isalpha, text)) for text in texts)


def continues(block: list[Levelled], line: Levelled) -> bool:
    last, box = block[-1].box, line.box
    if box.centre[1] < last.y0:  # the top of the next column
        return False
    reach = NEAR * min(last.height, box.height)
    return box.y0 - last.y1 < reach and bool(around(block).grown(reach, math.inf).clipped(box).area)


def around(lines: list[Levelled]) -> Box:
    return Box.around(line.box for line in lines)
