"""The change test: are these still the same strokes?"""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.geometry import Image, quantile

Plane = NDArray[np.float32]
Mask = NDArray[np.bool_]

FLIP = 0.36  # of the contrast between ink and ground: a pixel that moves this far has changed sides
SLIP = 0.25  # pixels of misalignment that do not count as a change
CHANGED_AREA = 0.008  # flipped pixels within one character's width, in squares of the line height
ALIKE = 0.72
FAINTEST = 0.12
LEAST_IN_VIEW = 0.25
SOFTEN = np.array([0.15, 0.7, 0.15], np.float32)  # takes the edge off codec noise and keeps thin strokes
NEIGHBOURS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


class Comparison(NamedTuple):
    similarity: float  # correlation around the strokes
    gain: float  # contrast now, over contrast then
    held: bool  # alike, and no stroke has gone or been added
    whole: bool = False  # alike, and no stroke has gone

    @property
    def alike(self) -> bool:
        return self.similarity > ALIKE and self.gain > FAINTEST


UNLIKE = Comparison(0, 0, held=False)


class Strokes:
    """A strip that holds one line, and which of its pixels are ink.

    Only the ink and a thin ring around it are trusted, since anything may be moving behind a caption.
    If the ground is `plain`, all of it is watched too, for strokes added away from the old ones.
    """

    def __init__(self, strip: Plane, ink: Mask, visible: Mask, line_height: float, *, trust_ground: bool) -> None:
        """`visible` is the part of the strip that lay inside the picture."""
        self.line_height = line_height
        ink = ink & visible
        self.near = (
            cv2.dilate(ink.view(np.uint8), NEIGHBOURS, iterations=1 + int(line_height > 24)).view(bool) & visible
        )
        if ink.sum() < 4 or (self.near & ~ink).sum() < 4:  # no mask to speak of, so every pixel counts
            ink, self.near = strip > strip.mean(), np.ones_like(ink)
        ring = self.near & ~ink
        ink_level, ring_level = (float(strip[part].mean()) if part.any() else 0.0 for part in (ink, ring))
        self._scale = math.copysign(1 / max(abs(ink_level - ring_level), 4), ink_level - ring_level)
        template = (strip - np.float32(ring_level)) * np.float32(self._scale)  # ink about 1, ring about 0

        ground = template[~self.near & visible]
        level = quantile(ground, 0.5)
        # Around an outline the ground is nearer to the ink than the ring is, and what moves there looks like ink.
        self.plain = trust_ground and level < 0.1 and quantile(np.abs(ground - level), 0.75) < 0.12
        least = template + SLIP * (cv2.erode(template, NEIGHBOURS) - template) - FLIP
        most = np.maximum(template + SLIP * (cv2.dilate(template, NEIGHBOURS) - template) + FLIP, 0.6)
        self._least = np.where(ink, least, -np.inf).astype(np.float32)
        self._most = np.where(~ink & visible if self.plain else ring, most, np.inf).astype(np.float32)

        self._indices = np.flatnonzero(self.near)
        values = template.ravel()[self._indices]
        self._mean = float(values.mean())
        self._centred = values - np.float32(self._mean)
        self._energy = max(float(self._centred @ self._centred), 1e-6)

    def compare(self, strip: Plane, in_view: float) -> Comparison:
        """`strip` is the same place in another frame. Brightness and contrast may differ freely.

        Only a share of it is `in_view`. The rest was filled in from the template, and earns no credit.
        """
        if in_view < LEAST_IN_VIEW:
            return UNLIKE
        values = strip.take(self._indices)
        mean = cv2.mean(values)[0]
        values -= mean
        covariance = float(values @ self._centred) * math.copysign(1, self._scale)
        similarity = covariance / (self._energy * float(values @ values) + 1e-6) ** 0.5
        similarity = 1 - (1 - similarity) / min(in_view, 1)
        gain = covariance / self._energy * abs(self._scale)
        if not (unlike := Comparison(similarity, gain, False)).alike:
            return unlike
        levelled = cv2.addWeighted(strip, self._scale / gain, strip, 0, self._mean - mean * self._scale / gain)
        gone = levelled < self._least
        if not self._is_a_stroke(gone | (levelled > self._most)):
            return Comparison(similarity, gain, held=True, whole=True)
        return Comparison(similarity, gain, held=False, whole=not self._is_a_stroke(gone))

    def _is_a_stroke(self, flipped: Mask) -> bool:
        """Blur and noise flip pixels all along a line; a new character flips them in one place."""
        allowed = max(CHANGED_AREA * self.line_height**2, 1.5)
        if np.count_nonzero(flipped) <= allowed:
            return False
        counts = np.convolve(flipped.sum(0), np.ones(max(round(0.6 * self.line_height), 1)), "same")
        return counts.max() > allowed + 3 * quantile(counts, 1 / 3)


def ramp_length(gains: list[float]) -> int:
    """How many of the `gains` after the first belong to a fade: two or more steps down that stop short of nothing."""
    steps = 0
    while steps + 1 < len(gains) and 0.07 < gains[steps + 1] < gains[steps] - 0.04:
        steps += 1
    return steps if steps >= 2 or gains[0] < 0.7 else 0


def smoothed(strip: Image) -> Plane:
    return cv2.sepFilter2D(strip, cv2.CV_32F, SOFTEN, SOFTEN)
