"""The signs that the listener has heard, and so what is news.

A sign is known again only as a whole. Readings that sound the same are the same; where a doubtful one differs, the
tracker's change test decides, and never the likeness of the strings.
"""

from collections import deque
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import cv2
import numpy as np

from streamtext.frame import Frame
from streamtext.geometry import Box, Image, grey, resized
from streamtext.jobs.speech.sign import Sign, SpokenLine
from streamtext.jobs.speech.wording import corrected_numbers, only_numbers_differ, sound
from streamtext.recognition.view import MARGINS
from streamtext.tracking.change import Comparison
from streamtext.tracking.template import Template

GLANCE_SECONDS, MEMORY_SECONDS = 10.0, 60.0  # out of view
MAX_REMEMBERED = 200
MAX_COMPARED = 5  # of the latest signs, by their strokes
MAX_SIGN_CHARACTERS = 160  # a longer block is a board or a page, and is not read out again for one row
UNLIKE = 0.5  # similarity under which the same words are in other lettering
CROP_HEIGHT = 32  # pixels, while two are compared

News = Literal["text", "change", "correction"]


@dataclass(eq=False)
class Heard:
    sign: Sign
    """As it was said."""
    latest: Sign
    """As it was last seen, if that was no news."""
    seen_at: float


class Memory:
    def __init__(self) -> None:
        self._heard = deque[Heard](maxlen=MAX_REMEMBERED)
        self._in_view: dict[int, Heard] = {}
        self._unheard: dict[int, str] = {}
        """For each block, the text with which it was last found to be no sign that has been heard."""

    def observe(self, signs: list[Sign], now: float) -> None:
        """Give it the signs in view in every frame. One that comes back is known again by its words."""
        ids = {sign.id for sign in signs}
        self._in_view = {heard.latest.id: heard for heard in self._heard if heard.latest.id in ids}
        self._unheard = {key: text for key, text in self._unheard.items() if key in ids}
        for sign in signs:
            heard = self._in_view.get(sign.id) or self._recalled(sign, now)
            if heard:
                heard.seen_at, self._in_view[sign.id] = now, heard
                heard.latest = heard.latest if self.news(sign) else sign

    def note(self, sign: Sign, now: float) -> None:
        """It has been said. One that it has taken the place of, even out of sight, will be news if it comes back."""
        self.forget(sign)
        for old in list(self._heard):
            if old not in self._in_view.values() and only_numbers_differ(old.sign.text, sign.text):
                self._heard.remove(old)
        self._in_view[sign.id] = heard = Heard(sign, sign, now)
        self._heard.appendleft(heard)

    def forget(self, sign: Sign) -> None:
        """Has it said again."""
        for heard in [heard for heard in self._heard if heard.latest.id == sign.id]:
            self._heard.remove(heard)
        self._in_view.pop(sign.id, None)
        self._unheard[sign.id] = sign.text

    def latest(self, sign: Sign) -> Sign:
        """A sign that was said, as well as it has been read since."""
        return next((heard.latest for heard in self._heard if heard.sign is sign), sign)

    def may_be_part(self, sign: Sign, now: float, seconds: float) -> bool:
        """Whether a larger sign stood there within so many `seconds`. What hid it may have freed only some of it."""
        lately = (heard.latest for heard in self._heard if 0 < now - heard.seen_at < seconds)
        return any(len(old.text) > len(sign.text) and old.box.overlap(sign.box) for old in lately)

    def news(self, sign: Sign) -> News | None:
        """How it differs from what the listener has. A doubtful reading does not displace one that was said."""
        if not (heard := self._in_view.get(sign.id)):
            return "text"
        old = heard.sign
        if sound(old.text) == sound(sign.text):
            return None
        has_same_tracks = {line.id for line in heard.latest.read} == {line.id for line in sign.read if line.id}
        if has_same_tracks and sounds_of(old) == sounds_of(sign):  # a tilt has changed the order of its lines
            return None
        if has_same_tracks or len(heard.latest.lines) == len(sign.lines) > len(sign.read):
            return news_of_rereading(old, sign)
        if len(old.read) != len(sign.read):
            return "text"
        return None if all(map(is_same_line, old.read, sign.read)) else "change"

    def wording(self, sign: Sign) -> str:
        """What to say of its `news`."""
        news, whole = self.news(sign), sign.wording()
        if news == "correction":
            numbers = corrected_numbers(self._in_view[sign.id].sign.text, sign.text)
            return f"Correction: {numbers}." if numbers else f"Correction: {whole}"
        if news == "change" and len(whole) > MAX_SIGN_CHARACTERS:
            changed = differing(self._in_view[sign.id].sign, sign)
            rows = tuple(row for row in sign.rows if any(line in changed for line in row))
            if 2 * len(rows) < len(sign.rows):
                return f"Changed row: {Sign(rows).wording()}"
        return whole

    def _recalled(self, sign: Sign, now: float) -> Heard | None:
        if self._unheard.get(sign.id) == sign.text:
            return None
        self._unheard[sign.id] = sign.text
        away = (heard for heard in self._heard if heard not in self._in_view.values())
        for rank, heard in enumerate(away):
            old, seconds = heard.sign, now - heard.seen_at
            pairs = list(zip(old.read, sign.read, strict=True)) if len(old.read) == len(sign.read) else []
            if sound(old.text) == sound(sign.text):
                is_same = (
                    seconds < GLANCE_SECONDS or not pairs or any(compared(*pair).similarity > UNLIKE for pair in pairs)
                )
            else:
                is_same = rank < MAX_COMPARED and bool(pairs) and all(is_same_line(*pair) for pair in pairs)
            if is_same and seconds < MEMORY_SECONDS:
                heard.latest = sign
                return heard
        return None


