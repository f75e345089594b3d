"""The coarse stage, run on every frame: what has changed, and where text may have turned up."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.detection.detector import Detection
from streamtext.detection.gradient import maximum_gradient_difference
from streamtext.frame import Frame
from streamtext.geometry import Box, Image, Quad

WORKING_SIDE = 960
SMALL = 150_000  # pixels; anything larger is halved at least once, which also averages its noise away
CELL = 8  # pixels of the working picture
NOISE = 11  # grey levels by which a pixel must move to count as changed
RINGING = 0.12  # and more by this share of its MGD, because codecs err most beside sharp edges
FAINTEST_TEXT = 4  # mean MGD of a cell
SUDDEN = 14  # rise in a cell's MGD, over all its neighbours' a frame ago
ROOM = 3  # cells beside a line for letters that were not seen yet
THUMBNAIL = 32, 18
CUT = 11  # mean change of a thumbnail, beyond what the camera's movement explains
OTHER_SCENE = 0.4  # clarity

Cells = NDArray[np.bool_]
Screen = Callable[[Detection, list[Quad]], list[Detection]]
"""Given a line and the known ones under it, the ways to frame it that are worth reading, the likeliest first."""


class Look(NamedTuple):
    thumbnail: Image
    detail: float  # mean MGD without the top fifth of the cells, so that a line or two of text hardly moves it


class Area(NamedTuple):
    """A `box` to search for the sake of its `core`."""

    box: Box
    core: Box


class Activity:
    """Keeps a grid of cells over frames of one size."""

    margin = 3
    """Cells of context around an area to search."""

    def __init__(self, frame: Frame, region: Box) -> None:
        self._level = max(math.ceil(math.log2(max(frame.luma.shape) / WORKING_SIDE)), int(frame.luma.size > SMALL))
        self._cell = CELL << self._level
        self._region = region
        self._reference: Image | None = None  # each pixel as it was when it last changed
        height, width = frame.level(self._level).shape
        self._tolerance = np.zeros((height, width), np.uint8)
        self._grid = -(-height // CELL), -(-width // CELL)
        self._strength = np.zeros(self._grid, np.uint8)
        self._changed = np.ones(self._grid, bool)
        self._unsearched = np.ones(self._grid, bool)
        self._urgent = np.zeros(self._grid, bool)
        self._requested = np.zeros(self._grid, bool)
        self._taken = np.zeros(self._grid, bool)
        self._allowed = np.zeros(self._grid, bool)
        self._allowed[self._cells(region)] = True
        self.look = Look(np.zeros(THUMBNAIL[::-1], np.uint8), 0)
        self._usual_step = 0.0
        self.moved = True
        """Whether anything differs from the frame before."""
        self.cut = False
        """Whether the whole picture does."""

    def may_skip(self, frame: Frame) -> bool:
        """Whether `frame` need not be looked at, so long as every known line is still in its place."""
        return False

    def repeats(self, last: Frame, frame: Frame) -> list[Frame]:
        """Copies of `last` to take in before `frame`, at later times."""
        return []

    def update(self, frame: Frame) -> None:
        picture = frame.level(self._level)
        if self._reference is None:
            self._reference = picture.copy()
        else:
            differing = cv2.compare(cv2.absdiff(picture, self._reference), self._tolerance, cv2.CMP_GT)
            self.moved, self.cut = cv2.hasNonZero(differing), False
            if not self.moved:
                return
            cv2.copyTo(picture, differing, self._reference)
            self._changed = self._cell_means(differing) > 4  # more than a stray pixel
            self._unsearched |= self._changed
        gradient = maximum_gradient_difference(picture)
        self._tolerance = cv2.convertScaleAbs(gradient, alpha=RINGING, beta=NOISE)
        strength = self._cell_means(gradient)
        self._notice_sudden_texture(strength)
        self._strength = strength
        thumbnail = cv2.resize(frame.level(self._level + 2), THUMBNAIL, interpolation=cv2.INTER_AREA)
        step = difference(thumbnail, self.look.thumbnail)
        self.cut = step > CUT + 2.5 * self._usual_step
        self._usual_step += (min(step, 2 * CUT) - self._usual_step) / 4
        self.look = Look(thumbnail, float(np.sort(strength[::2, ::2], None)[: 1 + strength.size // 5].mean()))

    def screen(self) -> Screen:
        """For the lines found in the areas last taken. Any thread may use it, at any time."""
        return lambda line, _: [line]

    def clarity(self, other: Look) -> float:
        """From 0 to 1, how surely the picture would show a line that `other` showed, if the line were still there.

        A blur may hide one for long. Another scene may be a mere flash, but not for long.
        """
        if difference(self.look.thumbnail, other.thumbnail) >= 2 * CUT:
            return OTHER_SCENE
        return float(self.look.detail >= 0.7 * other.detail - 0.1)

    def changed(self, box: Box) -> bool:
        return self.moved and bool(self._changed[self._cells(box)].any())

    def request(self, box: Box) -> None:
        """Have the next search visit `box`, even if it does not change."""
        self._urgent[self._cells(box)] = self._requested[self._cells(box)] = True

    def vacate(self, box: Box) -> None:
        """A line has left `box`. The next sweep will see what took its place."""

    def excuse(self, box: Box) -> None:
        """What changed in `box` is a known line that is still there, and no reason to search."""
        self._unsearched[self._cells(box)] = self._urgent[self._cells(box)] = False

    def take_areas(self, *, only_urgent: bool) -> list[Area]:
        """Boxes around the cells that may hold text and have changed since they were last taken."""
        wanted = self._urgent if only_urgent else self._urgent | self._unsearched
        if not wanted.any():
            return []
        textured = (self._strength >= FAINTEST_TEXT) & self._allowed
        self._taken = wanted & textured
        areas = list(self._bands(textured))
        wanted = wanted.copy()
        self._urgent[:] = self._requested[:] = False
        self._unsearched &= ~wanted
        return areas

    def _notice_sudden_texture(self, strength: Image) -> None:
        risen = cv2.subtract(strength, cv2.dilate(self._strength, None)) > SUDDEN
        self._urgent[:, 1:] |= risen[:, 1:] & risen[:, :-1]

    def _may_run_on(self, rows: slice) -> bool:
        """Whether a line in these rows may reach far beyond the cells that were taken. A known one does not."""
        return bool((self._taken[rows] > self._requested[rows]).any())

    def _bands(self, textured: Cells) -> Iterator[Area]:
        """One for each run of rows with cells that were taken."""
        rows = np.convolve(self._taken.any(1), np.ones(2 * self.margin + 1, bool))[self.margin : -self.margin]
        for top, bottom in np.flatnonzero(np.diff(rows, prepend=False, append=False)).reshape(-1, 2).tolist():
            band = slice(top, bottom)
            marked, room = (textured, self.margin) if self._may_run_on(band) else (self._taken, self.margin + ROOM)
            columns = np.flatnonzero(marked[band].any(0))
            cells = Box(int(columns[0]) - room, top, int(columns[-1]) + 1 + room, bottom)
            x, y, width, height = cv2.boundingRect(self._taken[band].view(np.uint8))
            core = Box(x, top + y, x + width, top + y + height)
            yield Area(cells.scaled(self._cell).clipped(self._region), core.scaled(self._cell))

    def _cells(self, box: Box) -> tuple[slice, slice]:
        return box.scaled(1 / self._cell).slices

    def _cell_means(self, plane: Image) -> Image:
        rows, columns = self._grid
        if plane.shape != (rows * CELL, columns * CELL):
            spare = rows * CELL - plane.shape[0], columns * CELL - plane.shape[1]
            plane = cv2.copyMakeBorder(plane, 0, spare[0], 0, spare[1], cv2.BORDER_REPLICATE)
        for factor in (4, 2, 1):  # halving has a fast path that a single step of eight lacks
            plane = cv2.resize(plane, (columns * factor, rows * factor))
        return plane


def difference(thumbnail: Image, other: Image) -> float:
    return cv2.norm(thumbnail, other, cv2.NORM_L1) / thumbnail.size
