"""Two questions about a doubtful line that its confidence cannot answer, put to the built-in reader."""

import math

import cv2

from streamtext.frame import Frame
from streamtext.geometry import Image, Quad, straightened
from streamtext.recognition.cascade import MARGINS
from streamtext.recognition.lattice import BLANK, OTHER_SCRIPT
from streamtext.recognition.readers import BuiltinReader

FIGURES = frozenset("0123456789.,:")
CERTAIN = 0.9


def has_certain_numbers(frame: Frame, quad: Quad, text: str) -> bool:
    """Whether the figures in `text` are beyond doubt, however its letters and spaces are read."""
    if FIGURES.isdisjoint(filter(str.isdigit, text)):
        return False
    lattice = BuiltinReader().read(straightened(frame.luma, quad.padded(*MARGINS)))
    figures = lattice.renamed([character if character in FIGURES else BLANK for character in lattice.characters])
    return figures.log_likelihood("".join(filter(FIGURES.__contains__, text))) > math.log(CERTAIN)


def is_upside_down(strip: Image) -> bool:
    """Whether a line reads much better when turned round."""
    reader = BuiltinReader()
    as_is, turned = (reader.read(way) for way in (strip, cv2.rotate(strip, cv2.ROTATE_180)))
    if sum(map(str.isalnum, text := turned.best())) < 3 or OTHER_SCRIPT in text:
        return False
    doubt = -turned.log_likelihood(text)
    rival = math.inf if OTHER_SCRIPT in as_is.best() else -as_is.log_likelihood(as_is.best())
    return doubt < 0.12 * len(text) and rival > 2 * doubt + 0.7
