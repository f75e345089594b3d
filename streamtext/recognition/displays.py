"""A reader for the numerals of meters, clocks and scoreboards, which the readers of print often misread."""

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.geometry import Image
from streamtext.inference import WEIGHTS, shared_network
from streamtext.recognition.lattice import BLANK, OTHER_SCRIPT, Lattice
from streamtext.recognition.readers import Kind, at_height, in_colour

NUMERALS = "0123456789.:- "
NOT_A_DISPLAY = OTHER_SCRIPT  # the network's one class for print of any kind, and for no text at all
PLANES = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [-0.5, 1, -0.5]], np.float32)  # of blue, green and red
GROUND, SURROUNDINGS = (25, 17), (65, 33)  # pixels, across and down
GRAIN = 1.0  # grey levels; fainter detail is not raised to full strength


def is_numeric(charset: str | None) -> bool:
    """Whether the user has said that only numbers will be seen."""
    return charset is not None and set() < set(charset) <= {*NUMERALS, ","}


def shows_display(lattice: Lattice) -> bool:
    return NOT_A_DISPLAY not in lattice.best()


def local_contrast(strip: Image) -> NDArray[np.float32]:
    """`(height, width, 4)`: the detail in blue, green, red and green against purple, each over its strength nearby.

    A worn liquid crystal may darken green alone, under dust and glare that are far stronger but have no colour.
    No one grey keeps such digits, and no one scale suits both a glint and the shade beside it.
    """
    planes = cv2.transform(in_colour(strip).astype(np.float32), PLANES)
    detail = planes - cv2.blur(planes, GROUND)
    return detail / (cv2.blur(np.abs(detail), SURROUNDINGS) + GRAIN)


class DisplayReader:
    """Digits made of segments, lamps or dots. It reads anything else as NOT_A_DISPLAY."""

    kind: Kind = "displays"
    alphabet = frozenset(NUMERALS)

    def __init__(self) -> None:
        self._network = shared_network(WEIGHTS / "displays.onnx")

    def read(self, strip: Image) -> Lattice:
        batch = local_contrast(at_height(strip, 32, 4)).transpose(2, 0, 1)[None]
        return Lattice.of([BLANK, *NUMERALS, NOT_A_DISPLAY], self._network(batch)[0])
