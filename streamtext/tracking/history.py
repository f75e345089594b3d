"""The last few frames, so that a line found late can be dated to the frame in which it appeared."""

from collections import deque

from streamtext.frame import Frame
from streamtext.tracking.appearance import Appearance
from streamtext.tracking.strokes import ramp_length

SECONDS = 1.0
MOST_PIXELS = 100_000_000  # about twelve 4K frames


class History:
    def __init__(self) -> None:
        self._frames: deque[Frame] = deque()

    def add(self, frame: Frame) -> None:
        self._frames.append(frame.without_colour())
        while len(self._frames) > 2 and (
            frame.time - self._frames[0].time > SECONDS or len(self._frames) * frame.luma.size > MOST_PIXELS
        ):
            self._frames.popleft()

    def after(self, time: float) -> list[Frame]:
        return [frame for frame in self._frames if frame.time > time]

    def covers(self, time: float) -> bool:
        return self._frames[0].time <= time

    def first_showing(self, appearance: Appearance, seen: Frame, not_before: float) -> Frame:
        """The first frame of the unbroken run, up to `seen`, that shows `appearance`, counting a fade."""
        earlier = [frame for frame in reversed(self._frames) if not_before <= frame.time < seen.time]
        pose, velocity, gain, held = appearance.pose, (0.0, 0.0), 1.0, 0
        for frame in earlier:
            match = appearance.follow(frame, pose, velocity)
            if not match.comparison.held:
                break
            velocity = appearance.displacement(pose, match.pose)
            pose, gain, held = match.pose, match.comparison.gain, held + 1
        gains = [gain]
        for frame in earlier[held:]:
            gains.append(appearance.compare(frame, pose).comparison.gain)
            if gains[-1] >= gains[-2]:
                break
        return [seen, *earlier][held + ramp_length(gains)]
