"""The life cycle of every track: it begins with an observation, is reported once confirmed, and ends when lost."""

from collections import deque
from collections.abc import Callable, Container
from itertools import count

from streamtext.detection.cuts import is_obscured, scene_changes
from streamtext.event import Event, Track
from streamtext.frame import Frame
from streamtext.recognition.lattice import EVEN
from streamtext.trace import trace
from streamtext.tracking.association import Relation, Verdict, associate
from streamtext.tracking.dating import is_erased, is_fading_out, last_frame, onset_of, since_last_seen
from streamtext.tracking.history import HISTORY_SECONDS, History, Moment, Step
from streamtext.tracking.observation import Observation
from streamtext.tracking.policy import Policy
from streamtext.tracking.reporter import Reporter
from streamtext.tracking.template import Template
from streamtext.tracking.track import LineTrack

MAX_LOST_SECONDS = 0.95  # so that at common frame rates, an end is reported within a second
MIN_GAP_SECONDS = 0.06  # without an overlay, for its return to be a new line
SUCCESSION_SECONDS = 0.25  # between two lines in one place, for the second to replace the first
MAX_MISSES = 3
MIN_WORD_LENGTH = 4  # characters; bolts and icons read as fewer, and alike in every frame
MAX_CHARACTERS = 1000  # of a ticker, in one track


