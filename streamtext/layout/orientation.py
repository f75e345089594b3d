"""Which way lines run, and where they would stand on a level page that is read from the left.

A quad's corners are named as its reader sees them. So a column of Japanese is a line turned clockwise, whose next
line lies to its left, and needs no rule of its own; nor does text that is upside down or mirrored.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from streamtext.geometry import Quad

SAME_WAY = np.cos(np.pi / 4)
GRID = 6  # lines; fewer fall into rows by chance
SKEWS = np.array(sorted(np.linspace(-1, 1, 31), key=abs))
DIRECTIONS = {"L": 1, "R": -1, "AL": -1}  # of Unicode's strong bidirectional classes


class Written(Protocol):
    @property
    def quad(self) -> Quad: ...

    @property
    def text(self) -> str | None: ...


@dataclass(frozen=True)
class Zone:
    """Some of the lines of a picture. Points and vectors are complex numbers, x + iy."""

    indices: NDArray[np.intp]
    centres: NDArray[np.complex128]
    along: NDArray[np.complex128]
    """From each line's left end to its right."""
    heights: NDArray[np.float64]
    letters: NDArray[np.int_]
    """How many more letters of each line run from the left than from the right."""

    def __len__(self) -> int:
        return len(self.indices)

    def __getitem__(self, part: NDArray[np.intp] | NDArray[np.bool_]) -> "Zone":
        return Zone(self.indices[part], self.centres[part], self.along[part], self.heights[part], self.letters[part])

    def direction(self) -> complex:
        """The unit vector of the median line. Short lines count for little, since their slope is unsure."""
        mean = self.along.sum() or self.along[0]
        order = np.argsort(np.angle(self.along / mean))
        weights = np.cumsum(abs(self.along[order]) ** 2)
        median = self.along[order[np.searchsorted(weights, weights[-1] / 2)]]
        return complex(median / abs(median))

    def levelled(self, *, from_right: bool) -> NDArray[np.float64]:
        """A box `(x0, y0, x1, y1)` for each line, with the page's tilt taken out, and x running as it is read."""
        centres, along = (points / self.direction() for points in (self.centres - self.centres.mean(), self.along))
        x, y, lengths = centres.real, centres.imag, abs(along)
        # Seen from the side, the lines of a page fan out: their slope changes evenly down it.
        weights = lengths**2
        fan = (weights * y) @ np.angle(along) / (weights @ (y**2 + self.heights**2))
        y = y * np.exp(-np.clip(fan * x, -1, 1))
        if len(self) >= GRID:
            y = y - x * skew(x, y, height := float(np.median(self.heights)), height / lengths.max() / 2)
        x = -x if from_right else x
        return np.column_stack([x - lengths / 2, y - self.heights / 2, x + lengths / 2, y + self.heights / 2])


def skew(x: NDArray[np.float64], y: NDArray[np.float64], height: float, most: float) -> float:
    """The slope, up to `most`, at which the points fall best into rows: the sharpest projection profile.

    The cells of a table are too short to show their slope as exactly as its width needs.
    """
    slopes = most * SKEWS
    rows = np.sort(y - slopes[:, None] * x)
    return float(slopes[np.argmax(np.exp(-((4 * np.diff(rows) / height) ** 2)).sum(1))])


def zones_of(lines: Sequence[Written]) -> Iterator[Zone]:
    """The lines that run the commonest way, then those that run across them, such as a note in the margin."""
    corners = np.array([line.quad for line in lines], float).reshape(-1, 4, 2) @ (1, 1j)
    along, down = corners[:, 1] - corners[:, 0], corners[:, 3] - corners[:, 0]
    along[along == 0] = 1
    mirrored = (down / along).imag < 0
    centres, along = (np.where(mirrored, -points.conj(), points) for points in (corners.mean(1), along))
    letters = np.array([letter_balance(line.text or "") for line in lines])
    everything = Zone(np.arange(len(lines)), centres, along, np.maximum(abs(down), 1), letters)
    for rest in everything[~mirrored], everything[mirrored]:
        while len(rest):
            alike = (rest.along / rest.direction()).real > SAME_WAY * abs(rest.along)
            yield rest[alike]
            rest = rest[~alike]


def letter_balance(text: str) -> int:
    classes = Counter(map(unicodedata.bidirectional, text))
    return sum(way * classes[name] for name, way in DIRECTIONS.items())
