"""Questions about a doubtful line that its confidence cannot answer, put to the built-in reader."""

import math
from string import digits

import cv2

from streamtext.geometry import Image, grey
from streamtext.jobs.speech.wording import sound
from streamtext.recognition.lattice import BLANK, OTHER_SCRIPT
from streamtext.recognition.readers import BuiltinReader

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


def is_upside_down(strip: Image) -> bool:
    """Whether a line reads much better when turned round."""
    reader, strip = BuiltinReader(), strip[:, : ENOUGH * len(strip)]
    turned = reader.read(cv2.rotate(strip, cv2.ROTATE_180))
    doubt = -turned.log_likelihood(text := turned.best())
    if sum(map(str.isalnum, text)) < 3 or OTHER_SCRIPT in text or doubt > 0.2 * len(text):
        return False
    as_is = reader.read(strip)
    return OTHER_SCRIPT in as_is.best() or -as_is.log_likelihood(as_is.best()) > doubt + 0.5
