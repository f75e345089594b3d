"""From frames to rows: when to search, and what becomes of the lines that are found."""

import math
from collections import deque
from collections.abc import Iterator

from streamtext.detection import Detector
from streamtext.frame import Frame
from streamtext.geometry import Box
from streamtext.jobs.subtitles.intake import segment_for
from streamtext.jobs.subtitles.lane import SLOWEST_WORD, Lane
from streamtext.jobs.subtitles.onsets import Onsets
from streamtext.jobs.subtitles.placement import Placement
from streamtext.jobs.subtitles.row import Row, has_letters
from streamtext.jobs.subtitles.search import Candidate, candidates_in
from streamtext.jobs.subtitles.segment import Segment
from streamtext.recognition.cascade import Cascade
from streamtext.recognition.evidence import UNSURE

TICK = 0.07  # least seconds between two looks for onsets: one every 0.08 to 0.1 s at common rates
HISTORY, MOST_PIXELS = 1.2, 100_000_000  # seconds of frames by which to date a line; about twelve 4K frames
LANE_SWEEP, EAGER_SWEEP, IDLE_SWEEP = 0.35, 0.4, 3.0  # seconds between searches that no onset asked for
SHORTEST_GAP, LONGEST_OBSCURED = 0.06, 1.05  # seconds without a line that make its return a new one
USUAL_LANES = 3


