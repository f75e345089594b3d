"""The last few frames, so that a line found late can be dated to the frame in which it appeared."""

from collections import deque

from streamtext.frame import Frame
from streamtext.tracking.appearance import Appearance
from streamtext.tracking.strokes import ramp_length
from streamtext.tracking.trail import STILL, Trail

SECONDS = 1.0
MOST_PIXELS = 100_000_000  # about twelve 4K frames


class History:
    def __init__(self) -> None:
        self._frames: deque[Frame] = deque()

    def clear(self) -> None:
        self._frames.clear()

    def add(self, frame: Frame) -> None:
        self._frames.append(frame.without_colour())
        while len(self._frames) > 2 and (
            frame.time - self._frames[0].time > SECONDS or len(self._frames) * frame.luma.size > MOST_PIXELS
        ):
            self._frames.popleft()

    def after(self, time: float) -> list[Frame]:
        return [frame for frame in self._frames if frame.time > time]

    def begins_with(self, frame: Frame) -> bool:
        return frame.time <= self._frames[0].time

    def first_showing(self, appearance: Appearance, seen: Frame, rivals: list[Trail], not_before: float) -> Frame:
        """The first frame of the unbroken run, up to `seen`, that shows `appearance`, counting a fade.

        A frame whose strokes are alike but not all there counts, unless one of the `rivals` fits it better.
        """
        earlier = [frame for frame in reversed(self._frames) if not_before <= frame.time < seen.time]
        pose, velocity, gain, shown = appearance.pose, STILL, 1.0, 0
        for frame in earlier:
            found, comparison = appearance.follow(frame, pose, velocity, roughly=True)
            if appearance.is_jolt(pose, found):
                break
            others = (rival.appearance.compare(frame, rival.pose).comparison for rival in rivals)
            if not comparison.held and (
                not comparison.alike or any(other.held or other.similarity > comparison.similarity for other in others)
            ):
                break
            pose, velocity, gain, shown = found, appearance.displacement(pose, found), comparison.gain, shown + 1
        gains = [gain]
        for frame in earlier[shown:]:
            gains.append(appearance.compare(frame, pose).comparison.gain)
            if gains[-1] >= gains[-2]:
                break
        return [seen, *earlier][shown + ramp_length(gains)]
