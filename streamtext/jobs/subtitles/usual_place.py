"""A place where subtitles have been. It is watched at full size for cues too slight for the onsets or a detector."""

from collections import deque
from collections.abc import Iterator
from functools import reduce

import cv2
import numpy as np

from streamtext.frame import Frame
from streamtext.geometry import Box, Image, grey, quantile
from streamtext.jobs.subtitles.onsets import BOLDEST, rising_edges
from streamtext.jobs.subtitles.placement import Placement
from streamtext.jobs.subtitles.search import Candidate

BOLD = 0.5  # of a subtitle's boldest edges
LONGEST, MARGIN = 4, 0.125  # line heights
FEWEST_PIXELS = 0.15  # line heights: the edges of three dots
TICKS = 3  # for which strokes must stand; the onsets need two, and so find an ordinary line first
GUESS_SCORE = 0.9


class UsualPlace:
    """`strip` shows the latest subtitle there."""

    def __init__(self, place: Placement, strip: Image, region: Box) -> None:
        self.place = place
        self._bold = BOLD * quantile(rising_edges(grey(strip)).ravel(), BOLDEST)
        self._box = place.quad.padded(LONGEST / 2, 0).box.clipped(region).snapped()
        self._edges = deque[Image](maxlen=TICKS)
        self._offered: Image | None = None

    def note_taken(self) -> None:
        """A line stands in it, so the watch begins anew."""
        self._edges.clear()
        self._offered = None

    def slight_cues(self, frame: Frame) -> Iterator[Candidate]:
        """Bold strokes, such as dots, that have stood for a few calls where a cue would. Each is given once."""
        place, box = self.place, self._box
        fewest, margin = FEWEST_PIXELS * place.height, MARGIN * place.height
        self._edges.append(rising_edges(frame.luma[box.slices]))
        if len(self._edges) < TICKS:
            return
        least, most = reduce(cv2.min, self._edges), reduce(cv2.max, self._edges)
        steady = (cv2.subtract(least, cv2.subtract(most, least)) > self._bold).view(np.uint8)
        new = steady if self._offered is None else cv2.subtract(steady, self._offered)
        if cv2.countNonZero(new) < fewest:
            return
        self._offered = cv2.dilate(steady, None)
        inked = np.flatnonzero(new.any(0))
        for run in np.split(inked, np.flatnonzero(np.diff(inked) > place.height) + 1):
            columns = slice(run[0], run[-1] + 1)
            _, top, width, height = cv2.boundingRect(new[:, columns])
            strokes = Box(0, top, width, top + height).moved(box.x0 + int(run[0]), box.y0)
            cue = place._replace(start=strokes.x0 - margin, end=strokes.x1 + margin)
            if (
                cv2.countNonZero(new[:, columns]) >= fewest
                and width < LONGEST * place.height
                and cue.is_aligned_with(place)
            ):
                yield Candidate(cue, GUESS_SCORE, strokes.grown(1, 1))
