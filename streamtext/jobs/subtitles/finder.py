"""From frames to rows: follows the segments in view, and puts those that searches find into lanes."""

from collections import deque

from streamtext.detection import Detector
from streamtext.frame import Frame
from streamtext.geometry import Box
from streamtext.jobs.subtitles.fixtures import Fixtures
from streamtext.jobs.subtitles.intake import segment_for
from streamtext.jobs.subtitles.lane import Lane
from streamtext.jobs.subtitles.plan import SearchPlan
from streamtext.jobs.subtitles.rereading import UNSURE
from streamtext.jobs.subtitles.row import Row
from streamtext.jobs.subtitles.search import Candidate, candidates_in
from streamtext.jobs.subtitles.segment import SHORTEST_GAP, Segment
from streamtext.jobs.subtitles.wording import has_letters
from streamtext.recognition.cascade import Cascade

HISTORY, MOST_PIXELS = 1.2, 100_000_000  # seconds of frames by which to date a line; about twelve 4K frames
STANDING = 6.0  # seconds after which a line that is unlikely to be a subtitle is not followed in every frame
LONGEST_OBSCURED = 1.05  # seconds for which a flash or a blur may hide a line


class RowFinder:
    """For frames of one size, in the order of time."""

    def __init__(self, first: Frame, region: Box, detector: Detector, cascade: Cascade, stride: int | None) -> None:
        self._region, self._detector, self._cascade, self._stride = region, detector, cascade, stride
        self._plan = SearchPlan(first, region)
        self._fixtures = Fixtures()
        self._history = deque[Frame]()
        self._frames = 0
        self.lanes: list[Lane] = []

    @property
    def segments(self) -> list[Segment]:
        """Those in view."""
        return [lane.last for lane in self.lanes if lane.last.is_open]

    def process(self, frame: Frame, *, sweep: bool = False) -> None:
        """With `sweep`, all of it is searched."""
        sweep |= bool(self._stride and self._frames % self._stride == 0)
        in_view = self.segments
        is_due = sweep or self._plan.is_due(frame, in_view)
        for segment in in_view:
            is_standing = frame.time - segment.start > STANDING or segment.is_fixture or not has_letters(segment.text)
            if is_standing and not (is_due or segment.is_promising):
                continue
            segment.follow(frame, self._history[0], may_wait=not is_due)
            if not segment.is_open and segment.is_promising and has_letters(segment.text):
                self._plan.vacate(segment, frame.time)
        if is_due:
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
        in_view = self.segments
        wanting = [segment for segment in in_view if segment.wants_look(frame.time)]
        areas = self._plan.areas(frame, in_view, [segment.placement for segment in wanting], sweep=sweep)
        for candidate in candidates_in(frame, areas, self._region, self._detector):
            self._take_in(frame, self._plan.widened(candidate, frame))
        for candidate in self._plan.guesses(frame, self.segments):
            self._take_in(frame, candidate)
        for segment in wanting:
            if segment.is_open and segment.wants_look(frame.time):
                segment.looked_at(frame)

    def _take_in(self, frame: Frame, candidate: Candidate) -> None:
        place = candidate.placement
        if any(place.lies_within(segment.placement) for segment in self.segments if segment.holds):
            return
        lanes = [lane for lane in self.lanes if lane.last.placement.covers(place)]
        frames, expected = [frame, *self._history], self._plan.expects(place)
        segment = segment_for(candidate, frames, lanes, self._cascade, expected=expected)
        if segment == "moving":
            self._plan.saw_moving(place, frame.time)
        elif segment == "once":
            if expected:
                self._plan.saw_once(place)
        elif segment:
            self._add(segment, lanes)
            segment.is_fixture = self._fixtures.include(segment)
            if (
                segment.is_promising
                and segment.switched
                and segment.evidence.reading.confidence > UNSURE
                and has_letters(segment.text)
            ):
                self._plan.learn(segment)
                self._cascade.remember(segment.text)

    def _add(self, segment: Segment, lanes: list[Lane]) -> None:
        """It carries on the lane that it follows most closely, and ends whatever else stood in its place."""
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
        segment.succeed(lane.last)
        lane.add(segment)
