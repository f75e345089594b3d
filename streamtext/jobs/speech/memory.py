"""The signs that the listener has heard, so that one which comes back under new ids is not said again.

A sign is known again only as a whole. Readings that sound the same are the same; where a doubtful one differs, the
tracker's change test decides, and never the likeness of the strings.
"""

from collections import deque

import cv2
import numpy as np

from streamtext.frame import Frame
from streamtext.geometry import Box, Image, Quad, grey, resized
from streamtext.jobs.speech.sign import LINGERING, Sign
from streamtext.jobs.speech.watched import WatchedLine
from streamtext.jobs.speech.wording import only_numbers_differ, sound
from streamtext.recognition.view import MARGINS
from streamtext.tracking.appearance import Appearance, Match

GLANCE, REMEMBERED = 10.0, 60.0  # seconds out of view
MOST_REMEMBERED = 200
MOST_COMPARED = 5  # of the latest signs, by their strokes
UNLIKE = 0.5  # similarity under which the same words are in other lettering
HEIGHT = 32  # pixels of a crop, while it is compared


class Memory:
    def __init__(self) -> None:
        self._heard = deque[Sign](maxlen=MOST_REMEMBERED)

    def note(self, sign: Sign) -> None:
        """It has been said. One that it has taken the place of, even out of sight, will be news if it comes back."""
        sign.mark_said()
        for old in list(self._heard):
            if set(old.read) & set(sign.read) or (not old.in_view and only_numbers_differ(old.text, sign.text)):
                self._heard.remove(old)
        self._heard.appendleft(sign)

    def expect_more(self, signs: list[Sign], now: float) -> None:
        """Where a larger sign has just stood, what hid it may be passing, and have freed only some of it."""
        for sign in (sign for sign in signs if any(line.said is None and not line.partial for line in sign.read)):
            larger = (old for old in self._heard if len(old.read) > len(sign.read) and old.away(now) < LINGERING)
            if any(old.box.overlap(sign.box) for old in larger):
                for line in sign.news:
                    line.partial = True

    def recalls(self, sign: Sign, now: float) -> bool:
        """If so, `sign` takes the old one's place, which therefore cannot also stand for a second with these words."""
        if any(line.said is not None or line.replaced for line in sign.read):
            return False
        earlier = (old for old in self._heard if old.read and not old.in_view and all(line.said for line in old.read))
        for rank, old in enumerate(earlier):
            away = old.away(now)
            pairs = list(zip(old.read, sign.read, strict=True)) if len(old.read) == len(sign.read) else []
            if sound(old.text) == sound(sign.text):
                same = (
                    away < GLANCE or not pairs or any(compared(*pair).comparison.similarity > UNLIKE for pair in pairs)
                )
            else:
                same = rank < MOST_COMPARED and bool(pairs) and all(is_same_line(*pair) for pair in pairs)
            if same and away < REMEMBERED:
                self._heard.remove(old)
                self.note(sign)
                return True
        return False


def is_same_line(old: WatchedLine, new: WatchedLine) -> bool:
    if not (old.text and new.text):
        return False
    return sound(old.text) == sound(new.text) or (not (old.clear and new.clear) and compared(old, new).comparison.held)


def compared(old: WatchedLine, new: WatchedLine) -> Match:
    """Their crops, laid on each other from end to end."""
    assert old.crop is not None and new.crop is not None
    width = HEIGHT * old.crop.shape[1] / len(old.crop)
    before, after = (as_frame(resized(grey(crop), width, HEIGHT)) for crop in (old.crop, new.crop))
    ends, sides = np.multiply(MARGINS, HEIGHT / (1 + 2 * MARGINS[1])).tolist()
    line: Quad = Box(0, 0, max(width, 2 * ends + 2), HEIGHT).moved(HEIGHT, HEIGHT).grown(-ends, -sides).quad
    appearance = Appearance(before, line)
    return appearance.follow(after, appearance.pose, (0, 0))


def as_frame(crop: Image) -> Frame:
    return Frame.from_array(np.asarray(cv2.copyMakeBorder(crop, *[HEIGHT] * 4, cv2.BORDER_REPLICATE)))
