"""The change test: are these still the same strokes?

Light, focus, motion blur and a slip of the alignment alter a whole line alike, and a few linear terms explain them.
A new character alters one place, and nothing explains it. So fit those terms, and see where most is left over.
"""

import math
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.geometry import Image, quantile

Plane = NDArray[np.float32]
Mask = NDArray[np.bool_]

CHANGED = 0.025  # the least `change` of another character
ALIKE, FAINTEST = 0.72, 0.12  # similarity, and gain
PLAIN = 0.12  # of the contrast: how far most of a plain ground lies from its own level, and from the ring's
SOFTEN = np.array([0.15, 0.7, 0.15], np.float32)  # takes the edge off codec noise and keeps thin strokes
NEIGHBOURS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


class Comparison(NamedTuple):
    similarity: float = 0
    """Correlation around the strokes."""
    gain: float = 0
    """Contrast now, over contrast then."""
    change: float = math.inf
    """Unexplained energy in the worst half a line height: the area that flipped, in squares of the line height."""

    @property
    def alike(self) -> bool:
        return self.similarity > ALIKE and self.gain > FAINTEST

    @property
    def held(self) -> bool:
        """Whether no stroke has gone or been added."""
        return self.change < CHANGED

    @property
    def misfit(self) -> float:
        """From 0 to 1, on a scale on which one changed mark stands out from noise."""
        return min(self.change, 1) ** 0.5


class Strokes:
    """A strip that holds one line, and which of its pixels are ink.

    Only the ink and a thin ring around it are trusted, since anything may be moving behind a caption.
    If the ground is plain, all of it is watched too, for strokes added away from the old ones.
    """

    def __init__(
        self, strip: Plane, ink: Mask, visible: Mask, line_height: float, *, trust_ground: bool = True
    ) -> None:
        """`visible` is the part of the strip that lay inside the picture."""
        self._line_height = line_height
        ink = ink & visible
        self.near = (
            cv2.dilate(ink.view(np.uint8), NEIGHBOURS, iterations=1 + int(line_height / 24)).view(bool) & visible
        )
        if not (ink.any() and (self.near & ~ink).any()):  # no mask to speak of, so every pixel counts
            ink, self.near = strip > strip.mean(), np.ones_like(ink)
        ink_level, self.ground = (cv2.mean(strip, part.view(np.uint8))[0] for part in (ink, self.near & ~ink))
        self.contrast = math.copysign(max(abs(ink_level - self.ground), 4), ink_level - self.ground)
        self._template = (strip - np.float32(self.ground)) / np.float32(self.contrast)  # ink about 1, ring about 0

        ground = self._template[~self.near & visible]
        level = quantile(ground, 0.5)
        # Around an outline the ground is nearer to the ink than the ring is, and what moves there looks like ink.
        plain = trust_ground and max(level, quantile(np.abs(ground - level), 0.75)) < PLAIN
        self.watched = self.near | (visible & plain)
        self._near, self._watched = np.flatnonzero(self.near), np.flatnonzero(self.watched)
        self._centred = (values := self._template.take(self._near)) - values.mean()
        self._energy = float(self._centred @ self._centred) + 1e-6

    def compare(self, strip: Plane, in_view: float) -> Comparison:
        """`strip` is the same place in another frame.

        Only a share of it is `in_view`. The rest was filled in from the template, and earns no credit.
        """
        values = strip.take(self._near)
        values -= cv2.mean(values)[0]
        covariance = float(values @ self._centred) * math.copysign(1, self.contrast)
        similarity = 1 - (1 - covariance / (self._energy * float(values @ values) + 1e-6) ** 0.5) / in_view
        contrast = covariance / self._energy
        if not (unlike := Comparison(similarity, contrast / abs(self.contrast))).alike:
            return unlike
        terms, inverse, columns, window = self._model
        values = strip.take(self._watched)
        values -= inverse @ (terms @ values) @ terms  # with vectors only, which wake no BLAS threads
        energies = np.convolve(np.bincount(columns, values * values), window)
        return Comparison(similarity, unlike.gain, float(energies.max()) / (contrast * self._line_height) ** 2)

    @cached_property
    def _model(self) -> tuple[Plane, Plane, NDArray[np.intp], NDArray[np.float64]]:
        """The terms at the watched pixels, the inverse of their normal matrix, each pixel's column, and the window."""
        template, columns = self._template, self._watched % self._template.shape[1]
        # First derivatives are a slip, and second ones a blur in any direction.
        derivatives = (
            cv2.Sobel(template, -1, across, down) for across, down in np.ndindex(3, 3) if 0 < across + down <= 2
        )
        values, along = template.take(self._watched), (columns / template.shape[1] - 0.5).astype(np.float32)
        light = values, np.ones_like(values), along
        terms = np.stack([*light, *(derivative.take(self._watched) for derivative in derivatives)])
        inverse = np.linalg.inv(terms @ terms.T + np.eye(len(terms)) / 100).astype(np.float32)
        return terms, inverse, columns, np.ones(math.ceil(self._line_height / 2))


def smoothed(strip: Image) -> Plane:
    return cv2.sepFilter2D(strip, cv2.CV_32F, SOFTEN, SOFTEN)