class Tracker:
    """Call `predict` with each frame, `update` with what a search has found, and then `report`.

    `on_end` is given each reported track as it ends, with all its evidence.
    """

    def __init__(self, source: str, policy: Policy, on_end: Callable[[LineTrack], object] = id) -> None:
        self.tracks: list[LineTrack] = []
        self.history = History()
        self._policy, self._on_end = policy, on_end
        self._reporter = Reporter(source)
        self._keys = count(1)
        self._ended = deque[LineTrack](maxlen=16)

    def predict(self, frame: Frame, *, has_changed: bool = True) -> None:
        """Follows every line into `frame`."""
        self._step = step = self.history.add(frame)
        self._reporter.picture = frame.box
        found: list[LineTrack] = []
        for track in sorted(self.tracks, key=lambda track: track.lost_at is not None) if has_changed else ():
            was_lost = track.lost_at
            track.advance(step, found)
            if not track.lost_at:
                found.append(track)
            elif not was_lost:
                self._note_loss(track, step)

    def update(self, frame: Frame, observations: list[Observation], sought: list[LineTrack]) -> None:
        """Takes the result of a search for the `sought` tracks and for new lines.

        On a live source the `frame` that was searched is a few frames old by now.
        """
        for track in sought:
            track.misses += 1
        for verdict in associate(self.tracks, observations, frame, self.history, self._policy.replacement_odds):
            displaced = [track for track in verdict.displaced if track.end is None]
            if verdict.track is None:
                self._begin(verdict, displaced)
            elif verdict.is_assigned and verdict.track.end is None:
                self._continue(verdict.track, verdict, frame)
                for piece in displaced:
                    self._end(
                        piece, last_frame(piece) or verdict.observation.moment, f"merged into {verdict.track.key}"
                    )
            else:
                self._trace("piece", verdict, verdict.track)

    def report(self, unrefined: Container[LineTrack] = ()) -> tuple[Event, ...]:
        """Confirms and ends tracks, and gives the events since the last report. The `unrefined` tracks can only end."""
        now = Moment.of(self._step.frame)
        for track in list(self.tracks):
            if reason := self._reason_to_end(track):
                self._end(track, last_frame(track) or now, reason)
            elif track in unrefined:
                continue
            elif track.id is not None:
                self._reporter.update(track)
            elif self.is_confirmed(track):
                self._announce(track)
        return self._reporter.take_events()

    def finish(self, end: Moment) -> tuple[Event, ...]:
        """Ends every track, and gives the last events."""
        for track in list(self.tracks):
            self._end(track, last_frame(track) or end, "end of video")
        self.history = History()
        self._ended.clear()
        return self._reporter.take_events()

    def end_tickers(self) -> list[LineTrack]:
        """Ends and gives the lines that have been scrolling across an edge of the picture for a second."""
        tickers = [
            track for track in self.tracks if track.latest.clipped and track.drift and track.drifting_seconds > 1
        ]
        for track in tickers:
            self._end(track, Moment.of(self._step.frame), "ticker")
        return tickers

    def in_view(self, *, reported: bool) -> tuple[Track, ...]:
        """The lines that are not lost: those that have been reported, or those that are still tentative."""
        chosen = (track for track in self.tracks if not track.lost_at and (track.id is not None) == reported)
        return tuple(map(self._reporter.snapshot, chosen))

    def is_confirmed(self, track: LineTrack) -> bool:
        """Whether it is surely text, or likely text that has been seen again."""
        policy, evidence = self._policy, track.evidence
        is_short = 0 < len(track.text or "") < MIN_WORD_LENGTH
        seen_again = policy.min_probability if is_short else min(policy.min_probability, EVEN)
        return evidence.probability >= (seen_again if evidence.count > 1 else policy.sure_probability)

    def _note_loss(self, track: LineTrack, step: Step) -> None:
        if track.id is not None:
            track.obscured = track.overlay and is_obscured(step.frame, step.origin, track.quad.box)
            track.switched_off = not (track.obscured or scene_changes(step.origin, step.frame))

    def _reason_to_end(self, track: LineTrack) -> str | None:
        if not track.lost_at:
            if len(track.evidence.stitched or "") > MAX_CHARACTERS:
                return "long ticker"
            is_unread = track.misses >= (1 if track.overlay and track.shock else MAX_MISSES) and not track.is_held
            return "changed, and no longer read" if is_unread else None
        frame, origin = self._step.frame, self._step.origin
        seconds_lost = frame.time - track.lost_at.time
        if seconds_lost > MAX_LOST_SECONDS or (track.id is None and track.misses):
            return "lost"
        is_gone = track.overlay and is_erased(track.comparison) and not (track.obscured or is_fading_out(track))
        return "erased" if is_gone and seconds_lost + frame.time - origin.time >= MIN_GAP_SECONDS else None

    def _begin(self, verdict: Verdict, replaced: list[LineTrack]) -> None:
        track = LineTrack(verdict.observation, overlay=self._policy.overlays, key=next(self._keys))
        self._trace("new", verdict, track)
        if replaced:
            start = self._date(track, [old for old in replaced if old.evidence.probability > EVEN])
            for old in replaced:
                went_before = (
                    last_frame(old) if any(is_erased(each.comparison) for each in since_last_seen(old)) else None
                )
                self._end(old, min(went_before or start, start), f"replaced by {track.key}")
        self.tracks.append(track)
        self._catch_up(track)

    def _continue(self, track: LineTrack, verdict: Verdict, frame: Frame) -> None:
        observation, relation, evidence = verdict.observation, verdict.relation, track.evidence
        evidence.add(
            observation,
            shows_more=relation is Relation.MORE,
            shows_less=relation is Relation.LESS,
            scrolls=track.moving,
        )
        self._trace(relation.name.lower(), verdict, track)
        template = observation.template
        track.occluded = relation is Relation.LESS and evidence.best is not observation and not observation.clipped
        if track.occluded:  # all of the line stays under watch, or the rest of it could change unseen
            start, end = observation.quad.span(track.sighting_at(frame.time).quad)
            length = observation.quad.length
            template = Template(frame, observation.quad.part(min(start / length, 0), max(end / length, 1)))
        track.misses, track.switched_off = 0, False
        track.follow(observation, template)
        self._catch_up(track)

    def _catch_up(self, track: LineTrack) -> None:
        for step in self.history.after(track.latest.moment.time):
            track.advance(step)

    def _date(self, track: LineTrack, replaced: list[LineTrack]) -> Moment:
        onset, track.switched_on = onset_of(track, self.history, replaced)
        # Two lines cannot stand in one place at once.
        taken_until = (old.end for old in self._ended if old.end and old.stood_in_place_of(track))
        track.start = min(max([onset, *taken_until]), track.first.moment)
        return track.start

    def _announce(self, track: LineTrack) -> None:
        start = track.start or self._date(track, [])
        if start.time < self._step.frame.time - HISTORY_SECONDS:  # it could not be read until lately
            track.start = start = Moment.of(self.history.at(start.time))
        for old in self._ended:
            has_just_ended = old.end and abs(start.time - old.end.time) < SUCCESSION_SECONDS
            if has_just_ended and old.quad.overlap(track.first.quad) > 0:
                track.replaces = old.id
        self._reporter.begin(track)

    def _end(self, track: LineTrack, end: Moment, reason: str) -> None:
        if track.id is None and end > track.first.moment and self.is_confirmed(track):
            self._announce(track)
        track.end = max(end, track.start or end)
        self.tracks.remove(track)
        if track.id is None:
            probability = track.evidence.probability
            trace(
                "left out",
                end.time,
                track.text,
                track.quad.box,
                track=track.key,
                reason=reason,
                text_probability=probability,
            )
            return
        track.evidence.close(track.end.time)
        self._reporter.end(track, reason, erased=track.template.is_erased(self._step.frame, track.trail[-1].pose))
        self._ended.append(track)
        self._on_end(track)

    @staticmethod
    def _trace(decision: str, verdict: Verdict, track: LineTrack) -> None:
        seen = verdict.observation
        reasons = {"probability": verdict.probability, "confidence": seen.view.reading.confidence}
        trace(decision, seen.moment.time, seen.text, seen.quad.box, track=track.key, **reasons)
