"""The last second of frames, to follow a line that was found late back to its first frame, and on to the latest."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.detection.motion import camera_motion, scroll_between
from streamtext.frame import Frame
from streamtext.geometry import Box, Point

HISTORY_SECONDS = 1.0
MAX_PIXELS = 100_000_000  # about twelve 4K frames


class Moment(NamedTuple):
    """When a frame was shown. A recording has no capture time; 0 stands for that, so that moments can be compared."""

    time: float
    captured: float

    @classmethod
    def of(cls, frame: Frame) -> "Moment":
        return cls(frame.time, frame.captured or 0)


@dataclass(eq=False)
class Step:
    """From one frame to its neighbour, forwards or backwards in time."""

    origin: Frame
    frame: Frame
    opposite: "Step | None" = None

    @cached_property
    def motion(self) -> NDArray[np.floating]:
        """The camera's, as a 3x3 matrix. Most lines are found without it."""
        return np.linalg.inv(self.opposite.motion) if self.opposite else camera_motion(self.origin, self.frame)

    @cached_property
    def scroll(self) -> Point | None:
        """The shift of a page that has scrolled, if there is one."""
        if not self.opposite:
            return scroll_between(self.origin, self.frame)
        shift = self.opposite.scroll
        return shift and (-shift[0], -shift[1])

    def alters(self, box: Box) -> bool:
        """Whether any pixel in `box` differs at all. On a screen, most do not."""
        before, after = self.origin.luma[box.slices], self.frame.luma[box.slices]
        return bool(after.size) and cv2.norm(before, after, cv2.NORM_INF) > 0

    @property
    def reverse(self) -> "Step":
        return Step(self.frame, self.origin, self)


class History:
    def __init__(self) -> None:
        self._steps: deque[Step] = deque()

    def add(self, frame: Frame) -> Step:
        steps, kept = self._steps, frame.uncached()
        steps.append(Step(steps[-1].frame if steps else kept, kept))
        while steps[0].frame.time < frame.time - HISTORY_SECONDS or (len(steps) - 1) * frame.luma.size > MAX_PIXELS:
            steps.popleft()
        return steps[-1]

    def at(self, time: float) -> Frame:
        """The frame on show at that time, or the oldest one."""
        return next((step.frame for step in reversed(self._steps) if step.frame.time <= time), self._steps[0].origin)

    def after(self, time: float) -> Iterator[Step]:
        return (step for step in self._steps if step.frame.time > time)

    def back_from(self, time: float) -> Iterator[Step]:
        return (step.reverse for step in reversed(self._steps) if step.origin.time < step.frame.time <= time)
