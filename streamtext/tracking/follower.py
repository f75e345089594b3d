"""Where one line is, frame by frame, and in what state its strokes are."""

import math
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from streamtext.frame import Frame
from streamtext.geometry import SAME_PLACE, Point, Quad
from streamtext.tracking.alignment import Pose, shifted
from streamtext.tracking.appearance import Appearance, Match
from streamtext.tracking.change import Comparison
from streamtext.tracking.history import Step

STILL = (0.0, 0.0)
TREMOR = 0.01  # line heights in a frame that are no movement
SEARCH_EVERY = 5  # frames; in between, a lost line is looked for only where it should be


class TrackState(Enum):
    HELD = auto()
    """Its strokes are as they were, so its reading stands."""
    DOUBTED = auto()
    """It is there, but some strokes differ. Only a new reading can tell why."""
    MISSING = auto()
    """Nothing like it is where it should be."""


class Moment(NamedTuple):
    time: float
    captured: float

    @classmethod
    def of(cls, frame: Frame) -> "Moment":
        """A recording has no capture time; 0 stands for that, so that moments can be compared."""
        return cls(frame.time, frame.captured or 0)


class Follower:
    """Follows one appearance, forwards or backwards in time."""

    def __init__(self, appearance: Appearance, velocity: Point = STILL) -> None:
        self._appearance = appearance
        self._pose = self._carried = appearance.pose
        self._frames_lost = 0
        self.velocity = velocity
        self.quad = self.last_seen = appearance.quad(self._pose)
        """Where the line should be, and where it last was."""
        self.comparison = Comparison(1, 1, 0)
        self.shock = 0.0
        """The greatest rise of `change` in one frame. A replacement is sudden; light and focus are not."""
        self.was_lost = False
        self.doubted_at: Moment | None = None
        self.missing_at: Moment | None = None

    @property
    def state(self) -> TrackState:
        return TrackState.MISSING if self.missing_at else TrackState.DOUBTED if self.doubted_at else TrackState.HELD

    def advance(self, step: Step, is_free: Callable[[Quad], bool] = bool) -> None:
        """Far from where it should be, a line is found only if it is held there, and that place `is_free`."""
        match = self._expected(step)
        if not match.comparison.alike and not self._frames_lost % SEARCH_EVERY:
            found = self._appearance.search(step.frame, self._carried if any(self.velocity) else self._pose)
            quad = self._appearance.quad(found.pose)
            is_near = found.comparison.alike and quad.overlap(self.quad) > SAME_PLACE
            if (found.comparison.held or is_near) and is_free(quad):
                match = found
        before, self.comparison, now = self.comparison, match.comparison, Moment.of(step.frame)
        rise = min(self.comparison.change, 1) - min(before.change, 1)
        self.shock = 0 if self.comparison.held else max(self.shock, rise)
        self.doubted_at = None if self.comparison.held else self.doubted_at or now
        if not self.comparison.alike:
            self.missing_at, self._frames_lost = self.missing_at or now, self._frames_lost + 1
            self.quad, self.was_lost = self._appearance.quad(self._carried), True
            return
        if match.pose is not self._pose:
            self._move(match.pose)
        self.quad, self._carried, self.missing_at, self._frames_lost = self.last_seen, self._pose, None, 0

    def _expected(self, step: Step) -> Match:
        """The line goes on as it did, or else with the camera."""
        appearance, frame = self._appearance, step.frame
        if any(self.velocity) and not self.missing_at:
            match = appearance.align(frame, shifted(self._pose, *self.velocity))
            if match.is_plain or match.comparison.held:
                return match
        elif (match := appearance.compare(frame, self._pose)).is_plain and match.comparison.held:
            return match
        self._carried = carried(self._carried, step)
        return match.or_better(appearance.align(frame, self._carried))

    def _move(self, pose: Pose) -> None:
        quad = self._appearance.quad(pose)
        (x, y), (last_x, last_y), frames = quad.box.centre, self.last_seen.box.centre, self._frames_lost + 1
        velocity = (x - last_x) / frames, (y - last_y) / frames
        self.velocity = velocity if math.hypot(*velocity) > TREMOR * quad.height else STILL
        self._pose, self.last_seen = pose, quad


def carried(pose: Pose, step: Step) -> Pose:
    return step.motion[:2] @ np.vstack([pose, (0, 0, 1)])
