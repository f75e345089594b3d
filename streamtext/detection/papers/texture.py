"""Local binary patterns: the texture of a strip of text, as one histogram for each window (thesis 3.2.1, 3.2.2).

A pixel's neighbours are numbered as in the thesis:   1 2 3
                                                      4 c 5
                                                      6 7 8
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.geometry import Image

WINDOW, STEP = 20, 4

Offset: TypeAlias = tuple[int, int]
CENTRE = (0, 0)
RING = I1, I2, I3, I4, I5, I6, I7, I8 = (-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)
REACH = 2
DIRECTIONS = (
    ((I2, I1), (I2, I3), (I7, I6), (I7, I8)),
    ((I4, I1), (I4, I6), (I5, I3), (I5, I8)),
    ((I2, I5), (I4, I7), (I1, I8)),
    ((I2, I4), (I5, I7), (I3, I6)),
)


class Pattern(NamedTuple):
    """A code below `bins` for every pixel."""

    codes: Image
    bins: int

    @classmethod
    def of(cls, bits: Sequence[NDArray[np.bool_]]) -> "Pattern":
        """The sum of bit n times 2^n."""
        codes = bits[-1].astype(np.uint8)
        for bit in reversed(bits[:-1]):
            codes += codes
            codes += bit.view(np.uint8)
        return cls(codes, 1 << len(bits))


Descriptor: TypeAlias = Callable[[Image], list[Pattern]]


class Neighbourhood:
    """Shifted views of a grey picture whose edge is repeated."""

    def __init__(self, strip: Image) -> None:
        self.height, self.width = strip.shape
        self.padded = cv2.copyMakeBorder(strip, REACH, REACH, REACH, REACH, cv2.BORDER_REPLICATE)

    def at(self, offset: Offset) -> Image:
        x, y = REACH + offset[0], REACH + offset[1]
        return self.padded[y : y + self.height, x : x + self.width]

    def difference(self, one: Offset, other: Offset = CENTRE) -> Image:
        return cv2.absdiff(self.at(one), self.at(other))


def lbp(strip: Image) -> list[Pattern]:
    """(3.2.1): which neighbours are at least as bright as the centre. 256 bins."""
    around = Neighbourhood(strip)
    return [Pattern.of([around.at(neighbour) >= strip for neighbour in RING])]


def elbp(strip: Image) -> list[Pattern]:
    """(3.2.4): which neighbours differ from the centre by e = 20 or more. 256 bins."""
    around = Neighbourhood(strip)
    return [Pattern.of([around.difference(neighbour) >= 20 for neighbour in RING])]


def t_lbp(strip: Image) -> list[Pattern]:
    """(3.2.5): edges to four neighbours in the row, the nearer two at e = 10, and to the six off it. 16 + 64 bins."""
    around = Neighbourhood(strip)
    in_row = ((I4, 10), (I5, 10), ((-2, 0), 20), ((2, 0), 20))
    return [
        Pattern.of([around.difference(neighbour) >= edge for neighbour, edge in in_row]),
        Pattern.of([around.difference(neighbour) >= 20 for neighbour in (I1, I2, I3, I6, I7, I8)]),
    ]


def it_lbp(strip: Image) -> list[Pattern]:
    """(3.2.6) to (3.2.9): edges between pairs of neighbours in four directions, at four strengths. 4 x 48 bins."""
    around = Neighbourhood(strip)
    differences = [[around.difference(*pair) for pair in pairs] for pairs in DIRECTIONS]
    return [Pattern.of([d >= edge for d in direction]) for edge in (10, 30, 50, 70) for direction in differences]


def window_features(strip: Image, descriptor: Descriptor = it_lbp) -> NDArray[np.float32]:
    """Normalised histograms (3.2.3) of a window `WINDOW` wide that slides by `STEP` along a grey `strip`.

    Shape `(windows, bins of all patterns)`. Each column is counted once, in a cell that five windows share.
    """
    cells, span = strip.shape[1] // STEP, WINDOW // STEP
    cell_of_column = np.arange(cells * STEP) // STEP
    counts = np.hstack(
        [
            np.bincount((codes[:, : cells * STEP] + cell_of_column * bins).ravel(), minlength=cells * bins).reshape(
                cells, bins
            )
            for codes, bins in descriptor(strip)
        ],
        dtype=np.float32,
    )
    windows = cv2.boxFilter(counts, -1, (1, span), anchor=(0, 0), normalize=False)[: cells - span + 1]
    return windows / (WINDOW * len(strip))
