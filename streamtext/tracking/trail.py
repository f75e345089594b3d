"""Where one line is, frame by frame, and since when it has been missing."""

import math

from streamtext.frame import Frame
from streamtext.geometry import Quad
from streamtext.tracking.appearance import Appearance, share_inside, shifted
from streamtext.tracking.strokes import ramp_length

STILL = (0.0, 0.0)
NO_TRACE = 0.35  # similarity under which nothing of the line is left


class Trail:
    def __init__(self, appearance: Appearance, quad: Quad) -> None:
        self.appearance = appearance
        self.quad = quad
        self.velocity = STILL
        self.travelled = 0.0
        """Pixels covered since this appearance was taken."""
        self.gain = 1.0
        self.similarity = 1.0
        self._pose = appearance.pose
        self._missed: list[Frame] = []  # the first few frames without the line
        self._gains: list[float] = []  # its contrast just before those frames, and in them

    @property
    def held(self) -> bool:
        return not self._missed

    @property
    def traceless(self) -> bool:
        """Whether the latest frame has nothing of the line, not even a blurred or fading remnant."""
        return self.similarity < NO_TRACE and ramp_length(self._gains) < len(self._missed)

    @property
    def lost_in(self) -> Frame:
        """The first frame without the line. One that fades is there until the fade ends."""
        return self._missed[min(ramp_length(self._gains), len(self._missed) - 1)]

    def advance(self, frame: Frame) -> None:
        match = self.appearance.follow(frame, self._pose, self.velocity)
        self.similarity = match.comparison.similarity
        quad = self.quad if match.pose is self._pose else self.appearance.quad(match.pose)
        if match.comparison.held and share_inside(quad, frame.box) > 0.25:
            step = self.appearance.displacement(self._pose, match.pose)
            self.velocity = step if self.held else STILL
            self.travelled += math.hypot(*step)
            self._pose, self.quad, self.gain = match.pose, quad, match.comparison.gain
            self._missed, self._gains = [], []
            return
        self.lose(frame)
        if self.velocity != STILL:  # coast, slowing down, or go with a blurred likeness
            self._pose = match.pose if self.similarity > 0.6 else shifted(self._pose, *self.velocity)
            self.quad = self.appearance.quad(self._pose)
            self.velocity = 0.8 * self.velocity[0], 0.8 * self.velocity[1]

    def lose(self, frame: Frame) -> None:
        self._gains = self._gains or [self.gain]
        if len(self._missed) < 2 or ramp_length(self._gains) == len(self._missed):
            self._missed.append(frame.without_colour())
            self._gains.append(self.appearance.compare(frame, self._pose).comparison.gain)
