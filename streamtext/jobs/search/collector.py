"""Turns a pipeline's results into index entries: one for each block, for as long as it only stands or grows."""

import math
import re
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import count

import cv2

from streamtext.event import Event, Result, Track
from streamtext.frame import Frame
from streamtext.geometry import SAME_PLACE, Box
from streamtext.jobs.search.entry import Entry, Row
from streamtext.matching import words_of
from streamtext.tracking.blocks import BlockTracker

GROUPING_SECONDS = 0.5  # between two looks at the blocks, while no line comes or goes
SAVING_SECONDS = 0.5  # for which changes are gathered
REFRESH_SECONDS = 10.0  # between two updates of the end of an entry that stays in view
MAX_ABSENCE_SECONDS = 2.0  # after which a text that returns to its place is a new entry
MAX_CLOCK_DRIFT_SECONDS = 1.0  # between a live source and the time of day; less is jitter
PICTURE_PIXELS = 320 * 180
JPEG_QUALITY = 60
TIME_OF_DAY = re.compile(r"\d+(?::\d\d)+")

Changes = dict[int, Entry | None]
"""The new state of entries, by key. None withdraws one that has become part of another."""


class Picture:
    """A frame that is encoded, and let go, when an entry first needs it."""

    def __init__(self, frame: Frame) -> None:
        self._frames = [frame.uncached()]
        self.size = frame.luma.shape[1], frame.luma.shape[0]

    @cached_property
    def jpeg(self) -> bytes:
        frame = self._frames.pop()
        scale = min(math.sqrt(PICTURE_PIXELS / frame.luma.size), 1)
        width, height = (max(round(side * scale), 1) for side in self.size)
        double = cv2.resize(frame.bgr, (2 * width, 2 * height))  # area averaging is fast only by a whole factor
        small = cv2.resize(double, (width, height), interpolation=cv2.INTER_AREA)
        return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()


@dataclass(eq=False)
class Line:
    """A track, and those that carry on its text in its place."""

    track: Track
    start: float
    end: float | None = None
    draft: "Draft | None" = None


@dataclass(eq=False)
class Draft:
    """An entry that may still change. It is in view while a line in view has it as its draft."""

    key: int
    rows: list[list[Line]]
    box: Box
    picture: Picture
    characters: int
    """That its lines had in the picture."""

    @property
    def lines(self) -> list[Line]:
        return [line for row in self.rows for line in row]