class Follower:
    """For frames of one size, in the order of time."""

    def __init__(self, first: Frame, region: Box, detector: Detector, cascade: Cascade, stride: int | None) -> None:
        self._region, self._detector, self._cascade, self._stride = region, detector, cascade, stride
        self._onsets = Onsets(first)
        self._history = deque[Frame]()
        self.lanes: list[Lane] = []
        self._usual = deque[Placement](maxlen=USUAL_LANES)
        """Where subtitles have lately been."""
        self._vacated: list[tuple[float, Placement]] = []
        self._began, self._frames = first.time, 0
        self._ticked_at = self._lanes_swept_at = -math.inf
        self._swept_at = first.time - EAGER_SWEEP

    @property
    def segments(self) -> list[Segment]:
        """Those in view."""
        return [lane.last for lane in self.lanes if lane.last.is_open]

    def process(self, frame: Frame, *, sweep: bool = False) -> None:
        for segment in self.segments:
            segment.follow(frame, self._history[0])
            if not segment.is_open and segment.switched:
                self._vacated.append((frame.time, segment.placement))
        sweep |= bool(self._stride and self._frames % self._stride == 0)
        if sweep or not 0 <= frame.time - self._ticked_at < TICK:
            self._ticked_at = frame.time
            self._search(frame, sweep)
        self._frames += 1
        self._history.appendleft(frame.without_colour())
        while len(self._history) > 3 and (
            frame.time - self._history[-1].time > HISTORY or len(self._history) * frame.luma.size > MOST_PIXELS
        ):
            self._history.pop()

    def take_rows(self, now: float, *, with_pictures: bool) -> list[Row]:
        rows: list[Row] = []
        for lane in self.lanes:
            for segment in lane.segments:
                if not segment.is_open:
                    segment.settle(self._cascade)
            rows += (Row.of(*run, with_picture=with_pictures) for run in lane.take_runs(now))
        self.lanes = [lane for lane in self.lanes if lane.segments]
        return rows

    def _search(self, frame: Frame, sweep: bool) -> None:
        segments, region = self.segments, self._region
        lanes = [across(region, placement) for placement in self._usual]
        onsets = self._onsets.update(frame, lanes, (s.placement.box for s in segments if s.holds))
        onsets = [onset for onset in onsets if onset.overlap(region)]
        wanting = [segment for segment in segments if segment.wants_look(frame.time)]
        places = [segment.placement for segment in wanting] + [place for _, place in self._vacated]
        self._vacated = [(time, place) for time, place in self._vacated if time == frame.time]
        if frame.time - self._lanes_swept_at > LANE_SWEEP:
            self._lanes_swept_at = frame.time
            places += (usual for usual in self._usual if not any(usual.is_level_with(s.placement) for s in segments))
        areas = [onset.grown(0, 1.5 * self._onsets.cell) for onset in onsets]
        areas += (across(region, place).grown(0, 0.7 * place.height) for place in places)
        # Onsets miss lines that tremble or fade in slowly. The longer none is seen, the less likely that there are any.
        patience = IDLE_SWEEP if self._usual else min(EAGER_SWEEP + (frame.time - self._began) / 10, IDLE_SWEEP)
        if sweep or frame.time - self._swept_at > patience:
            self._swept_at, areas = frame.time, [region]
        found = candidates_in(frame, areas, region, self._detector)
        for candidate in [*found, *self._overlooked(onsets, found)]:
            self._take_in(frame, candidate)
        for segment in wanting:
            if segment.is_open and segment.wants_look(frame.time):
                segment.looked_at(frame)

    def _overlooked(self, onsets: list[Box], found: list[Candidate]) -> Iterator[Candidate]:
        """A detector may miss a letter or two, but little else is switched on just where a subtitle would be."""
        taken = [candidate.placement for candidate in found] + [segment.placement for segment in self.segments]
        for usual in self._usual:
            lane = across(self._region, usual)
            inside = [onset.clipped(lane) for onset in onsets if onset.overlap(lane)]
            if usual.vertical or not inside or any(usual.is_level_with(other) for other in taken):
                continue
            if box := self._onsets.extent(Box.around(inside).grown(usual.height, 0).clipped(lane)):
                guess = usual._replace(start=box.x0 - usual.height / 8, end=box.x1 + usual.height / 8)
                if guess.is_aligned_with(usual) and guess.length < 4 * guess.height:
                    taken.append(guess)
                    yield Candidate(guess, 0.9)

    def _take_in(self, frame: Frame, candidate: Candidate) -> None:
        place = candidate.placement
        if any(place.lies_within(segment.placement) for segment in self.segments if segment.holds):
            return
        lanes = [lane for lane in self.lanes if lane.last.placement.covers(place)]
        expected = any(usual.is_level_with(place) and usual.is_aligned_with(place) for usual in self._usual)
        if segment := segment_for(candidate, [frame, *self._history], lanes, self._cascade, expected=expected):
            self._add(segment, lanes)
            if segment.switched and segment.evidence.reading.confidence > UNSURE and has_letters(segment.text):
                others = [usual for usual in self._usual if not usual.is_level_with(segment.placement)]
                self._usual = deque([*others, segment.placement], USUAL_LANES)
                self._cascade.remember(segment.text)

    def _add(self, segment: Segment, lanes: list[Lane]) -> None:
        """It carries on the lane that it follows most closely, and ends whatever else stood in its place."""
        for lane in lanes:
            old = lane.last
            old.moving |= old.is_open and old.presence.drifts
        close = [
            lane
            for lane in lanes
            if segment.start - lane.last.end < (LONGEST_OBSCURED if lane.last.obscured else SHORTEST_GAP)
        ]
        for lane in lanes:
            lane.last.end = min(lane.last.end, segment.start)
        if not close:
            self.lanes.append(Lane(segment))
            return
        lane = min(close, key=lambda lane: lane.last.placement.gap_to(segment.placement))
        segment.resembles_last = any(m.alike and m.time >= segment.start for m in lane.last.presence.matches)
        segment.grew = segment.placement.reach_beyond(lane.last.placement) > 0 and lane.last.duration < SLOWEST_WORD
        if lane.last.duration <= 0:
            segment.switched |= lane.last.switched
            segment.resembles_last = lane.last.resembles_last
        lane.add(segment)


def across(region: Box, placement: Placement) -> Box:
    """All of `region` that is level with a line."""
    box = placement.box
    return box._replace(y0=region.y0, y1=region.y1) if placement.vertical else box._replace(x0=region.x0, x1=region.x1)
