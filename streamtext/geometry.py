"""Boxes and quads. Coordinates are pixels of the upright picture, from its top left corner."""

import math
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.polygons import Point as Point
from streamtext.polygons import shared_area

Image: TypeAlias = NDArray[np.uint8]
"""Grey `(height, width)` or BGR `(height, width, 3)`."""

SAMPLING = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP  # for a warp whose map leads from the result to the source
SAME_PLACE = 0.4  # the overlap from which two lines are taken to lie in one place
SAME_SIZE = 1.5  # ratio of the heights of two lines; ascenders and descenders alone make a good part of it


class Box(NamedTuple):
    """An upright rectangle in pixels, from the picture's top left. `x1` and `y1` lie just past its last pixel.

    Example:
        >>> Box(20, 68, 131, 92).height
        24
    """

    x0: float
    y0: float
    x1: float
    y1: float

    @classmethod
    def of(cls, image: Image) -> "Box":
        """The whole of `image`."""
        return cls(0, 0, image.shape[1], image.shape[0])

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        """The smallest box that holds all `boxes`."""
        x0, y0, x1, y1 = zip(*boxes, strict=True)
        return cls(min(x0), min(y0), max(x1), max(y1))

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def size(self) -> tuple[int, int]:
        """Its width and height, in whole pixels."""
        return round(self.width), round(self.height)

    @property
    def area(self) -> float:
        return max(self.width, 0) * max(self.height, 0)

    @property
    def centre(self) -> Point:
        return (self.x0 + self.x1) / 2, (self.y0 + self.y1) / 2

    @property
    def slices(self) -> tuple[slice, slice]:
        """Index of the pixels that the box touches: `image[box.slices]`."""
        x0, y0, x1, y1 = self.snapped()
        return slice(max(y0, 0), max(y1, 0)), slice(max(x0, 0), max(x1, 0))

    @property
    def quad(self) -> "Quad":
        return Quad((self.x0, self.y0), (self.x1, self.y0), (self.x1, self.y1), (self.x0, self.y1))

    def snapped(self) -> "Box":
        """The smallest box of whole pixels around this one."""
        return Box(math.floor(self.x0), math.floor(self.y0), math.ceil(self.x1), math.ceil(self.y1))

    def clipped(self, to: "Box") -> "Box":
        """The part inside `to`; its area is 0 if there is none."""
        return Box(max(self.x0, to.x0), max(self.y0, to.y0), min(self.x1, to.x1), min(self.y1, to.y1))

    def grown(self, x: float, y: float) -> "Box":
        """With `x` more pixels at the left and right, and `y` more above and below. Negative values shrink it."""
        return Box(self.x0 - x, self.y0 - y, self.x1 + x, self.y1 + y)

    def moved(self, x: float, y: float) -> "Box":
        return Box(self.x0 + x, self.y0 + y, self.x1 + x, self.y1 + y)

    def scaled(self, factor: float) -> "Box":
        return Box(self.x0 * factor, self.y0 * factor, self.x1 * factor, self.y1 * factor)

    def overlap(self, other: "Box") -> float:
        """The shared area, as a share of the smaller box."""
        shared = self.clipped(other).area
        return shared and shared / min(self.area, other.area)