class Collector:
    """Give `update` every result of one source, the last with the events that end its tracks."""

    def __init__(self) -> None:
        self._blocks = BlockTracker(settling=0)
        self._lines: dict[int, Line] = {}
        self._ended: list[Line] = []
        self._changed: dict[int, Draft | None] = {}
        self._keys = count(1)
        self._epoch: float | None = None
        self._grouped_at = self._saved_at = self._refreshed_at = -math.inf

    @property
    def open_keys(self) -> set[int]:
        """Of the entries that a later update may change."""
        return {line.draft.key for line in (*self._lines.values(), *self._ended) if line.draft}

    def update(self, result: Result) -> Changes:
        frame, picture = result.frame, Picture(result.frame)
        for event in result.events:
            if event.type != "found":
                self._follow(event, picture)
        if result.events or abs(frame.time - self._grouped_at) >= GROUPING_SECONDS:
            self._grouped_at = frame.time
            self._group(result, picture)
        if abs(frame.time - self._refreshed_at) >= REFRESH_SECONDS:
            self._refreshed_at = frame.time
            for line in self._lines.values():
                self._touch(line.draft)
        if not self._changed or (self._lines and abs(frame.time - self._saved_at) < SAVING_SECONDS):
            return {}
        self._saved_at, changed, self._changed = frame.time, self._changed, {}
        if frame.captured and abs(frame.captured - frame.time - (self._epoch or 0)) > MAX_CLOCK_DRIFT_SECONDS:
            self._epoch = frame.captured - frame.time
        return {key: entry_of(draft, frame, self._epoch) if draft else None for key, draft in changed.items()}

    def _follow(self, event: Event, picture: Picture) -> None:
        if event.id not in self._lines:
            if not event.text:
                return
            self._lines[event.id] = self._predecessor(event) or Line(event, event.start)
        line = self._lines[event.id]
        if event.text:
            line.track = event
        if event.type == "ended":
            line.end = event.time
            self._ended.append(self._lines.pop(event.id))
            if not line.draft:  # it came and went between two results
                self._place([[line]], event.box, picture)
        self._touch(line.draft)

    def _predecessor(self, new: Track) -> Line | None:
        self._ended = [line for line in self._ended if new.start - (line.end or 0) <= MAX_ABSENCE_SECONDS]
        for line in reversed(self._ended):
            if line.track.quad.overlap(new.quad) > SAME_PLACE and carries_on(line.track, new):
                self._ended.remove(line)
                line.end = None
                return line
        return None

    def _group(self, result: Result, picture: Picture) -> None:
        for block in self._blocks.update(result):
            if tracks := [track for track in block.lines if track.id in self._lines]:
                rows = [[self._lines[track.id] for track in row if track.id in self._lines] for row in block.rows]
                self._place(list(filter(None, rows)), Box.around(track.box for track in tracks), picture)

    def _place(self, rows: list[list[Line]], box: Box, picture: Picture) -> None:
        """A block that has only lost lines changes nothing. One that has only grown replaces what it holds."""
        lines = [line for row in rows for line in row]
        earlier = list(dict.fromkeys(line.draft for line in lines if line.draft))
        characters = sum(len(line.track.text or "") for line in lines)
        for draft in (draft for draft in earlier if set(lines) <= set(draft.lines)):
            if len(lines) == len(draft.lines) and characters > draft.characters:  # it is being typed, or wiped in
                draft.box, draft.picture, draft.characters = box, picture, characters
                self._touch(draft)
            return
        absorbed = sorted(draft.key for draft in earlier if set(draft.lines) <= set(lines))
        draft = Draft(absorbed[0] if absorbed else next(self._keys), rows, box, picture, characters)
        for line in lines:
            line.draft = draft
        for old in earlier:
            self._changed[old.key] = None if old.key in absorbed else old
        for line in (*self._lines.values(), *self._ended) if absorbed else ():
            if line.draft and line.draft.key in absorbed:
                line.draft = draft
        self._touch(draft)

    def _touch(self, draft: Draft | None) -> None:
        if draft:
            self._changed[draft.key] = draft


def entry_of(draft: Draft, frame: Frame, epoch: float | None) -> Entry:
    rows = (
        Row(
            " ".join(word for line in row for word in (line.track.text or "").split()),
            min(line.start for line in row),
            max(frame.time if line.end is None else line.end for line in row),
        )
        for row in draft.rows
    )
    return Entry(
        rows=tuple(rows),
        confidence=sum(line.track.confidence for line in draft.lines) / len(draft.lines),
        box=tuple(round(side) for side in draft.box),
        size=draft.picture.size,
        picture=draft.picture.jpeg,
        epoch=epoch,
        in_view=any(line.end is None and line.draft is draft for line in draft.lines),
    )


def carries_on(old: Track, new: Track) -> bool:
    """Whether `new` is the same text again, the same being typed on, or the next time on a running clock."""
    before, after = words_of(old.text or ""), words_of(new.text or "")
    starts_alike = abs(old.box.x0 - new.box.x0) < old.quad.height / 2
    is_typed_on = starts_alike and after.startswith(before) and before[-1:].isalpha()
    return before == after or is_typed_on or is_tick(before, after, new.start - old.start)


def is_tick(before: str, after: str, seconds: float) -> bool:
    """Whether only a time has changed, by one step or by the `seconds` that have passed."""
    old, new = TIME_OF_DAY.search(before), TIME_OF_DAY.search(after)
    if not (old and new) or before.replace(old[0], "") != after.replace(new[0], ""):
        return False
    steps = abs(sexagesimal(new[0]) - sexagesimal(old[0]))
    return steps == 1 or abs(steps - seconds) <= 1


def sexagesimal(time: str) -> int:
    return reduce(lambda value, field: 60 * value + int(field), time.split(":"), 0)
