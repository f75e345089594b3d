"""In which frames a line stands in its place, from the shared alignment and change test."""

import math
from collections import deque
from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

import cv2
import numpy as np

from streamtext.frame import Frame
from streamtext.geometry import Box, quantile, straightened
from streamtext.jobs.subtitles.placement import Placement
from streamtext.recognition.evidence import sharpness
from streamtext.tracking.appearance import Appearance

ALIKE, FAINTEST, GONE = 0.7, 0.07, 0.45  # similarity; gain; either
IN_PLACE = 0.9  # similarity from which a line is not looked for nearby
LEEWAY = 7, 0.25  # how far a line may tremble: the greater of so many pixels and line heights
UNFADED, BARE = 0.8, 0.6  # gain, and share of the sharpness
JOLT = 1.2  # pixels
FADE_STEP = 0.04  # gain
REMEMBERED = 150  # frames


class Fit(NamedTuple):
    """How one frame fits a line."""

    time: float
    held: bool
    """The same strokes in the same place."""
    similarity: float
    gain: float
    offset: tuple[float, float]
    elsewhere: bool = False
    """Whether it was found too far from its place."""

    @property
    def alike(self) -> bool:
        return self.similarity > ALIKE and self.gain > FAINTEST

    @property
    def gone(self) -> bool:
        return min(self.similarity, self.gain) < GONE and not self.elsewhere


class Presence:
    """A line as one frame showed it, and how the frames around that one match it, in the order of time."""

    def __init__(self, frame: Frame, placement: Placement, strokes: Box | None = None) -> None:
        """A line that is mostly blank, as dots are, is known by the box of its `strokes`."""
        self.placement = placement
        self._appearance = Appearance(frame, strokes.quad if strokes else placement.quad, trust_ground=False)
        self._pose, self._offset = self._appearance.pose, (0.0, 0.0)
        self._leeway = max(LEEWAY[0], LEEWAY[1] * placement.height)
        self._jolts = 0
        self.came_on = False
        """Whether `trace_back` came to a frame without it."""
        self.sharpness = sharpness(straightened(frame.luma, placement.quad))
        self.matches = deque([Fit(frame.time, True, 1, 1, (0, 0))], REMEMBERED)

    def match(self, frame: Frame) -> Fit:
        """One jolt is a change, as when a centred line gains a mark. More are a picture that trembles."""
        pose, comparison = self._appearance.compare(frame, self._pose)
        elsewhere = False
        if comparison.similarity < IN_PLACE:
            pose, moved = self._appearance.follow(frame, self._pose, (0, 0))
        if pose is not self._pose:
            (x, y), (first_x, first_y) = (self._appearance.quad(p).box.centre for p in (pose, self._appearance.pose))
            offset = x - first_x, y - first_y
            if moved.similarity > ALIKE and math.hypot(*offset) <= self._leeway:
                self._jolts += math.dist(offset, self._offset) > JOLT
                self._pose, self._offset, comparison = pose, offset, moved
            else:
                elsewhere = moved.similarity > ALIKE
        held = comparison.held and self._jolts != 1
        fit = Fit(frame.time, held, comparison.similarity, comparison.gain, self._offset, elsewhere)
        # A faint line over bold scenery is mostly that scenery, which stays. But the fine detail goes with the line.
        is_in_doubt = ALIKE < fit.similarity < IN_PLACE and fit.gain > UNFADED
        if is_in_doubt and sharpness(straightened(frame.luma, self.placement.quad)) < BARE * self.sharpness:
            return fit._replace(held=False, similarity=0, gain=0)
        return fit

    def unchanged_in(self, frame: Frame) -> Fit | None:
        """How it fits, if that is as well as in the latest frame, and in the same place."""
        latest, comparison = self.matches[-1], self._appearance.compare(frame, self._pose).comparison
        if comparison.held and comparison.similarity >= IN_PLACE and abs(comparison.gain - latest.gain) < FADE_STEP:
            return latest._replace(similarity=comparison.similarity, gain=comparison.gain)
        return None

    def offset_in(self, frame: Frame) -> tuple[float, float]:
        return copy(self).match(frame).offset

    def trace_back(self, earlier: Sequence[Frame], rivals: Sequence["Presence"]) -> int:
        """How many of the `earlier` frames, latest first, show it with no break and fit none of the `rivals` better."""
        claimed = {match.time: match for rival in rivals for match in rival.matches if match.alike}
        is_part = any(rival.placement.reach_beyond(self.placement) > 1 for rival in rivals)
        walk, beyond = iter(earlier[: REMEMBERED // 2]), []
        for frame in walk:
            mine, theirs = self.match(frame), claimed.get(frame.time)
            outdone = theirs and (
                theirs.held and is_part if mine.held else theirs.held or theirs.similarity > mine.similarity
            )
            if outdone or not mine.alike:
                beyond, self.came_on = [] if outdone else [mine], mine.gone
                break
            self.matches.appendleft(mine)
        while beyond and is_fading([self.matches[0], *beyond]) and (frame := next(walk, None)):  # type: ignore[assignment]
            if frame.time in claimed:
                break
            beyond.append(self.match(frame))
        self.came_on |= bool(beyond) and beyond[-1].gone and not beyond[0].elsewhere
        self._pose, self._offset, self._jolts = self._appearance.pose, (0, 0), self._jolts * (self._jolts > 1)
        return len(self.matches) - 1 + fade_length([self.matches[0], *beyond])

    @property
    def trembles(self) -> bool:
        return self._jolts > len(self.matches) / 4

    @property
    def drifts(self) -> bool:
        """Whether it has gone on moving one way, which a line that trembles or slides into place has not."""
        offsets = np.array([match.offset for match in self.matches])
        third = max(len(offsets) // 3, 1)
        net = math.dist(*([quantile(axis, 0.5) for axis in part.T] for part in (offsets[:third], offsets[-third:])))
        return net > max(self._leeway, np.linalg.norm(np.diff(offsets, axis=0), axis=1).sum()) / 2


def is_fading(matches: Sequence[Fit]) -> bool:
    """Whether the last is fainter than the one before it, and still there."""
    return FAINTEST < matches[-1].gain < matches[-2].gain - FADE_STEP


def fade_length(matches: Sequence[Fit]) -> int:
    """How many of the `matches` after the first belong to a fade. One step down from full may be other text."""
    steps = 0
    while steps + 1 < len(matches) and is_fading(matches[: steps + 2]):
        steps += 1
    return steps if steps >= 2 or matches[0].gain < UNFADED else 0


def is_obscured(frame: Frame, clear: Frame, line: Box) -> bool:
    """Whether a flash or a blur has taken most of the detail that the `clear` frame had away from a `line`."""

    def detail(luma: np.ndarray) -> float:
        edges = cv2.absdiff(luma[:, 1:], luma[:, :-1])
        edges[line.scaled(0.5).grown(4, 4).slices] = 0
        return cv2.mean(edges)[0]

    return frame.luma.shape[1] > 3 and detail(frame.level(1)) < 0.5 * detail(clear.level(1)) - 0.1
