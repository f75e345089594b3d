"""Steadies a display that beats against the camera's shutter, so that each frame shows only some of its digits."""

import math
from collections import deque

import numpy as np

from streamtext.geometry import Image

HISTORY_SECONDS = 2.0
TEST_INTERVAL_SECONDS = 0.11
SHRINK = 4
MIN_DIPS = 2  # of a stroke, within the history
MIN_SWING = 0.55  # of the crop's contrast
MIN_FLICKERING_SHARE = 0.2  # of the lit pixels
MIN_HOLD_FRAMES, MAX_HOLD_SECONDS = 3, 0.7
LINGER_SECONDS = 2.0  # for which it goes on holding after the last sign of flicker


class PeakHold:
    """Gives each pixel of a field's crop its brightest value of the last few frames, while the field flickers."""

    def __init__(self) -> None:
        self._history = deque[tuple[float, Image]]()
        self._dips = self._tested = -math.inf
        self._hold_frames = MIN_HOLD_FRAMES

    def is_holding(self, now: float) -> bool:
        return now - self._dips < LINGER_SECONDS

    def frames_held(self, now: float) -> int:
        """How many frames the steadied crop is made of."""
        return self._hold_frames if self.is_holding(now) else 1

    def forget(self) -> None:
        """For when the value has changed: the digits of a fast clock come and go too."""
        if self._history and not self.is_holding(self._history[-1][0]):
            self._history.clear()

    def steadied(self, crop: Image, now: float, *, is_in_doubt: bool) -> Image:
        """Only a field that `is_in_doubt`, or is being held, is tested for flicker."""
        history = self._history
        while history and (now - history[0][0] > HISTORY_SECONDS or history[0][1].shape != crop.shape):
            history.popleft()
        history.append((now, crop))
        is_due = len(history) > 2 * MIN_DIPS and now - self._tested >= TEST_INTERVAL_SECONDS
        if is_due and (is_in_doubt or self.is_holding(now)):
            self._tested = now
            if dark := self._frames_dark():
                self._dips, self._hold_frames = now, max(math.ceil(dark) + 1, MIN_HOLD_FRAMES)
        if not self.is_holding(now):
            return crop
        recent = [each for time, each in list(history)[-self._hold_frames :] if now - time < MAX_HOLD_SECONDS]
        return np.maximum.reduce(recent)

    def _frames_dark(self) -> float:
        """For how many frames on end the strokes go out, or 0 if they do not keep going out and coming back."""
        small = np.array([crop[::SHRINK, ::SHRINK] for _, crop in self._history])
        levels = np.maximum(np.maximum(small[..., 0], small[..., 1]), small[..., 2]).astype(np.int16)
        brightest, darkest = levels.max(0), levels.min(0)
        floor = np.median(brightest)
        contrast = brightest.max() - floor
        is_stroke = brightest > floor + contrast / 2
        is_dark = levels < (brightest + darkest) / 2
        dips = (is_dark[:-1] & ~is_dark[1:]).sum(0)
        # Under a shaking camera only the edges of strokes come and go, and the crowd behind a graphic does not repeat.
        flickers = (
            is_stroke & (brightest - darkest > MIN_SWING * contrast) & (dips >= MIN_DIPS) & (is_dark.mean(0) < 0.6)
        )
        if flickers.sum() <= MIN_FLICKERING_SHARE * is_stroke.sum():
            return 0
        return float(np.median(is_dark.sum(0)[flickers] / dips[flickers]))
