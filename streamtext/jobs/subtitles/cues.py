"""Gathers rows that are shown together into cues."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import pairwise

from streamtext.geometry import Box
from streamtext.jobs.subtitles.row import TOGETHER_SECONDS, Row
from streamtext.layout import blocks_of
from streamtext.recognition.reading import SURE

UNREAD = "[unread]"
LONGEST_ROLL = 0.6  # seconds that a line may take to move up
MAX_BUILDING_SECONDS = 1.0  # for which a cue may wait for its next row, or outlast its first
NEIGHBOURS = 8  # rows, in the order of their start, among which a row's fellows are


@dataclass(frozen=True)
class Cue:
    """One subtitle, with its `text`, `box` and `confidence` (from 0 to 1, that of its worst row).

    Attributes:
        rows: Its lines, in reading order.
        start: The time of its first frame, in seconds.
        end: The time of the first frame without it.
    """

    rows: tuple[Row, ...]
    start: float
    end: float

    @property
    def text(self) -> str:
        """A row that was seen but could not be read stands as `[unread]`."""
        return "\n".join(row.text or UNREAD for row in self.rows)

    @property
    def unread(self) -> bool:
        return not all(row.text for row in self.rows)

    @property
    def box(self) -> Box:
        return Box.around(row.box for row in self.rows)

    @property
    def confidence(self) -> float:
        return min(row.confidence for row in self.rows)


def cues_of(rows: Sequence[Row]) -> list[Cue]:
    """`rows` are in the order of their start."""
    groups: list[list[Row]] = []
    for row in rows:
        joined = [group for group in groups[-NEIGHBOURS:] if any(belong_together(row, other) for other in group)]
        groups[-NEIGHBOURS:] = [group for group in groups[-NEIGHBOURS:] if group not in joined]
        groups.append([*(other for group in joined for other in group), row])
    return sorted((cue for group in groups for cue in parted(group)), key=lambda cue: cue.start)


def belong_together(row: Row, other: Row) -> bool:
    if row.rolled or other.rolled:
        return abs(row.start - other.start) < TOGETHER_SECONDS
    return row.is_timed_with(other) or (row.shared_time(other) > 2 * TOGETHER_SECONDS and is_stacked(row, other))


def is_stacked(row: Row, other: Row) -> bool:
    return row.placement.is_stacked_with(other.placement)


def parted(rows: list[Row]) -> list[Cue]:
    """A new cue begins whenever a row comes or goes, unless the cue is only building up or clearing away."""
    stages = []
    for start, end in pairwise(moments_of(rows)):
        if shown := [row for row in rows if row.start < (start + end) / 2 < row.end]:
            stages.append(Cue(in_reading_order(shown), start, end))
    cues = stages[:1]
    for before, stage in pairwise(stages):
        if is_incomplete(before, stage) and set(cues[-1].rows) < set(stage.rows):
            cues[-1] = replace(stage, start=cues[-1].start)
        elif is_incomplete(stage, cues[-1]):
            cues[-1] = replace(cues[-1], end=stage.end)
        else:
            cues.append(stage)
    return cues


def moments_of(rows: list[Row]) -> list[float]:
    """When rows come and go. Of times that nearly agree, that of the longest row is the surest."""
    moments: list[float] = []
    for row in sorted(rows, key=lambda row: -row.placement.length):
        tolerance = min(TOGETHER_SECONDS, row.duration / 2)
        moments += [time for time in (row.start, row.end) if all(abs(time - other) > tolerance for other in moments)]
    return sorted(moments)


def is_incomplete(stage: Cue, whole: Cue) -> bool:
    """Whether `stage` shows some rows of its neighbour, briefly or while the others are about to be typed."""
    added = set(whole.rows) - set(stage.rows)
    is_typed = stage.start < whole.start and all(row.grew for row in added)
    return set(stage.rows) < set(whole.rows) and (is_typed or stage.end - stage.start < MAX_BUILDING_SECONDS)


def in_reading_order(rows: Sequence[Row]) -> tuple[Row, ...]:
    return tuple(row for block in blocks_of(rows) for row in block.lines) if len(rows) > 1 else tuple(rows)


def with_rolls_joined(rows: Iterable[Row]) -> list[Row]:
    """A roll-up caption moves up a line at a time, and is one row all the way. So is one whose reading wavered."""
    joined: list[Row] = []
    for row in sorted(rows, key=lambda row: row.start):
        for index in range(max(len(joined) - NEIGHBOURS, 0), len(joined)):
            below = joined[index]
            if row.start == below.end and row.text and row.text == below.text and row.placement.covers(below.placement):
                joined[index] = replace(below, end=row.end, confidence=max(row.confidence, below.confidence))
                break
            follows = -TOGETHER_SECONDS < row.start - below.end < LONGEST_ROLL and is_stacked(row, below)
            if follows and row.placement.middle < below.placement.middle and reads_alike(row, below):
                surer = max(below, row, key=lambda each: each.confidence)
                joined[index] = replace(surer, start=below.start, end=row.end, placement=row.placement, rolled=True)
                break
        else:
            joined.append(row)
    return joined


def reads_alike(row: Row, other: Row) -> bool:
    """The same, or nearly so where one is in doubt."""
    if not (row.text and other.text):
        return False
    is_sure = min(row.confidence, other.confidence) >= SURE
    return row.text == other.text or (not is_sure and SequenceMatcher(None, row.text, other.text).ratio() > SURE)
