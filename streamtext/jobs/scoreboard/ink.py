"""Cuts a field out of the picture, and tells its lit strokes from ground, glow and unlit cells."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from streamtext.geometry import SAMPLING, Box, Image, Quad, grey, quantile, resized
from streamtext.jobs.scoreboard.marks import arrows_in

HEIGHT = 48  # of a field's box in its strip
MARGIN = 6
WIDEST_STROKE = 19
LIT = 0.45  # of the strongest stroke; unlit cells stay under it
UNLIT = 0.2
PEELS = 3  # times that the surroundings are taken off, and the contrast measured anew on what is left
LIGHT_PRIOR = 0.7  # most strokes are light
FAINTEST = 14  # grey levels
SLOPES = np.linspace(-0.4, 0.4, 21)
LEVELLED = 0.85  # of its height: what a row must shrink to when sheared, to count as slanted


class Hint(NamedTuple):
    """What the strokes are, where their looks mislead: a small dark window passes for dark strokes."""

    light: bool | None = None
    coloured: bool = False
    """Then a white frame that touches them vanishes."""
    are_words: bool = False
    """Then the gaps between them are as narrow as they are, and the rows above and below tell which is the ground."""
    has_arrows: bool = False
    """Whether solid triangles may stand beside them, as they do beside an inning or a server's name."""


NO_HINT = Hint()


def strip_width(box: Box) -> int:
    return 2 * max(round(HEIGHT * box.width / box.height / 2), 2)


def cut(picture: Image, quad: Quad, width: int, extra: tuple[int, int] = (0, 0)) -> Image:
    """`quad` as a level strip, `width` by HEIGHT, plus a MARGIN all round and `extra` pixels across and down."""
    margin_x, margin_y = MARGIN + extra[0], MARGIN + extra[1]
    fine = 2 if quad.height > 1.5 * HEIGHT else 1  # or small lamps would fall between the samples
    to_picture = np.empty((2, 3))
    for axis, origin in enumerate(quad.top_left):
        along = (quad.top_right[axis] - origin) / (fine * width)
        down = (quad.bottom_left[axis] - origin) / (fine * HEIGHT)
        to_picture[axis] = along, down, origin + along * (0.5 - fine * margin_x) + down * (0.5 - fine * margin_y) - 0.5
    size = width + 2 * margin_x, HEIGHT + 2 * margin_y
    strip = cv2.warpAffine(picture, to_picture, (fine * size[0], fine * size[1]), None, SAMPLING, cv2.BORDER_REPLICATE)
    return resized(strip, *size)


