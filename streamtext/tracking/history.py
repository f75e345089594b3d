"""The last second of frames, so that a line found late can be followed back to its first one, and on to the latest."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from streamtext.detection.motion import camera_motion
from streamtext.frame import Frame

SECONDS = 1.0
MOST_PIXELS = 100_000_000  # about twelve 4K frames


@dataclass(eq=False)
class Step:
    """From one frame to its neighbour."""

    origin: Frame
    frame: Frame
    opposite: "Step | None" = None

    @cached_property
    def motion(self) -> NDArray[np.floating]:
        """The camera's. Most lines are found without it."""
        return np.linalg.inv(self.opposite.motion) if self.opposite else camera_motion(self.origin, self.frame)

    @property
    def reverse(self) -> "Step":
        return Step(self.frame, self.origin, self)


class History:
    def __init__(self) -> None:
        self._steps: deque[Step] = deque()

    def add(self, frame: Frame) -> Step:
        steps, light = self._steps, frame.without_colour()
        steps.append(Step(steps[-1].frame if steps else light, light))
        while steps[0].frame.time < frame.time - SECONDS or (len(steps) - 1) * frame.luma.size > MOST_PIXELS:
            steps.popleft()
        return steps[-1]

    def after(self, time: float) -> Iterator[Step]:
        return (step for step in self._steps if step.frame.time > time)

    def back_from(self, time: float) -> Iterator[Step]:
        return (step.reverse for step in reversed(self._steps) if step.origin.time < step.frame.time <= time)
