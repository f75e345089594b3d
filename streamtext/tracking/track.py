"""One line of text, followed from frame to frame."""

import math
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from streamtext.event import TrackState
from streamtext.frame import Frame
from streamtext.geometry import SAME_PLACE, Quad, is_same_size
from streamtext.recognition.lattice import EVEN
from streamtext.tracking.alignment import Pose, shifted
from streamtext.tracking.change import Comparison
from streamtext.tracking.evidence import Evidence
from streamtext.tracking.history import Moment, Step
from streamtext.tracking.observation import Observation
from streamtext.tracking.template import IN_PLACE, Match, Snapshot, Template

STILL = (0.0, 0.0)
TREMOR = 0.01  # line heights in a frame that are no movement
MOVED = 0.25  # line heights
SAME_SIGN = 3  # line heights between two lines
DRIFT_SECONDS = 0.3  # over which the velocity is averaged
SEARCH_EVERY = 5  # frames; in between, a lost line is looked for only where it should be
MARK_CHANGE = 0.003  # the `change` of a full stop that becomes a comma
SUDDEN_RATIO = 4  # of the `change` in one frame to that in the frame before
TRAIL_LENGTH = 128


class Sighting(NamedTuple):
    """Where a line was expected in one frame, and how its template fitted there."""

    moment: Moment
    pose: Pose
    quad: Quad
    comparison: Comparison
    jump: float = 0
    """How much worse the fit is than in the frame before."""


