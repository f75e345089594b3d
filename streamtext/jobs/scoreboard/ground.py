"""Notices something in front of a field. A half-hidden 103 is a perfectly legible 10, so only its ground can tell."""

import numpy as np
from numpy.typing import NDArray

from streamtext.geometry import Box
from streamtext.jobs.scoreboard.ink import MARGIN, Ink

STRIDE = 3
NOISE = 8  # grey levels
GLOW = 0.1  # of a channel's contrast: how far lamps lift the ground around them
COVER_AREA = 0.1  # in squares of the digits' height
LEARNING_RATE = 0.2


class Ground:
    """The colour behind a field's strokes, and how much each part of it varies, as under a translucent graphic."""

    def __init__(self, ink: Ink) -> None:
        self._mean = sampled(ink)
        self._spread = np.zeros_like(self._mean)
        self._digits, self._contrasts = ink.box, ink.contrasts

    def learn(self, ink: Ink) -> None:
        """From a picture in which the field was seen to be right."""
        difference = sampled(ink) - self._mean
        self._mean += LEARNING_RATE * difference
        self._spread += LEARNING_RATE * (np.abs(difference) - self._spread)
        self._digits, self._contrasts = ink.box, ink.contrasts

    def is_covered(self, ink: Ink, *, blank: bool) -> bool:
        """Whether the ground differs where the digits were, or where one more could be."""
        height = self._digits.height
        inside = Box.of(ink.ground).grown(-MARGIN, -MARGIN)
        part = self._digits.grown(0.6 * height, 0).clipped(inside).scaled(1 / STRIDE).slices
        difference = (sampled(ink) - self._mean)[part]
        if difference.size and not blank:  # with digits still on it, a ground that changed all over is only new light
            difference -= np.median(difference, axis=(0, 1))
        allowed = NOISE + GLOW * np.maximum(self._contrasts, ink.contrasts) + 2 * self._spread[part]
        return bool((np.abs(difference) > allowed).any(2).sum() * STRIDE**2 > COVER_AREA * height**2)


def sampled(ink: Ink) -> NDArray[np.float32]:
    return ink.ground[::STRIDE, ::STRIDE].astype(np.float32)