def sounds_of(sign: Sign) -> list[str]:
    """Of its lines, whatever their order."""
    return sorted(sound(line.text or "") for line in sign.read)


def news_of_rereading(old: Sign, new: Sign) -> News | None:
    """For two readings of the same writing."""
    if has_grown(old, new):
        return "text"
    is_correction = len(new.read) == len(old.read) and all(line.sure for line in differing(old, new))
    return "correction" if is_correction else None


def differing(old: Sign, new: Sign) -> list[SpokenLine]:
    """For signs with as many lines."""
    return [
        line for was, line in zip(old.read, new.read, strict=True) if sound(was.text or "") != sound(line.text or "")
    ]


def has_grown(old: Sign, new: Sign) -> bool:
    """Whether it is what was said and more. It must be much more if the reading is in doubt."""
    said, text = sound(old.text), sound(new.text)
    return (all(line.sure for line in new.read) and said in text) or len(text) > 1.3 * len(said) + 2


def is_same_line(old: SpokenLine, new: SpokenLine) -> bool:
    return sound(old.text or "") == sound(new.text or "") or (not (old.clear and new.clear) and compared(old, new).held)


@lru_cache(64)
def compared(old: SpokenLine, new: SpokenLine) -> Comparison:
    """Their crops, laid on each other from end to end."""
    assert old.crop is not None and new.crop is not None
    width = CROP_HEIGHT * old.crop.shape[1] / len(old.crop)
    before, after = (as_frame(resized(grey(crop), width, CROP_HEIGHT)) for crop in (old.crop, new.crop))
    ends, sides = np.multiply(MARGINS, CROP_HEIGHT / (1 + 2 * MARGINS[1])).tolist()
    crop = Box(0, 0, max(width, 2 * ends + 2), CROP_HEIGHT).moved(CROP_HEIGHT, CROP_HEIGHT)
    template = Template(before, crop.grown(-ends, -sides).quad)
    return template.compare(after, template.pose).or_better(template.search(after, template.pose)).comparison


def as_frame(crop: Image) -> Frame:
    return Frame.from_array(np.asarray(cv2.copyMakeBorder(crop, *[CROP_HEIGHT] * 4, cv2.BORDER_REPLICATE)))
