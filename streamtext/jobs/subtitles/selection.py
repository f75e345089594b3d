"""Tells subtitles from logos, watermarks, clocks and signs.

Subtitles keep to a lane: one size, one part of the screen, one alignment, with ever new words in it.
Until a lane has shown itself, a row is taken only if it stands where subtitles usually do.
"""

import re
from dataclasses import dataclass, field

from streamtext.geometry import Box
from streamtext.jobs.subtitles.showing import Showing, has_same_words

SHORTEST, LONGEST, LONGEST_IN_LANE = 0.15, 12.0, 60.0  # seconds
FIXTURE = 25.0  # seconds of the same words, in several showings, that no one says
FIXTURE_GAP = 8.0  # and the longest pause between them
ILLEGIBLE = 0.05  # confidence
OFF_CENTRE = 0.04  # of the picture's width
ESTABLISHED = 3  # different texts
ENOUGH_TEXTS = 50  # a lane remembers no more, so that memory stays flat
MOST_LANES = 64
ADDRESS = re.compile(r"(https?://|www\.|@)\S+")  # a watermark, when it stands alone
CLOCK = re.compile(r"[\d\s./-]*\d\d?[:.]\d\d(?:[:.]\d+)*\s*(?:[AP]M)?", re.IGNORECASE)


@dataclass
class Lane:
    first: Box
    centred: bool
    texts: set[str] = field(default_factory=set)

    def takes(self, box: Box, centred: bool) -> bool:
        height = max(box.height, self.first.height)
        aligned = centred == self.centred and (centred or abs(box.x0 - self.first.x0) < height / 2)
        near = abs(box.centre[1] - self.first.centre[1]) < 3 * height
        return aligned and near and height < 1.6 * min(box.height, self.first.height)

    def add(self, text: str) -> None:
        """Counts `text` only if its words are new: a watermark read in several ways is still one text."""
        if len(self.texts) < ENOUGH_TEXTS and not any(has_same_words(text, other) for other in self.texts):
            self.texts.add(text)


@dataclass
class Fixture:
    """A faint watermark is found and lost and read anew, but it is always about the same words in the same place."""

    first: Showing
    last_end: float
    shown: float

    def takes(self, row: Showing) -> bool:
        near = row.box.overlap(self.first.box) > 0.8 and row.start < self.last_end + FIXTURE_GAP
        return near and has_same_words(row.text, self.first.text)


class Selection:
    """With `anywhere`, the user has marked the area, and position says nothing."""

    def __init__(self, picture: Box, *, anywhere: bool) -> None:
        self.picture = picture
        self._anywhere = anywhere
        self._lanes: list[Lane] = []
        self._fixtures: list[Fixture] = []

    def learn(self, row: Showing) -> None:
        """Takes rows in the order of their start; the same row may come again."""
        fixture = next((fixture for fixture in self._fixtures if fixture.takes(row)), None)
        if fixture is None:
            kept = [f for f in self._fixtures if f.shown > FIXTURE or f.last_end > row.start - LONGEST]
            self._fixtures = [*kept[-MOST_LANES:], Fixture(row, row.end, row.duration)]
        elif row.end > fixture.last_end:
            fixture.shown, fixture.last_end = fixture.shown + row.end - max(row.start, fixture.last_end), row.end
        if not (row.switched and self._could_be(row, LONGEST)) or not any(map(str.isalpha, row.text)):
            return
        if not (lane := self._lane(row)):
            self._lanes.append(lane := Lane(row.box, self._is_centred(row)))
        lane.add(row.text)
        self._lanes = sorted(self._lanes, key=lambda lane: -len(lane.texts))[:MOST_LANES]

    def accepts(self, row: Showing) -> bool:
        if self._anywhere:
            return row.duration >= SHORTEST
        if not self._could_be(row, LONGEST_IN_LANE):
            return False
        if any(
            f.shown > max(FIXTURE, 1.2 * row.duration) and f.first.start <= row.start and f.takes(row)
            for f in self._fixtures
        ):
            return False
        lane, centred = self._lane(row), self._is_centred(row)
        own = len(lane.texts) if lane else 0
        rival = max((len(other.texts) for other in self._lanes if other is not lane and other.centred), default=0)
        depth = row.box.centre[1] / self.picture.height
        if own >= ESTABLISHED and (row.switched or row.duration <= LONGEST):
            return centred or (rival < ESTABLISHED and (depth > 0.6 or depth < 0.25)) or own > 2 * rival > 0
        if not centred or row.duration > LONGEST or row.confidence < ILLEGIBLE or ADDRESS.fullmatch(row.text):
            return False
        portrait = self.picture.height > self.picture.width
        usual_place = depth > 0.65 or (row.switched and (depth < 0.25 or portrait))
        if rival < ESTABLISHED:
            return usual_place
        # A film's subtitles may move to the top for a moment, but they keep their size.
        size = row.box.height / max(self._lanes, key=lambda lane: len(lane.texts)).first.height
        return usual_place and row.switched and 0.6 < size < 1.5

    def _could_be(self, row: Showing, longest: float) -> bool:
        sized = 0.012 < row.box.height / self.picture.height < 0.16
        ticking = CLOCK.fullmatch(row.text) and row.duration < 1.1
        return sized and SHORTEST <= row.duration <= longest and not ticking

    def _is_centred(self, row: Showing) -> bool:
        return abs(row.box.centre[0] - self.picture.centre[0]) < OFF_CENTRE * self.picture.width + row.box.height / 4

    def _lane(self, row: Showing) -> Lane | None:
        return next((lane for lane in self._lanes if lane.takes(row.box, self._is_centred(row))), None)