class Ink:
    """The strokes in a BGR strip: whatever is narrow, and stands out from its surroundings (a top-hat).

    It works in the colour channel where they stand out most. That is red for dim red lamps, but green for bright ones,
    whose glow fills the red channel.
    """

    def __init__(self, strip: Image, hint: Hint = NO_HINT) -> None:
        self.crop, self.hint = strip, hint
        light = is_lighter_than_rim(strip) if hint.light is None and hint.are_words else hint.light
        self.light = is_light(strip) if light is None else light
        """Whether the strokes are lighter than the ground."""
        self.strip = strip if self.light else 255 - strip
        self._planes = strip - strip.min(2, keepdims=True) if hint.coloured else self.strip
        raised = cv2.subtract(self._planes, opened(self._planes, WIDEST_STROKE))
        for _ in range(PEELS):
            self._threshold(raised)
            if (around := surroundings(self.mask)) is None:
                break
            self.mask[around > 0] = 0
            around = cv2.dilate(around, None, iterations=2) > self.mask
            raised[around], self._strokes[around] = 0, 0
        if hint.has_arrows and 0 < cv2.countNonZero(arrows := arrows_in(self.mask)) < cv2.countNonZero(self.mask):
            self._erase(cv2.dilate(arrows, None, iterations=2))
        self.box = bounds(self.mask)

    def _erase(self, mask: Image) -> None:
        self.mask[mask > 0], self._strokes[mask > 0] = 0, 0
        self.strip = self._planes = np.where(mask[..., None], opened(self.strip, 2 * WIDEST_STROKE + 1), self.strip)

    def _threshold(self, raised: Image) -> None:
        inner = cv2.blur(raised, (3, 3))[MARGIN:-MARGIN, MARGIN:-MARGIN]
        self.contrasts = np.array([plane.max() for plane in cv2.split(inner)], np.float32)
        self._channel = int(self.contrasts.argmax())
        self.contrast = float(self.contrasts[self._channel])
        self._strokes = cv2.convertScaleAbs(raised[..., self._channel], alpha=255 / max(self.contrast, 1))
        self.mask = (self._strokes > LIT * 255).view(np.uint8)

    def strokes_in(self, other: Image, tolerance: float) -> Image:
        """The mask of strokes like these in another BGR crop. Their colour may differ by that share of the contrast."""
        other = other if self.light else 255 - other
        planes = other - other.min(2, keepdims=True) if self.hint.coloured else other
        plane = np.ascontiguousarray(planes[..., self._channel])
        is_stroke = cv2.subtract(plane, opened(plane, WIDEST_STROKE)) > LIT * self.contrast
        colour, spread = np.array(cv2.mean(self.strip, self.mask)[:3]), tolerance * self.contrast
        return cv2.inRange(other, colour - spread, colour + spread) & is_stroke.view(np.uint8)

    @property
    def clean(self) -> Image:
        """The strokes alone, light on black, and soft enough for lamps to merge."""
        framed = self._framed(above(self._strokes, UNLIT, 0.9), cv2.BORDER_CONSTANT)
        soft = cv2.GaussianBlur(framed, (0, 0), 0.03 * self.box.height)
        return cv2.convertScaleAbs(soft, alpha=320 / max(int(soft.max()), 1))

    @property
    def plain(self) -> Image:
        """As the camera saw them."""
        framed = self._framed(self._planes[..., self._channel], cv2.BORDER_REPLICATE)
        return cv2.normalize(framed, None, 0, 255, cv2.NORM_MINMAX)

    @property
    def coloured(self) -> Image:
        """As the camera saw them, in BGR."""
        return self._framed(self.strip if self.light else 255 - self.strip, cv2.BORDER_REPLICATE)

    @cached_property
    def _levelling(self) -> tuple[float, Box]:
        """The slope of a row that is seen at a slant, and its box once that has been sheared away."""
        outlines = cv2.findContours(self.mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        x, y = cv2.convexHull(np.concatenate(outlines)).reshape(-1, 2).T
        rows = y - SLOPES[:, None] * x
        best = int(np.ptp(rows, axis=1).argmin())
        box = self.box._replace(y0=float(rows[best].min()), y1=float(rows[best].max()) + 1)
        return (float(SLOPES[best]), box) if box.height < LEVELLED * self.box.height else (0, self.box)

    def _framed(self, plane: Image, border: int) -> Image:
        """The part that holds the strokes, level, with the margins that a reader expects."""
        slope, box = self._levelling
        x0, y0, x1, y1 = map(int, box.grown(0.3 * box.height, 0.15 * box.height).snapped())
        to_plane = np.array([[1, 0, x0], [slope, 1, y0 + slope * x0]], float)
        return cv2.warpAffine(plane, to_plane, (x1 - x0, y1 - y0), None, SAMPLING, border)


def surroundings(mask: Image) -> Image | None:
    """The part of `mask` that is not the field's own writing, if any: neighbours, labels, rules and frames."""
    outlines, links = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    parts = {bounds(outline): outline for at, outline in enumerate(outlines) if links[0, at, 3] < 0}
    (rows, columns), inside = mask.shape, Box.of(mask).grown(-MARGIN, -MARGIN)
    found = None
    for part, outline in parts.items():
        x0, y0, x1, y1 = part
        is_stray = (y1 < rows / 3 or y0 > 2 * rows / 3) and (y0 == 0 or y1 == rows or x1 - x0 > 0.9 * HEIGHT)
        if min(x0, y0, columns - x1, rows - y1) < MARGIN:
            is_stray = is_stray or part.clipped(inside).area < 0.5 * part.area
        if is_stray or y1 - y0 == rows or x1 - x0 == columns or (y1 - y0 >= HEIGHT / 2 and may_be_frame(part, parts)):
            piece = cv2.floodFill(mask.copy(), None, outline[0, 0].tolist(), 2, flags=8)[1] >> 1
            middle = part.clipped(inside).grown(-0.2 * HEIGHT, -0.3 * HEIGHT)
            if is_stray or not (middle.area and piece[middle.slices].any()):  # or a digit would go with its frame
                found = piece if found is None else found | piece
    return found


def may_be_frame(part: Box, parts: Iterable[Box]) -> bool:
    """Whether it is too wide for a digit, or lies around others. The dot in a zero is too small to count."""
    if part.width > 1.25 * part.height and part.height > 2 / 3 * HEIGHT:
        return True
    held = [other for other in parts if part.x0 < other.x0 and other.x1 < part.x1 and other.clipped(part) == other]
    return bool(held) and Box.around(held).height > 0.45 * part.height


def bounds(mask_or_points: np.ndarray) -> Box:
    x, y, width, height = cv2.boundingRect(mask_or_points)
    return Box(x, y, x + width, y + height)


def is_light(strip: Image) -> bool:
    """Whether the narrow detail lies above the usual level of the middle rows. Beyond them a dark window may end."""
    small = cv2.transform(resized(strip, strip.shape[1] // 2, strip.shape[0] // 2), np.full((1, 3), 1 / 3))
    edge, outer = MARGIN // 2, len(small) // 6
    usual = int(quantile(small[outer:-outer, edge:-edge].ravel(), 0.5))

    def detail(plane: Image, level: int) -> float:
        narrow = cv2.subtract(plane, np.maximum(opened(plane, WIDEST_STROKE // 2), level))
        return cv2.norm(narrow[edge:-edge, edge:-edge])

    return detail(small, usual) >= LIGHT_PRIOR * detail(255 - small, 255 - usual)


def is_lighter_than_rim(strip: Image) -> bool | None:
    """Whether the middle rows are lighter than the top and the foot of the box. None unless those two are alike."""
    levels = grey(strip)[MARGIN:-MARGIN, MARGIN:-MARGIN]
    top, foot = (quantile(rows.ravel(), 0.5) for rows in (levels[:3], levels[-3:]))
    rise = cv2.mean(levels[HEIGHT // 4 : -HEIGHT // 4])[0] - (top + foot) / 2
    return rise > 0 if abs(top - foot) < abs(rise) else None


def opened(image: Image, width: int) -> Image:
    """Without what is light and narrower than `width`, which is odd. Whatever runs off the edge is taken to be wide."""
    reach = width // 2
    padded = cv2.copyMakeBorder(image, reach, reach, reach, reach, cv2.BORDER_REPLICATE)
    return cv2.morphologyEx(padded, cv2.MORPH_OPEN, np.ones((width, width), np.uint8))[reach:-reach, reach:-reach]


def above(plane: Image, low: float, high: float) -> Image:
    """Stretched so that these shares of full brightness become black and white."""
    return cv2.addWeighted(plane, 1 / (high - low), plane, 0, -255 * low / (high - low))
