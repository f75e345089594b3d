"""Where one line is, frame by frame, and since when it has been in doubt or missing."""

import math

from streamtext.frame import Frame
from streamtext.geometry import Quad
from streamtext.tracking.alignment import shifted
from streamtext.tracking.appearance import Appearance
from streamtext.tracking.strokes import UNLIKE, ramp_length

STILL = (0.0, 0.0)
NO_TRACE = 0.35  # similarity under which nothing of the line is left
BLURRED = 0.6  # and over which a match is worth moving to
WELL_ALIGNED, IDENTICAL = 0.88, 0.98
DIMMED, FADED, VANISHED = 0.8, 0.55, 0.2  # gain
UNLIKENESS = 0.35  # absence of a line that is missing, but not without trace
NUDGE = 0.2  # line heights
GLIDE = 0.12  # seconds for which a line in motion may go without a test of its strokes
SEARCH_EVERY = 5  # frames; in between, a lost line is looked for only where it was


class Trail:
    """A line is held while its strokes are as they were. Failing that it is in doubt, and may also be missing."""

    def __init__(self, appearance: Appearance, quad: Quad, velocity: tuple[float, float]) -> None:
        self.appearance = appearance
        self.quad = quad
        """Where the line is, or is thought to be."""
        self.last_seen = quad
        self.pose = appearance.pose
        self.velocity = velocity
        self.gain = 1.0
        self.similarity = 1.0
        self.whole = True
        self.doubted_in: Frame | None = None
        """The first frame since the line was last held."""
        self.fading_at = -math.inf
        """The time of the latest frame in which the line was faint, and fainter than before."""
        self._latest_gain = 1.0  # even in a frame that is unlike the line
        self._jolted = False  # which only a new reading can explain
        self._frames_lost = 0
        self._tested_at = -math.inf
        self._origin = quad.box.centre
        self._missed: list[Frame] = []  # the first few frames with nothing like the line
        self._gains: list[float] = []  # its contrast just before those frames, and in them

    @property
    def held(self) -> bool:
        return self.doubted_in is None

    @property
    def missing_in(self) -> Frame | None:
        """The first frame without the line. One that fades is there until the fade ends."""
        return self._missed[min(ramp_length(self._gains), len(self._missed) - 1)] if self._missed else None

    @property
    def traceless(self) -> bool:
        """Whether the latest frame has nothing of the line, not even a blurred or fading remnant."""
        return self.absence == 1

    @property
    def absence(self) -> float:
        """From 0 to 1, how surely the line is not in the latest frame. A background may resemble a short word."""
        if not self._missed or ramp_length(self._gains) >= len(self._missed):
            return 0
        return 1 if self.similarity < NO_TRACE or self._latest_gain < VANISHED else UNLIKENESS

    @property
    def is_dimming(self) -> bool:
        """Whether the strokes are much fainter than they were, but still there."""
        return self.gain < DIMMED and self.missing_in is None

    @property
    def is_unchanged(self) -> bool:
        """Whether a new look would see just what the last did, as on a screen."""
        return self.appearance.strokes.plain and self.similarity > IDENTICAL

    @property
    def travelled(self) -> float:
        """In line heights, from where this appearance was taken."""
        return math.dist(self._origin, self.quad.box.centre) / self.quad.height

    @property
    def drift(self) -> float:
        """The same, sideways only, and as last seen."""
        return abs(self._origin[0] - self.last_seen.box.centre[0]) / self.quad.height

    def is_in_place(self, frame: Frame) -> bool:
        return self.held and self.appearance.compare(frame, self.pose).comparison.held

    def advance(self, frame: Frame, *, may_move: bool = False, after_cut: bool = False) -> None:
        """Unless it `may_move`, a line that stands stays put while in doubt. `after_cut`, it needs a close likeness."""
        if self._glide(frame):
            return
        self._tested_at = frame.time
        self._frames_lost = self._frames_lost + 1 if self.similarity < BLURRED else 0
        if self._frames_lost > 2 and self._frames_lost % SEARCH_EVERY:
            pose, comparison = self.appearance.compare(frame, self.pose)
        else:
            pose, comparison = self.appearance.follow(frame, self.pose, self.velocity)
        if after_cut and pose is not self.pose and comparison.similarity < WELL_ALIGNED:
            pose, comparison = self.pose, UNLIKE
        self._jolted |= comparison.held and self.appearance.is_jolt(self.pose, pose)
        comparison = comparison._replace(held=False) if self._jolted else comparison
        self.similarity, self._latest_gain, _, self.whole = comparison
        quad = self.quad if pose is self.pose else self.appearance.quad(pose)
        self.doubted_in = None if comparison.held else self.doubted_in or frame.without_colour()
        if comparison.alike:
            # A caption that is replaced by one much like it has not moved, even if it fits best a little aside.
            nudged = comparison.similarity > 0.9 and math.dist(quad.top_left, self.quad.top_left) < NUDGE * quad.height
            if comparison.held or self.velocity != STILL or nudged or may_move:
                self.velocity = STILL if self._missed else self.appearance.displacement(self.pose, pose)
                self.pose, self.quad, self.last_seen = pose, quad, quad
            if comparison.gain < min(FADED, self.gain - 0.04) and not self._missed:
                self.fading_at = frame.time
            self.gain, self._missed, self._gains = comparison.gain, [], []
            return
        if self.velocity != STILL:  # go with a blurred likeness, or else coast to a stop
            self.pose = pose if self.similarity > BLURRED else shifted(self.pose, *self.velocity)
            self.quad = self.appearance.quad(self.pose)
            self.velocity = 0.8 * self.velocity[0], 0.8 * self.velocity[1]
        if len(self._missed) < 2 or ramp_length(self._gains) == len(self._missed):
            self._missed.append(frame.without_colour())
            self._gains = [*(self._gains or [self.gain]), self.appearance.compare(frame, self.pose).comparison.gain]

    def _glide(self, frame: Frame) -> bool:
        if not self.held or self.velocity == STILL or frame.time - self._tested_at > GLIDE:
            return False
        if (pose := self.appearance.glide(frame, self.pose, self.velocity)) is None:
            return False
        self.velocity = self.appearance.displacement(self.pose, pose)
        self.pose, self.quad = pose, self.appearance.quad(pose)
        self.last_seen = self.quad
        return True
