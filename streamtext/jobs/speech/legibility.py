"""Questions about a doubtful line that its confidence cannot answer, put to the built-in reader."""

import math
from string import digits
from typing import Literal

import cv2

from streamtext.geometry import Image, grey
from streamtext.jobs.speech.wording import sound
from streamtext.recognition.lattice import BLANK, OTHER_SCRIPT
from streamtext.recognition.readers import BuiltinReader

WrongWay = Literal["upside down", "mirrored"]

FLIPS: dict[WrongWay, int] = {"upside down": -1, "mirrored": 1}  # as `cv2.flip` takes them
FIGURES = frozenset(digits + ".,:")
CERTAIN = 0.9
ENOUGH = 10  # of a line's length, in heights, to tell which way up it is


def has_certain_numbers(strip: Image, text: str) -> bool:
    """Whether the figures in `text` are beyond doubt, however its letters and spaces are read."""
    if set(text).isdisjoint(digits):
        return False
    lattice = BuiltinReader().read(grey(strip))
    figures = lattice.renamed([character if character in FIGURES else BLANK for character in lattice.characters])
    return figures.log_likelihood("".join(filter(FIGURES.__contains__, text))) > math.log(CERTAIN)


def goes_on(strip: Image, text: str) -> bool:
    """Whether the strip plainly reads as `text` and more."""
    lattice = BuiltinReader().read(strip)
    known, seen = sound(text), sound(best := lattice.best())
    return bool(known) and seen.startswith(known) and seen != known and lattice.log_likelihood(best) > math.log(0.5)


def looks_like_writing(strip: Image) -> bool:
    """Even if it cannot be read. Bark, railings and waves give few different letters, in much more doubt."""
    lattice = BuiltinReader().read(strip[:, : ENOUGH * len(strip)])
    text = lattice.best()
    if OTHER_SCRIPT in text:
        return lattice.log_likelihood(text) > -1
    letters = set(filter(str.isalnum, text))
    return len(letters) >= max(3, len(text) / 4) and lattice.log_likelihood(text) > -0.9 * len(text)


def wrong_way(strip: Image) -> WrongWay | None:
    """The way in which a line reads much better than as it stands, if there is one."""
    reader, strip = BuiltinReader(), strip[:, : ENOUGH * len(strip)]
    doubts: dict[WrongWay, float] = {}
    for way, axes in FLIPS.items():
        flipped = reader.read(cv2.flip(strip, axes))
        doubt = -flipped.log_likelihood(text := flipped.best())
        if sum(map(str.isalnum, text)) >= 3 and OTHER_SCRIPT not in text and doubt <= 0.2 * len(text):
            doubts[way] = doubt
    if not doubts:
        return None
    best, as_is = min(doubts, key=doubts.__getitem__), reader.read(strip)
    is_better = OTHER_SCRIPT in as_is.best() or -as_is.log_likelihood(as_is.best()) > doubts[best] + 0.5
    return best if is_better else None
