"""A place where an overlay has been. Its successor may be too slight for the onset detector or the text detector."""

from collections.abc import Iterator

import cv2
import numpy as np

from streamtext.detection import Detection
from streamtext.detection.onsets import rising_edges
from streamtext.frame import Frame
from streamtext.geometry import Box, Image, grey, quantile
from streamtext.tracking.observation import Observation

BOLD = 0.5  # of the boldest edges of the line that was there
BOLDEST = 0.97  # the quantile that stands for those
MIN_PIXELS = 0.15  # line heights: the edges of three dots
MAX_LENGTH = 4  # line heights; the detector finds a longer line


class Place:
    """Watches the row of an observation, at full resolution, for strokes as bold as its own."""

    def __init__(self, model: Observation, region: Box, *, switched: bool) -> None:
        self.model, self.switched = model, switched
        self._box = model.quad.padded(MAX_LENGTH / 2, 0).box.snapped().clipped(region)
        self.quad = self._box.quad
        self.has_strokes = False
        """Whether it holds as many bold edges as a letter or two would."""
        edges = rising_edges(grey(model.view.crop))
        self._bold = BOLD * quantile(edges.ravel(), BOLDEST)
        self._letter = np.count_nonzero(edges > self._bold) / max(model.quad.aspect, 1)
        self._edges: Image | None = None
        self._offered: Image | None = None

    def reset(self) -> None:
        """Call it while a line stands in the place."""
        self._edges = self._offered = None

    def update(self, frame: Frame) -> list[Detection] | None:
        """None unless new strokes have stood since the last call. Then, the short lines that they may be."""
        before, self._edges = self._edges, rising_edges(frame.luma[self._box.slices])
        min_pixels = MIN_PIXELS * self.model.quad.height
        self.has_strokes = (bold := np.count_nonzero(self._edges > self._bold)) > self._letter
        if before is None or bold < min_pixels:
            return None
        steady = cv2.subtract(cv2.min(before, self._edges), cv2.absdiff(before, self._edges)) > self._bold
        new = steady.view(np.uint8) if self._offered is None else cv2.subtract(steady.view(np.uint8), self._offered)
        if cv2.countNonZero(new) < min_pixels:
            return None
        self._offered = cv2.dilate(steady.view(np.uint8), None)
        return list(self._short_lines(new.sum(0)))

    def _short_lines(self, counts: Image) -> Iterator[Detection]:
        """The runs of strokes that are aligned with the model, at its start, its middle or its end."""
        height, inked = self.quad.height, np.flatnonzero(counts)
        model_start, model_end = self.quad.span(self.model.quad)
        for run in np.split(inked, np.flatnonzero(np.diff(inked) > height) + 1):
            start, end = run[0] - height / 8, run[-1] + height / 8
            offsets = start - model_start, end - model_end, (start + end - model_start - model_end) / 2
            is_short_line = counts[run].sum() >= MIN_PIXELS * height and end - start < MAX_LENGTH * height
            if is_short_line and min(map(abs, offsets)) < height:
                yield Detection(self.quad.part(float(start / len(counts)), float(end / len(counts))), 1)
