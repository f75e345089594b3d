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
DIRECTIONS = {"L": 1, "R": -1, "AL": -1}  # of Unicode's strong bidirectional classes


class Written(Protocol):
    @property
    def quad(self) -> Quad: ...

    @property
    def text(self) -> str | None: ...


@dataclass(frozen=True)
class Region:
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

    def __getitem__(self, part: NDArray[np.intp] | NDArray[np.bool_]) -> "Region":
        return Region(self.indices[part], self.centres[part], self.along[part], self.heights[part], self.letters[part])

    def direction(self) -> complex:
        """The unit vector of the median line, by length: short lines say little about their slope."""
        mean = self.along.sum() or self.along[0]
        order = np.argsort(np.angle(self.along / mean))
        lengths = np.cumsum(abs(self.along[order]))
        median = self.along[order[np.searchsorted(lengths, lengths[-1] / 2)]]
        return complex(median / abs(median))

    def levelled(self, *, from_right: bool) -> NDArray[np.float64]:
        """A box `(x0, y0, x1, y1)` for each line, with the page's tilt taken out, and x running as it is read."""
        centres, along = (points / self.direction() for points in (self.centres - self.centres.mean(), self.along))
        x, y, lengths = centres.real, centres.imag, abs(along)
        # Seen from the side, the lines of a page fan out: their slope changes evenly down it.
        weights = lengths**2
        fan = (weights * y) @ np.angle(along) / (weights @ (y**2 + self.heights**2))
        x, y = -x if from_right else x, y * np.exp(-np.clip(fan * x, -1, 1))
        return np.column_stack([x - lengths / 2, y - self.heights / 2, x + lengths / 2, y + self.heights / 2])


def regions_of(lines: Sequence[Written]) -> Iterator[Region]:
    """The lines that run the commonest way, then those that run across them, such as a note in the margin."""
    corners = np.array([line.quad for line in lines], float).reshape(-1, 4, 2) @ (1, 1j)
    along, down = corners[:, 1] - corners[:, 0], corners[:, 3] - corners[:, 0]
    along[along == 0] = 1
    mirrored = (down / along).imag < 0
    centres, along = (np.where(mirrored, -points.conj(), points) for points in (corners.mean(1), along))
    letters = np.array([letter_balance(line.text or "") for line in lines])
    everything = Region(np.arange(len(lines)), centres, along, np.maximum(abs(down), 1), letters)
    for rest in everything[~mirrored], everything[mirrored]:
        while len(rest):
            alike = (rest.along / rest.direction()).real > SAME_WAY * abs(rest.along)
            yield rest[alike]
            rest = rest[~alike]


def letter_balance(text: str) -> int:
    classes = Counter(map(unicodedata.bidirectional, text))
    return sum(way * classes[name] for name, way in DIRECTIONS.items())