class Quad(NamedTuple):
    """The four `(x, y)` corners of a line of text, named as if the line were upright."""

    top_left: Point
    top_right: Point
    bottom_right: Point
    bottom_left: Point

    @classmethod
    def of(cls, corners: NDArray[np.floating]) -> "Quad":
        """From an array of shape `(4, 2)`."""
        return cls._make(map(tuple, corners.tolist()))

    @property
    def box(self) -> Box:
        """The upright rectangle around it."""
        (ax, ay), (bx, by), (cx, cy), (dx, dy) = self
        return Box(min(ax, bx, cx, dx), min(ay, by, cy, dy), max(ax, bx, cx, dx), max(ay, by, cy, dy))

    @property
    def length(self) -> float:
        """In pixels, along the text."""
        return math.dist(self.top_left, self.top_right)

    @property
    def height(self) -> float:
        """In pixels, across the text."""
        return math.dist(self.top_left, self.bottom_left)

    @property
    def aspect(self) -> float:
        """Its length in heights."""
        return self.length / self.height

    @property
    def rise(self) -> float:
        """By how many pixels one end is higher than the other."""
        return abs(self.top_right[1] - self.top_left[1])

    def overlap(self, other: "Quad") -> float:
        """The shared area, as a share of the smaller quad."""
        shared = shared_area(self, other)
        return shared and shared / max(min(self.length * self.height, other.length * other.height), 1e-6)

    def span(self, other: "Quad") -> tuple[float, float]:
        """Where `other` starts and ends along this line, in pixels from its start."""
        (x, y), (right_x, right_y) = self.top_left, self.top_right
        along = [((px - x) * (right_x - x) + (py - y) * (right_y - y)) / max(self.length, 1e-6) for px, py in other]
        return min(along), max(along)

    def moved(self, x: float, y: float) -> "Quad":
        return Quad._make([(px + x, py + y) for px, py in self])

    def scaled(self, factor: float) -> "Quad":
        return Quad._make([(x * factor, y * factor) for x, y in self])

    def transformed(self, affine: NDArray[np.floating]) -> "Quad":
        """By a 2x3 matrix."""
        (a, b, right), (c, d, down) = affine.tolist()
        return Quad._make([(a * x + b * y + right, c * x + d * y + down) for x, y in self])

    def part(self, start: float, end: float, top: float = 0, bottom: float = 1) -> "Quad":
        """The piece between two shares of the length and of the height; shares outside 0..1 extend it."""
        (x, y), (right_x, right_y), _, (down_x, down_y) = self
        corners = (start, top), (end, top), (end, bottom), (start, bottom)
        right_x, right_y, down_x, down_y = right_x - x, right_y - y, down_x - x, down_y - y
        return Quad._make([(x + a * right_x + d * down_x, y + a * right_y + d * down_y) for a, d in corners])

    def padded(self, ends: float, sides: float) -> "Quad":
        """With margins, in line heights, at both ends and above and below."""
        along = ends * self.height / max(self.length, 1)
        return self.part(-along, 1 + along, -sides, 1 + sides)


def is_same_size(height: float, other: float, ratio: float = SAME_SIZE) -> bool:
    return max(height, other) < ratio * min(height, other)


def touching(boxes: Sequence[Box], others: Sequence[Box]) -> NDArray[np.bool_]:
    """Which pairs share any area, `(boxes, others)`."""
    rows, columns = (np.fromiter(chain(*group), float).reshape(-1, 4) for group in (boxes, others))
    return np.all((rows[:, None, :2] < columns[:, 2:]) & (rows[:, None, 2:] > columns[:, :2]), axis=2)


def overlaps(quads: Sequence[Quad], others: Sequence[Quad]) -> NDArray[np.float64]:
    """`Quad.overlap` of every pair, `(quads, others)`. Quick on a full page, where few pairs even touch."""
    shares = np.zeros((len(quads), len(others)))
    if not shares.size:
        return shares
    for row, column in np.argwhere(touching([quad.box for quad in quads], [quad.box for quad in others])).tolist():
        shares[row, column] = quads[row].overlap(others[column])
    return shares


def resized(image: Image, width: float, height: float) -> Image:
    """`image` at another size, averaged when it shrinks so that thin strokes survive."""
    size = max(round(width), 1), max(round(height), 1)
    # Halving has a fast path; averaging over any other ratio is several times slower than that plus a linear step.
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2), interpolation=cv2.INTER_LINEAR)
    if size == (image.shape[1], image.shape[0]):
        return image
    return cv2.resize(image, size, interpolation=cv2.INTER_CUBIC if size[1] > image.shape[0] else cv2.INTER_LINEAR)


def straightened(image: Image, quad: Quad) -> Image:
    """The pixels under `quad` as a level strip of the same size. Beyond the picture, its edge is repeated."""
    width, height = max(round(quad.length), 1), max(round(quad.height), 1)
    (x, y), (right_x, right_y), _, (down_x, down_y) = quad
    to_picture = [
        ((right_x - x) / width, (down_x - x) / height, x),
        ((right_y - y) / width, (down_y - y) / height, y),
    ]
    return cv2.warpAffine(image, between_centres(to_picture), (width, height), None, SAMPLING, cv2.BORDER_REPLICATE)


def between_centres(affine: Iterable[Sequence[float]], scale: float = 1) -> NDArray[np.float64]:
    """A 2x3 map times `scale`, for OpenCV, which counts from the centres of pixels and not from their corners."""
    return np.array([(a * scale, b * scale, (shift + (a + b) / 2) * scale - 0.5) for a, b, shift in affine])


def quantile(values: NDArray[np.number], share: float) -> float:
    """Of a flat array, without interpolation, and ten times faster than NumPy's on small ones. 0 if it is empty."""
    rank = int(share * (len(values) - 1))
    return float(np.partition(values, rank)[rank]) if len(values) else 0.0


def grey(image: Image) -> Image:
    return image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
