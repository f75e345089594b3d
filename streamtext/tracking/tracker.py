"""Keeps the list of lines: follows them, takes in what searches find, and says what happened to each."""

import math
from collections import deque
from itertools import count
from typing import Literal

from streamtext.detection.activity import Activity
from streamtext.event import Event, Track
from streamtext.frame import Frame
from streamtext.geometry import Box, Quad
from streamtext.recognition.text_probability import LIKELY, legibility, text_probability
from streamtext.tracking.history import History
from streamtext.tracking.identity import (
    GOOD,
    differs_only_by_marks,
    is_fading,
    is_framed_anew,
    is_part_of,
    says_the_same,
    scrolled_text,
)
from streamtext.tracking.sighting import Known, Sighting, is_same_place, same_extent
from streamtext.tracking.subject import Moment, Subject
from streamtext.tracking.trail import BLURRED, STILL, Trail

PATIENCE = 1.0  # seconds for which a missing line may come back under its old id
NEWBORN = 0.15  # seconds in which a line has not yet shown that it stands still
STRAYING = 0.25  # of the picture's width: how far a moving line may get while it is missing
SUCCESSION = 0.25  # seconds between two lines in one place, for the second to replace the first


class Tracker:
    def __init__(self, source: str) -> None:
        self.subjects: list[Subject] = []
        self._source = source
        self._ids = count(1)
        self._events: list[Event] = []
        self._history = History()
        self._departed = deque[tuple[Quad, float]](maxlen=8)
        """Where the latest lines to end stood, and until when. A line much like one of them began no earlier."""
        self._picture = Box(0, 0, 0, 0)

    def remember(self, frame: Frame) -> None:
        self._history.add(frame)
        self._picture = frame.box

    def all_in_place(self, frame: Frame) -> bool:
        """Whether every line that is held is just where it was, and none is waiting to come back."""
        return all(subject.trail.is_in_place(frame) for subject in self.subjects)

    def advance(self, frame: Frame, elapsed: float, activity: Activity) -> None:
        """Follow every line into `frame`, which comes `elapsed` seconds after the last."""
        for subject in list(self.subjects):
            self._follow(subject, frame, elapsed, activity)
            if last := self._ended_in(subject, frame):
                self._end(subject, Moment.of(last))
                if subject.id:
                    activity.vacate(subject.trail.quad.box)

    def request_looks(self, activity: Activity) -> None:
        """Have the next search visit the lines that it could tell something about."""
        for subject in self.subjects:
            if self._wants_look(subject, activity):
                activity.request(subject.trail.quad.box)

    def take_in(self, frame: Frame, sightings: list[Sighting]) -> None:
        """Sightings in `frame`, which on a live source is a few frames old by now."""
        claimed: set[Subject] = set()
        for sighting in sorted(sightings, key=lambda sighting: -sighting.quad.length):
            over = [line for line in sighting.over if line.subject in self.subjects]
            if not any(line.subject in claimed for line in over):
                if subject := self._continued(frame, sighting, over, claimed):
                    subject.found_again = True
                claimed.add(subject or self._begin(frame, sighting, over))

    def report(self, now: float) -> tuple[Event, ...]:
        """The events since the last report. A reading that awaits review is reported after it."""
        for subject in list(self.subjects):
            if subject.behind and subject.behind not in self.subjects:
                subject.behind = None
            if subject.behind and subject.behind.trail.held:
                self.subjects.remove(subject)
            elif subject.evidence.wants_second_pass:
                continue
            elif subject.id is None and subject.is_credible(now):
                self._announce(subject)
            elif subject.has_news:
                self._tell(subject, "changed", subject.improved)
        events, self._events = tuple(self._events), []
        return events

    def is_settled(self, now: float) -> bool:
        """Whether nothing more will happen until the picture changes."""
        return all(
            s.trail.held and s.scene and not s.is_worth_review(now) and (s.id or s.seen_for(now) > PATIENCE)
            for s in self.subjects
        )

    def tracks(self) -> tuple[Track, ...]:
        return tuple(s.track(self._picture) for s in self.subjects if s.id is not None and not s.trail.missing_in)

    def end_all(self, end: Moment) -> None:
        for subject in list(self.subjects):
            self._end(subject, subject.gone_at(or_else=end))
        self._history.clear()
        self._departed.clear()

    def _follow(self, subject: Subject, frame: Frame, elapsed: float, activity: Activity) -> None:
        trail, was_held = subject.trail, subject.trail.held
        if not was_held or activity.changed(trail.quad.box.grown(0.6 * trail.quad.height, 0)):
            trail.advance(frame, may_move=self._may_move(subject, frame), after_cut=activity.cut or subject.cut_away)
            if trail.held and not subject.wants_view:
                activity.excuse(trail.quad.box.grown(2, 2))
        if trail.held:
            subject.scene, subject.absent_for, subject.cut_away = activity.look, 0, False
            return
        if was_held and subject.doubt_is_telling:
            activity.request(trail.quad.box)
        subject.cut_away |= activity.cut and trail.similarity < BLURRED
        if subject.scene:
            subject.absent_for += elapsed * trail.absence * activity.clarity(subject.scene)

    def _may_move(self, subject: Subject, frame: Frame) -> bool:
        return subject.in_motion or frame.time - subject.found_at < NEWBORN

    def _ended_in(self, subject: Subject, frame: Frame) -> Frame | None:
        """The first frame without the line, once `frame` has shown that it will not be back."""
        if (doubted_in := subject.trail.doubted_in) is None:
            return None
        patience = PATIENCE if subject.id is not None or subject.text_probability >= LIKELY else 0.05
        return subject.trail.missing_in or doubted_in if frame.time - doubted_in.time > patience else None

    def _wants_look(self, subject: Subject, activity: Activity) -> bool:
        trail = subject.trail
        return subject.wants_search or (subject.wants_view and trail.held and activity.changed(trail.quad.box))

    def _continued(self, frame: Frame, sighting: Sighting, over: list[Known], claimed: set[Subject]) -> Subject | None:
        """The known line that `sighting` shows again, brought up to date; None if it shows a new one."""
        strayed = [
            Known.of(subject)
            for subject in self.subjects
            if not subject.trail.held and not subject.cut_away and subject not in claimed
            if math.dist(subject.trail.quad.box.centre, sighting.quad.box.centre) < STRAYING * frame.box.width
        ]
        for line in sorted(over, key=lambda line: (line.subject.id is None, -line.quad.length)) + strayed:
            subject, in_place = line.subject, line in over
            old, new = subject.evidence, sighting.evidence
            if line.likely_clutter and text_probability(new.reading, sighting.score) >= LIKELY:
                continue
            if in_place and is_fading(subject, sighting, frame.time):
                return subject
            if line.held and same_extent(line.quad, sighting.quad) and not subject.whole:
                subject.evidence = old.joined(new)
            elif not line.held and says_the_same(subject, sighting, in_place=in_place):
                subject.evidence = old.joined(new)
                subject.restless_ground |= not subject.in_motion
                subject.moves |= not in_place
            elif in_place and (whole := scrolled_text(line, sighting)):
                subject.evidence, subject.whole = new, whole
            elif in_place and self._is_at_another_length(frame, line, sighting):
                lost_letters = len(new.reading.text or "") < len(old.reading.text or "") - 3
                if legibility(new.reading) < min(legibility(old.reading), GOOD) or lost_letters or subject.whole:
                    return subject  # the detector took in something beside the line, or saw only a part
                subject.evidence = new
            else:
                continue
            subject.seen_again(sighting.score, self._trail(frame, sighting, subject.trail.velocity), Moment.of(frame))
            subject.clipped = sighting.clipped
            for other in over:  # pieces of the line that were taken for lines of their own
                if other.subject is not subject:
                    self._absorb(other.subject, Moment.of(frame))
            return subject
        return None

    def _is_at_another_length(self, frame: Frame, line: Known, sighting: Sighting) -> bool:
        """Whether a part of the line had been overlooked, and has not just been added."""
        subject = line.subject
        if not line.held:
            return is_framed_anew(subject, sighting)
        if subject.in_motion or differs_only_by_marks(subject, sighting):
            return True
        first = self._history.first_showing(sighting.appearance, frame, [subject.trail], subject.start.time)
        return first.time <= subject.start.time + 0.1 or self._history.begins_with(first)

    def _begin(self, frame: Frame, sighting: Sighting, over: list[Known]) -> Subject:
        rivals = [line.subject for line in over if line.subject.text_probability >= LIKELY]
        vacated = (end for quad, end in self._departed if is_same_place(quad, sighting.quad))
        taken = (max(rival.start.time, rival.trail.fading_at) + 1e-6 for rival in rivals)
        not_before = max([*taken, *vacated], default=-math.inf)
        start = Moment.of(
            self._history.first_showing(sighting.appearance, frame, [r.trail for r in rivals], not_before)
        )
        subject = Subject(
            self._trail(frame, sighting), sighting.evidence, sighting.score, start, start, frame.time, sighting.clipped
        )
        for line in over:
            old = line.subject
            if old.id is not None and is_part_of(line, sighting):
                subject.behind = old
            elif subject.text_probability >= LIKELY or old.id is None:
                end = min(start, old.gone_at(or_else=start))
                self._end(old, end)
                if start.time - end.time < SUCCESSION:
                    subject.replaces = subject.replaces or old.id
        self.subjects.append(subject)
        return subject

    def _trail(self, frame: Frame, sighting: Sighting, velocity: tuple[float, float] = STILL) -> Trail:
        trail = Trail(sighting.appearance, sighting.quad, velocity)
        for later in self._history.after(frame.time):
            trail.advance(later)
        return trail

    def _absorb(self, piece: Subject, now: Moment) -> None:
        if piece.id is None:
            self.subjects.remove(piece)
        else:
            self._end(piece, piece.gone_at(or_else=now))

    def _announce(self, subject: Subject) -> None:
        subject.id = next(self._ids)
        self._tell(subject, "appeared", subject.start)

    def _end(self, subject: Subject, end: Moment) -> None:
        if subject.id is None and end.time > subject.start.time and subject.is_credible(end.time):
            self._announce(subject)
        if subject.id is not None:
            self._tell(subject, "ended", max(end, subject.start))
            self._departed.append((subject.trail.last_seen, end.time))
        self.subjects.remove(subject)

    def _tell(self, subject: Subject, kind: Literal["appeared", "changed", "ended"], when: Moment) -> None:
        self._events.append(subject.tell(kind, when, self._source, self._picture))