class LineTrack:
    """The tracker's record of a line: its evidence, its template and its trail. Callers get a `Track` for each frame.

    Unless it is an `overlay`, a line that is not found where it was is looked for where the camera has taken it.
    """

    def __init__(self, first: Observation, *, overlay: bool, key: int = 0) -> None:
        self.key, self.overlay = key, overlay
        self.id: int | None = None
        """None until the line is reported."""
        self.replaces: int | None = None
        self.evidence = Evidence(first)
        self.first = first
        self.start: Moment | None = None
        """Its first frame, once that has been worked out."""
        self.end: Moment | None = None
        self.switched_on = self.switched_off = False
        """Whether it came, and went, while the rest of the picture stayed. A sign in the scene cannot."""
        self.obscured = False
        """Whether it was lost in a flash or a blur."""
        self.occluded = False
        """Whether the latest observation showed only a part of it."""
        self.trail = deque[Sighting](maxlen=TRAIL_LENGTH)
        """One for each frame in which its pixels changed."""
        self.velocity = STILL
        """Pixels a frame."""
        self.drift = 0j
        """The recent mean velocity, in line heights a second. Trembling cancels out."""
        self.drifting_seconds = 0.0
        self.travel = 0j
        """How far it has moved in all, in line heights."""
        self.moving = False
        self._moved_at = -math.inf
        self.misses = 0
        """Searches in a row that did not find it."""
        self.follow(first, first.template)

    def follow(self, observation: Observation, template: Template) -> None:
        """Goes on from the frame of `observation`, with a `template` that was cut from that frame."""
        jump = 0.0
        while self.trail and self.trail[-1].moment >= observation.moment:
            jump = self.trail.pop().jump
        self.latest, self.template = observation, template
        self.last_seen = Sighting(
            observation.moment, template.pose, template.quad(template.pose), Comparison(1, 1, 0), jump
        )
        self.trail.append(self.last_seen)
        self.centre = centre_of(self.last_seen.quad)
        """Where it was last seen."""
        self.unchanged_at = observation.moment.time
        """The last frame before the strokes changed."""
        self.lost_at: Moment | None = None
        self.shock = 0.0
        """The greatest sudden rise in `change`. A replacement is sudden; light, focus and passers-by are not."""
        self.changed_at: Moment | None = None
        """The first frame after they changed."""
        self.was_lost = False
        self._frames_lost = 0
        self._snapshot: Snapshot | None = None

    @property
    def quad(self) -> Quad:
        """Where it should be now."""
        return self.trail[-1].quad

    @property
    def comparison(self) -> Comparison:
        return self.trail[-1].comparison

    @property
    def text(self) -> str | None:
        return self.evidence.reading.text

    @property
    def is_held(self) -> bool:
        """Whether its strokes are as they were at the latest observation."""
        return self.comparison.held and not self.shock

    @property
    def is_at_rest(self) -> bool:
        """Whether another frame like the last would tell nothing new."""
        return self._snapshot is not None and not self.drift

    @property
    def state(self) -> TrackState:
        if self.lost_at:
            return "lost"
        if self.id is None:
            return "tentative"
        if self.occluded:
            return "occluded"
        return "tracked" if self.is_held else "changed"

    def stood_in_place_of(self, later: "LineTrack") -> bool:
        """Whether this was surely a line, of that size and in that place."""
        quad, other = self.last_seen.quad, later.first.quad
        is_line = self.evidence.best.legibility > EVEN
        return is_line and is_same_size(quad.height, other.height) and quad.overlap(other) > SAME_PLACE

    def sighting_at(self, time: float) -> Sighting:
        return next((each for each in reversed(self.trail) if each.moment.time <= time), self.trail[0])

    def advance(self, step: Step, found: Sequence["LineTrack"] = ()) -> None:
        """Follows the line into the next frame, in which some other tracks have been `found` already."""
        frame, before = step.frame, self.trail[-1]
        if not (self._snapshot and self._snapshot.matches(frame)):
            self._record(frame, self._find(step, found))
            if step.origin.time != self.latest.moment.time or not self.comparison.held:  # else noise seems sudden
                self._note_shock(before.comparison)
        if not self.is_held:
            self.changed_at = self.changed_at or Moment.of(frame)
        elif not self.changed_at:
            self.unchanged_at = frame.time
        if self.drift or any(self.velocity):
            self._note_motion(frame.time, abs(frame.time - step.origin.time))

    def _find(self, step: Step, others: Sequence["LineTrack"]) -> Match:
        """Tries where its velocity takes the line, then where its surroundings or page have gone, then all around."""
        template, frame, expected = self.template, step.frame, self.trail[-1].pose
        if any(self.velocity) and not self.lost_at:
            match = template.align(frame, shifted(expected, *self.velocity))
            if match.comparison.held or match.comparison.similarity > IN_PLACE:
                return match
        elif (match := template.compare(frame, self.last_seen.pose)).is_exact:
            return match
        if not self.overlay:
            expected = self._carried(expected, step, others)
        if self.lost_at and not match.comparison.alike and not step.alters(template.quad(expected).box):
            return Match(expected, self.comparison)
        match = match.or_better(template.align(frame, expected))
        was_exact = self.comparison.change < MARK_CHANGE  # as on a screen, and seldom through a camera
        if was_exact and match.comparison.similarity < IN_PLACE and not self.overlay and step.scroll:
            match = match.or_better(template.align(frame, shifted(self.trail[-1].pose, *step.scroll)))
        if match.comparison.alike:
            return match
        if not self._frames_lost % SEARCH_EVERY:
            found = template.search(frame, expected if any(self.velocity) else self.last_seen.pose)
            quad = template.quad(found.pose)
            is_near = found.comparison.alike and quad.overlap(self.quad) > SAME_PLACE
            is_own = found.comparison.held or is_near
            if is_own and not any(quad.overlap(other.quad) > SAME_PLACE for other in others):
                return found
        # The gain of a line that fades is measured where it stood, since aligning a ghost bends it.
        return template.compare(frame, expected) if self.overlay else Match(expected, match.comparison)

    def _carried(self, pose: Pose, step: Step, others: Sequence["LineTrack"]) -> Pose:
        """`pose`, moved with the nearest line if that may be on the same sign, and otherwise with the camera."""
        centre, reported = centre_of(self.quad), (other for other in others if other.id)
        nearest = min(reported, key=lambda other: abs(other.centre - centre), default=None)
        if nearest and nearest.quad.overlap(self.quad.padded(SAME_SIGN, SAME_SIGN)):
            return shifted(pose, *nearest.velocity)
        return step.motion[:2] @ np.vstack([pose, (0, 0, 1)])

    def _record(self, frame: Frame, match: Match) -> None:
        seen, is_in_place = self.last_seen, match.pose is self.last_seen.pose
        quad = seen.quad if is_in_place else self.template.quad(match.pose)
        jump = match.comparison.misfit - self.comparison.misfit
        sighting = Sighting(Moment.of(frame), match.pose, quad, match.comparison, jump)
        self.trail.append(sighting)
        self._snapshot = None
        if not match.comparison.alike:
            self.lost_at, self.was_lost = self.lost_at or sighting.moment, True
            self._frames_lost += 1
            return
        if self.lost_at:
            self.misses = 0
        before, self.centre = self.centre, centre_of(quad)
        shift = (self.centre - before) / (self._frames_lost + 1)
        self.velocity = (shift.real, shift.imag) if abs(shift) > TREMOR * quad.height else STILL
        self.last_seen, self.lost_at, self._frames_lost = sighting, None, 0
        if is_in_place and abs(match.comparison.gain - seen.comparison.gain) < TREMOR * 3:
            self._snapshot = self.template.snapshot(frame, match.pose)

    def _note_shock(self, before: Comparison) -> None:
        change, earlier = min(self.comparison.change, 1), min(before.change, 1)
        # In motion the blur varies from frame to frame, so only a whole character counts there.
        is_in_motion = any(self.velocity) and bool(self.drift or not self.overlay)
        is_large = not self.comparison.held if is_in_motion else change > MARK_CHANGE
        if is_large and change > SUDDEN_RATIO * earlier:
            self.shock = max(self.shock, change - earlier)

    def _note_motion(self, time: float, seconds: float) -> None:
        shift = complex(*self.velocity) / self.quad.height * (not self.lost_at)
        self.travel += shift
        self.moving = self.moving or abs(self.travel) > MOVED
        self.drift *= math.exp(-seconds / DRIFT_SECONDS)
        if shift:
            is_jump = self.overlay and abs(time - self._moved_at) > DRIFT_SECONDS  # as of a caption that rolls up
            self.drift += 0 if is_jump else shift / DRIFT_SECONDS
            self._moved_at = time
        if abs(self.drift) > MOVED:
            self.drifting_seconds += seconds
        elif abs(self.drift) < TREMOR:
            self.drift = 0j


def centre_of(quad: Quad) -> complex:
    return (complex(*quad.top_left) + complex(*quad.bottom_right)) / 2
