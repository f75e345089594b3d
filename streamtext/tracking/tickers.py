"""A row in which a ticker runs, for jobs that do not read tickers."""

import cv2

from streamtext.frame import Frame
from streamtext.geometry import Box, Image, Quad, resized
from streamtext.tracking.change import ALIKE

HEIGHT = 12  # pixels, to which the row is shrunk


class TickerRow:
    """Tells whether the row is still scrolling, for much less than it costs to track its text."""

    def __init__(self, ticker: Quad, frame: Frame, region: Box) -> None:
        self.quad = ticker.box.grown(region.width, 0).snapped().clipped(region).quad
        self._pixels, self.seen_at = self._cut(frame), frame.time

    def update(self, frame: Frame) -> bool:
        """Whether the middle of the row has moved along it since the last call, a moment ago."""
        before, self._pixels, self.seen_at = self._pixels, self._cut(frame), frame.time
        margin = before.shape[1] // 4
        scores = cv2.matchTemplate(self._pixels, before[:, margin : before.shape[1] - margin], cv2.TM_CCOEFF_NORMED)[0]
        return bool(scores.max() > ALIKE and scores.argmax() != margin)

    def _cut(self, frame: Frame) -> Image:
        return resized(frame.luma[self.quad.box.slices], HEIGHT * self.quad.aspect, HEIGHT)
