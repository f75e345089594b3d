"""Gathers rows that are shown together into cues."""

from dataclasses import dataclass

from streamtext.geometry import Box
from streamtext.jobs.subtitles.showing import TOGETHER, Showing


@dataclass(frozen=True)
class Cue:
    """`start` is the time of its first frame; `end`, of the first frame without it."""

    rows: tuple[Showing, ...]
    start: float
    end: float

    @property
    def text(self) -> str:
        return "\n".join(row.text for row in sorted(self.rows, key=lambda row: (row.rolled and row.start, row.box.y0)))

    @property
    def box(self) -> Box:
        return Box.around(row.box for row in self.rows)

    @property
    def confidence(self) -> float:
        return min(row.confidence for row in self.rows)

    @property
    def ids(self) -> frozenset[int]:
        return frozenset().union(*(row.ids for row in self.rows))


def cues_of(rows: list[Showing]) -> list[Cue]:
    groups: list[list[Showing]] = []
    for row in sorted(rows, key=lambda row: row.start):
        group = next((group for group in groups[-8:] if any(belong_together(row, other) for other in group)), None)
        if group:
            group.append(row)
        else:
            groups.append([row])
    return with_standing_rows_shared([timed(group) for group in groups])


def is_stacked(box: Box, other: Box) -> bool:
    gap = max(box.y0, other.y0) - min(box.y1, other.y1)
    return gap < 1.5 * min(box.height, other.height)


def belong_together(row: Showing, other: Showing) -> bool:
    """They leave together. One may have come later, as when the second row of a caption is typed out."""
    if row.rolled or other.rolled:
        return abs(row.start - other.start) < TOGETHER
    if abs(row.end - other.end) > 2 * TOGETHER or row.shared_time(other) < 0.5 * min(row.duration, other.duration):
        return False
    typed_under = len(row.ids) > 1 and row.box.y0 > other.box.y0
    return is_stacked(row.box, other.box) and (abs(row.start - other.start) < 2 * TOGETHER or typed_under)


def timed(rows: list[Showing]) -> Cue:
    """The longest row has the most strokes to go by, so its times are the surest."""
    longest, first = max(rows, key=lambda row: row.box.area), min(row.start for row in rows)
    return Cue(tuple(rows), longest.start if longest.start - first < 2 * TOGETHER else first, longest.end)


def with_standing_rows_shared(cues: list[Cue]) -> list[Cue]:
    """A row that stays while the one next to it is replaced is part of both cues."""
    result, index = list(cues), 0
    while index < len(result):
        standing = result[index]
        during = [
            position
            for position in range(max(index - 2, 0), min(index + 6, len(result)))
            if position != index and is_stacked((cue := result[position]).box, standing.box)
            if cue.start > standing.start - TOGETHER and cue.end < standing.end + TOGETHER
        ]
        covered = sum(result[position].end - result[position].start for position in during)
        if len(during) < 2 or covered < 0.85 * (standing.end - standing.start) or standing.rows[0].rolled:
            index += 1
            continue
        for position in during:
            cue = result[position]
            result[position] = Cue(cue.rows + standing.rows, cue.start, cue.end)
        del result[index]
    return sorted(result, key=lambda cue: cue.start)
