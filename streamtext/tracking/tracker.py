"""Keeps the list of lines: follows them, takes in what searches find, and says what happened to each."""

import math
from itertools import count

from streamtext.detection.activity import Activity, alike
from streamtext.event import Event, Track
from streamtext.frame import Frame
from streamtext.geometry import Box
from streamtext.tracking.history import History
from streamtext.tracking.sighting import Known, Sighting, distance, extends, same_extent
from streamtext.tracking.stitching import stitched
from streamtext.tracking.subject import LIKELY, Subject
from streamtext.tracking.trail import Trail

PATIENCE = 1.0  # seconds for which a missing line may come back under its old id
LONGEST_TICKER = 1000  # characters; then it ends, and goes on under a new id


class Tracker:
    """`shortest_gap` is how long a line must be missing from an otherwise unchanged picture to have ended."""

    def __init__(self, source: str, shortest_gap: float = PATIENCE) -> None:
        self.subjects: list[Subject] = []
        self._source = source
        self._shortest_gap = shortest_gap
        self._ids = count(1)
        self._events: list[Event] = []
        self._history = History()
        self._picture = Box(0, 0, 0, 0)

    def advance(self, frame: Frame, elapsed: float, activity: Activity, *, idle: bool) -> None:
        """Follow every line into `frame`, which comes `elapsed` seconds after the last."""
        self._history.add(frame)
        self._picture = frame.box
        for subject in [] if idle else list(self.subjects):
            trail, was_held = subject.trail, subject.trail.held
            if activity.changed(trail.quad.box.grown(0.6 * trail.quad.height, 0)):
                trail.advance(frame)
            elif not trail.held:
                trail.lose(frame)
            if trail.held:
                subject.scene, subject.absent_for, subject.survives_cut = activity.thumbnail, 0, True
                continue
            if was_held:
                activity.request(trail.quad.box, urgent=subject.id is not None)
            subject.survives_cut &= not activity.cut
            if trail.traceless and subject.scene is not None and alike(activity.thumbnail, subject.scene):
                subject.absent_for += elapsed
            if subject.absent_for >= self._shortest_gap or frame.time - trail.lost_in.time > PATIENCE:
                self._end(subject, trail.lost_in.time, trail.lost_in.captured)

    def take_in(self, frame: Frame, sightings: list[Sighting]) -> None:
        """Sightings in `frame`, which on a live source is a few frames old by now."""
        claimed: set[Subject] = set()
        for sighting in sightings:
            over = [line for line in sighting.over if line.subject in self.subjects and line.subject not in claimed]
            subject = self._continued(frame, sighting, over, claimed) or self._begin(frame, sighting, over)
            claimed.add(subject)

    def report(self, now: float) -> tuple[Event, ...]:
        """The events since the last report. A line whose reading awaits review is reported after it."""
        for subject in self.subjects:
            if subject.behind and (subject.behind not in self.subjects):
                subject.behind = None
            if subject.id is None:
                if subject.is_credible(now) and not subject.evidence.wants_review:
                    self._announce(subject)
            elif subject.told and subject.reading.text != subject.told.text and subject.reading.text != "":
                if not subject.evidence.wants_review and not (subject.whole and subject.clipped):
                    self._tell(
                        subject,
                        "changed",
                        time=subject.improved_at,
                        captured=subject.captured and subject.captured + subject.improved_at - subject.start,
                    )
        self.subjects = [s for s in self.subjects if not (s.behind and s.behind.trail.held)]
        events, self._events = tuple(self._events), []
        return events

    def is_settled(self, now: float) -> bool:
        """Whether nothing more will happen until the picture changes."""
        return all(
            s.trail.held and not s.is_worth_review(now) and (s.id is not None or s.seen_for(now) > PATIENCE)
            for s in self.subjects
        )

    def tracks(self) -> tuple[Track, ...]:
        return tuple(s.track(self._picture) for s in self.subjects if s.id is not None and s.trail.held)

    def end_all(self, time: float, captured: float | None) -> None:
        for subject in list(self.subjects):
            lost = None if subject.trail.held else subject.trail.lost_in
            self._end(subject, *((lost.time, lost.captured) if lost else (time, captured)))
        self._history = History()

    def _continued(self, frame: Frame, sighting: Sighting, over: list[Known], claimed: set[Subject]) -> Subject | None:
        """The known line that `sighting` shows again, brought up to date; None if it shows a new one."""
        elsewhere = [
            Known.of(subject)
            for subject in self.subjects
            if not subject.trail.held and subject.in_motion and subject.survives_cut and subject not in claimed
            if distance(subject.trail.quad, sighting.quad) < 0.25 * frame.box.width
        ]
        for line in [*sorted(over, key=lambda line: -line.quad.length), *elsewhere]:
            subject, in_place = line.subject, line in over
            old, new = subject.evidence, sighting.evidence
            if line.held and same_extent(line.quad, sighting.quad) and not (subject.clipped and subject.in_motion):
                subject.evidence = old.joined(new)
            elif not line.held and self._says_the_same(subject, sighting, in_place):
                subject.evidence = old.joined(new)
                subject.restless_ground |= not subject.in_motion
            elif in_place and (whole := self._scrolled(line, sighting)):
                subject.evidence, subject.whole = new, whole
            elif line.held and self._was_always_there(frame, subject, sighting):
                if new.reading.confidence < min(old.reading.confidence, 0.5):
                    return subject  # the detector took in something beside the line
                subject.evidence, subject.whole = new, None
            else:
                continue
            subject.score += (sighting.score - subject.score) / min(subject.evidence.looks + 1, 4)
            subject.moves, subject.clipped, subject.improved_at = subject.in_motion, sighting.clipped, frame.time
            velocity, subject.trail = subject.trail.velocity, self._trail(frame, sighting)
            subject.trail.velocity = velocity
            for other in over:  # pieces of the line that were taken for lines of their own
                if other.held and other.subject is not subject and other.subject.id is None:
                    self.subjects.remove(other.subject)
            return subject
        return None

    @staticmethod
    def _says_the_same(subject: Subject, sighting: Sighting, in_place: bool) -> bool:
        """The strokes have changed. Is it only the light, the focus or the angle?"""
        old, new = subject.evidence, sighting.evidence
        if not old.reading.text or not new.reading.text:
            return (
                in_place
                and subject.in_motion
                and subject.survives_cut
                and same_extent(subject.trail.quad, sighting.quad)
            )
        if not subject.survives_cut and subject.in_motion:
            return False
        if new.admits(old) or old.admits(new):
            return True
        # A poor view of a moving line proves no change; nor does a good view, if the earlier ones were poor.
        doubtful = min(old.reading.confidence, new.reading.confidence) < 0.5
        return in_place and doubtful and subject.in_motion and same_extent(subject.trail.quad, sighting.quad)

    @staticmethod
    def _scrolled(line: Known, sighting: Sighting) -> str | None:
        """The whole text so far, if the line has moved and `sighting` shows another stretch of it."""
        subject = line.subject
        known, view = subject.reading.text, sighting.evidence.reading.text
        if not (subject.in_motion and known and view) or len(known) > LONGEST_TICKER:
            return None
        if not (subject.clipped or sighting.clipped or not same_extent(line.quad, sighting.quad)):
            return None
        return stitched(known, view)

    def _was_always_there(self, frame: Frame, subject: Subject, sighting: Sighting) -> bool:
        """A line that is still there has been found longer. Was the rest overlooked, or has it just been added?"""
        if subject.in_motion:
            return True
        first = self._history.first_showing(sighting.appearance, frame, subject.start)
        return first.time <= subject.start + 0.05 or not self._history.covers(first.time - 1e-3)

    def _begin(self, frame: Frame, sighting: Sighting, over: list[Known]) -> Subject:
        missing_since = [
            line.subject.trail.lost_in.time for line in over if not line.subject.trail.held and line.subject.id
        ]
        first = self._history.first_showing(sighting.appearance, frame, max(missing_since, default=-math.inf))
        subject = Subject(
            self._trail(frame, sighting),
            sighting.evidence,
            sighting.score,
            first.time,
            first.captured,
            sighting.clipped,
        )
        self.subjects.append(subject)
        for line in over:
            old = line.subject
            if old.trail.held and not (line.held and subject.credence >= LIKELY):
                continue
            text, old_text = subject.reading.text, old.reading.text
            if (
                old.id
                and text
                and old_text
                and text in old_text
                and extends(line.quad, [sighting.quad])
                and not line.held
                and old.trail.similarity > 0.5
            ):
                subject.behind = old
            elif subject.credence >= LIKELY:
                end = first if old.trail.held else old.trail.lost_in
                self._end(old, max(end.time, old.start), end.captured)
                if old.id is not None and first.time - end.time < 0.25:
                    subject.replaces = subject.replaces or old.id
        return subject

    def _trail(self, frame: Frame, sighting: Sighting) -> Trail:
        trail = Trail(sighting.appearance, sighting.quad)
        for later in self._history.after(frame.time):
            trail.advance(later)
        return trail

    def _announce(self, subject: Subject) -> None:
        subject.id = next(self._ids)
        self._tell(subject, "appeared", time=subject.start, captured=subject.captured, replaces=subject.replaces)

    def _end(self, subject: Subject, time: float, captured: float | None) -> None:
        if subject.id is None and subject.is_credible(time):
            self._announce(subject)
        if subject.id is not None:
            self._tell(subject, "ended", time=time, captured=captured)
        self.subjects.remove(subject)

    def _tell(self, subject: Subject, kind, **when) -> None:
        self._events.append(subject.event(kind, self._picture, source=self._source, **when))
        subject.told = subject.reading
