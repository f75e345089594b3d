"""The life of every track: it begins with an observation, is reported once confirmed, and ends when it is not seen."""

import math
from functools import partial
from itertools import count
from typing import Literal

from streamtext.detection.activity import Activity
from streamtext.event import Event, Track
from streamtext.frame import Frame
from streamtext.geometry import SAME_PLACE, Box, Point, Quad
from streamtext.recognition.text_probability import LIKELY
from streamtext.tracking.association import Relation, Verdict
from streamtext.tracking.change import CHANGED
from streamtext.tracking.follower import STILL, Follower, Moment, TrackState
from streamtext.tracking.history import History
from streamtext.tracking.observation import Observation
from streamtext.tracking.stitching import stitched
from streamtext.tracking.track import Tracklet

SUCCESSION = 0.25  # seconds between two lines in one place, for the second to replace the first


class Tracker:
    """A line that has not been held for `patience` seconds ends."""

    def __init__(self, source: str, patience: float) -> None:
        self.tracklets: dict[int, Tracklet] = {}
        self._source, self._patience = source, patience
        self._keys, self._ids = count(), count(1)
        self._events: list[Event] = []
        self._history = History()
        self._picture = Box(0, 0, 0, 0)

    def remember(self, frame: Frame) -> None:
        self._step, self._picture = self._history.add(frame), frame.box

    def advance(self, activity: Activity) -> None:
        """Follow every line into the frame last remembered."""
        now = self._step.frame.time
        for track in list(self.tracklets.values()):
            follower, was = track.follower, track.follower.state
            if was is TrackState.HELD and not activity.changed(follower.quad.box.grown(follower.quad.height, 0)):
                continue
            if not track.went_with_scene:
                follower.advance(self._step, partial(self._is_free, track))
                track.note(now, activity.cut)
            if not follower.doubted_at:
                activity.excuse(follower.quad.box.grown(2, 2))
            elif now - follower.doubted_at.time > (self._patience if track.id or track.probability >= LIKELY else 0):
                self._end(track, follower.missing_at or Moment.of(self._step.frame))
            elif was is TrackState.HELD and track.id and follower.velocity == STILL:
                activity.request(follower.quad.box)  # in motion it is mostly a blur, and better read later

    def request_looks(self, activity: Activity) -> None:
        """Have the next search visit the lines that it could tell something about."""
        for track in self.tracklets.values():
            if (track.follower.state is not TrackState.HELD or track.wants_view) and not track.went_with_scene:
                activity.request(track.follower.quad.box)

    def take_in(self, verdicts: list[Verdict]) -> None:
        """They are about a frame that, on a live source, is a few frames old by now."""
        for observation, relation, continues, displaces in verdicts:
            others = [self.tracklets[key] for key in displaces if key in self.tracklets]
            track = None if continues is None else self.tracklets.get(continues)
            if track and relation is Relation.LESS and track.part_has_changed(observation):
                self._begin(observation, [track, *others])
            elif track:
                self._continue(track, observation, relation)
                for piece in others:
                    self._end(piece, piece.follower.missing_at or observation.moment)
            else:
                self._begin(observation, others)

    def report(self) -> tuple[Event, ...]:
        """The events since the last report. A reading that awaits its second pass is reported after it."""
        for track in self.tracklets.values():
            if track.id is None and track.is_confirmed and not track.evidence.wants_second_pass:
                self._announce(track)
            elif track.has_news and not track.evidence.wants_second_pass:
                self._tell(track, "changed", track.latest.moment)
        events, self._events = tuple(self._events), []
        return events

    def is_settled(self) -> bool:
        """Whether nothing more will happen until the picture changes, or a search or a second pass ends."""
        tracks = self.tracklets.values()
        return all(t.follower.state is TrackState.HELD and (t.id or t.probability < LIKELY) for t in tracks)

    def tracks(self) -> tuple[Track, ...]:
        return tuple(t.track(self._picture) for t in self.tracklets.values() if t.id and not t.follower.missing_at)

    def end_all(self, end: Moment) -> None:
        for track in list(self.tracklets.values()):
            self._end(track, track.follower.missing_at or end)
        self._history = History()

    def _is_free(self, track: Tracklet, quad: Quad) -> bool:
        others = (other.follower for other in self.tracklets.values() if other is not track)
        return not any(quad.overlap(other.quad) > SAME_PLACE for other in others if not other.missing_at)

    def _continue(self, track: Tracklet, observation: Observation, relation: Relation) -> None:
        known, view = track.reading.text, observation.evidence.reading.text
        scrolls = track.moving and (observation.is_clipped or track.whole)
        whole = stitched(known, view) if scrolls and known and view else None
        entered = track.basis.is_clipped and not (scrolls or observation.is_clipped or relation is Relation.LESS)
        outdone = relation is Relation.LESS and track.gives_way_to(observation)
        if whole not in (None, known, view) or relation is Relation.MORE or entered or outdone:
            track.basis, track.evidence = observation, observation.evidence
            track.whole = whole if whole and view and len(whole) > len(view) else None
        elif relation is Relation.SAME:
            track.evidence = track.evidence.joined(observation.evidence)
        is_part = relation is Relation.LESS and track.basis is not observation
        track.follow_anew(observation, self._caught_up(observation, track.follower.velocity), is_part=is_part)

    def _begin(self, observation: Observation, rivals: list[Tracklet]) -> None:
        start = self._first_showing(observation, rivals)
        follower, evidence = self._caught_up(observation), observation.evidence
        track = Tracklet(next(self._keys), observation, observation, follower, evidence, observation.score, start)
        self.tracklets[track.key] = track
        for rival in rivals:
            self._end(rival, end := min(start, rival.follower.missing_at or start))
            if start.time - end.time < SUCCESSION:
                track.replaces = track.replaces or rival.id or rival.replaces

    def _first_showing(self, observation: Observation, rivals: list[Tracklet]) -> Moment:
        """Back through the frames that show the line, until one of the `rivals` that it replaced fits better."""
        follower, start = Follower(observation.appearance), observation.moment
        for step in self._history.back_from(start.time):
            follower.advance(step)
            bar = min((rival.change_at(step.frame.time) for rival in rivals), default=math.inf)
            if follower.comparison.change >= max(bar, CHANGED) or any(
                step.frame.time <= rival.start.time for rival in rivals
            ):
                break
            start = Moment.of(step.frame)
        return start

    def _caught_up(self, observation: Observation, velocity: Point = STILL) -> Follower:
        follower = Follower(observation.appearance, velocity)
        for step in self._history.after(observation.moment.time):
            follower.advance(step)
        return follower

    def _announce(self, track: Tracklet) -> None:
        track.id = next(self._ids)
        self._tell(track, "appeared", track.start)

    def _end(self, track: Tracklet, end: Moment) -> None:
        if track.id is None and end > track.start and track.is_confirmed:
            self._announce(track)
        if track.id is not None:
            self._tell(track, "ended", max(end, track.start))
        del self.tracklets[track.key]

    def _tell(self, track: Tracklet, kind: Literal["appeared", "changed", "ended"], when: Moment) -> None:
        self._events.append(track.tell(kind, when, self._source, self._picture))
