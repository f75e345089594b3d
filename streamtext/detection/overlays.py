"""The coarse stage for subtitles: it watches for strokes that are switched on and then stand still.

Scenery that moves never stands still, and scenery that stands still is never new, so most of a film is not searched.
"""

import math
from collections import deque
from functools import reduce

import cv2
import numpy as np

from streamtext.detection.activity import Activity, Area, Screen
from streamtext.detection.captions import SWITCHED, CaptionScreen
from streamtext.frame import Frame
from streamtext.geometry import Box, Image

TICK = 0.07  # least seconds between two looks at the whole picture: a look every 0.08 to 0.1 s at common rates
MEMORY = 5  # ticks within which a stroke must have been absent to be new; a fade may take twice as long
FAINTEST_EDGE = 16  # grey levels
MIDDLE = 0.1  # of the picture's width, on each side of the centre
SWITCHED_IN_CENTRE = 3  # where a cue of one letter would be
RETRIES = 2, 5  # ticks after the news
FADING = 0.85  # a tick, of that strength once the edges are no longer new


class OverlayActivity(Activity):
    margin = 2

    def __init__(self, frame: Frame, region: Box) -> None:
        super().__init__(frame, region)
        self._is_marked = region != frame.box
        self._ticked_at = -math.inf
        self._edges = self._edges_before = np.zeros_like(frame.level(self._level))
        self._nearby_edges = deque([self._edges], MEMORY)
        self._switched = self._fresh = np.zeros(self._grid, np.uint8)
        rows, columns = np.meshgrid(*((np.arange(side) + 0.5) / side for side in self._grid), indexing="ij")
        self._middle = (abs(columns - 0.5) < MIDDLE) | self._is_marked
        self._likely = self._middle & ((rows < 0.25) | (rows > 0.6))
        """Where most subtitles are. Strong news there is looked into again."""
        self._least = np.where(self._likely & (abs(columns - 0.5) < MIDDLE / 4), SWITCHED_IN_CENTRE, SWITCHED)
        self._age = np.full(self._grid, RETRIES[-1] + 1)
        """Ticks since then."""
        self._row_peaks = deque([self._switched[:, :1]], 2 * MEMORY)

    def may_skip(self, frame: Frame) -> bool:
        return 0 <= frame.time - self._ticked_at < TICK

    def repeats(self, last: Frame, frame: Frame) -> list[Frame]:
        """At a low or variable frame rate a cue may have just one frame, which stands still until the next."""
        times = (last.time + count * 1.1 * TICK for count in range(1, MEMORY + 1))
        return [Frame(last.luma, time, lambda: last.bgr, last.captured) for time in times if time < frame.time - TICK]

    def update(self, frame: Frame) -> None:
        super().update(frame)
        if self.may_skip(frame):
            return
        self._ticked_at = frame.time
        self._edges_before, self._edges = self._edges, rising_edges(frame.level(self._level))
        # Widened, so that an edge which has only crept sideways is not new.
        absent = reduce(cv2.min, self._nearby_edges)
        self._nearby_edges.append(cv2.dilate(self._edges_before, None))
        flicker = cv2.absdiff(self._edges, self._edges_before)
        excuses = cv2.add(cv2.add(flicker, flicker), cv2.max(absent, FAINTEST_EDGE))
        switched = cv2.blur(self._cell_means(cv2.subtract(self._edges, excuses)), (2, 1))
        # In a ticker some strokes always land on others, so a row must stand out from its own quietest moment.
        usual = np.maximum(self._switched, reduce(np.minimum, self._row_peaks))
        news = (switched >= self._least) & (switched // 2 >= usual)
        self._age += 1
        self._age[news & self._likely & (switched > 2 * SWITCHED)] = 0
        retried = (self._age == RETRIES[0]) | (self._age == RETRIES[1])
        self._urgent |= news | (retried & self._unsearched)
        self._row_peaks.append(cv2.subtract(switched, self._switched).max(1, keepdims=True))
        self._switched, self._fresh = switched, np.maximum(switched, (self._fresh * FADING).astype(np.uint8))

    def vacate(self, box: Box) -> None:
        """A successor is not new where its edges fall on the old ones. So look, once it would have stood still."""
        cells = self._cells(box)
        self._age[cells], self._unsearched[cells] = RETRIES[-1] - 2, True

    def take_areas(self, *, only_urgent: bool) -> list[Area]:
        if not only_urgent:  # nearly every subtitle crosses the middle, so a sweep keeps to that
            self._unsearched &= self._middle
        return super().take_areas(only_urgent=only_urgent)

    def screen(self) -> Screen:
        return CaptionScreen(self._edges, self._edges_before, self._level, self._taken, self._fresh, self._is_marked)

    def _notice_sudden_texture(self, strength: Image) -> None:
        """Whatever walks into view has that."""

    def _may_run_on(self, rows: slice) -> bool:
        """All of a line is switched on at once, so the texture beside it is not part of it."""
        return False


def rising_edges(picture: Image) -> Image:
    """Every stroke has one, and an unsigned difference is the quickest kind."""
    edges = np.zeros_like(picture)
    edges[:, 1:] = cv2.subtract(picture[:, 1:], picture[:, :-1]) if picture.shape[1] > 1 else 0
    return edges
