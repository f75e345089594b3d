"""Notices something in front of a field. A half-hidden 103 is a perfectly legible 10, so only its ground can tell."""

import cv2
import numpy as np

from streamtext.geometry import Box, quantile
from streamtext.jobs.scoreboard.ink import MARGIN, WIDEST_STROKE, Ink, opened
from streamtext.tracking.change import Plane

SHRINK = 3  # averaging this many pixels each way takes out a codec's ringing
NOISE = 7  # grey levels
BLEED, MOST_GLOW = 0.04, 0.2  # of a channel's contrast: how far strokes tint the ground, in any video and with bloom
COVER_AREA = 0.1  # in squares of the digits' height
STROKE_AREA = 0.015
LEARNING_RATE = 0.2


class BackgroundModel:
    """The colour behind a field's strokes, and how much each part of it varies, as under a translucent graphic."""

    def __init__(self, ink: Ink) -> None:
        self._mean = ground_of(ink)
        self._spread = np.zeros_like(self._mean)

    def learn(self, ink: Ink) -> None:
        """From a picture in which the field was seen to be right."""
        difference = ground_of(ink) - self._mean
        self._mean += LEARNING_RATE * difference
        self._spread += LEARNING_RATE * (np.abs(difference) - self._spread)

    def is_covered(self, ink: Ink, before: Ink, *, legible: bool) -> bool:
        """Whether the ground differs where the digits were `before`, or where one more could be."""
        height = before.box.height
        inside = Box.of(ink.mask).grown(-MARGIN, -MARGIN)
        part = before.box.grown(0.6 * height, 0).clipped(inside).scaled(1 / SHRINK).slices
        difference = (ground_of(ink) - self._mean)[part]
        if legible and difference.size:  # with digits still on it, a ground that changed all over is only new light
            difference -= [quantile(plane.ravel(), 0.5) for plane in cv2.split(difference)]
        # The more uneven the ground is, the more of it is glow, which changes with the digits.
        glow = np.minimum(np.ptp(self._mean, axis=(0, 1)), MOST_GLOW * before.contrasts)
        allowed = NOISE + BLEED * before.contrast + glow + 2 * self._spread[part]
        return bool((np.abs(difference) > allowed).any(2).sum() * SHRINK**2 > COVER_AREA * height**2)


def ground_of(ink: Ink) -> Plane:
    """The strip, small and with its strokes taken out."""
    small = cv2.blur(ink.strip, (SHRINK, SHRINK))[1::SHRINK, 1::SHRINK]
    ground = opened(small, WIDEST_STROKE // SHRINK | 1)
    return (ground if ink.light else 255 - ground).astype(np.float32)


def has_new_strokes(ink: Ink, before: Ink) -> bool:
    """A cover can put strokes out, but cannot light any."""
    added = cv2.subtract(ink.mask, cv2.dilate(before.mask, None, iterations=2))
    return cv2.countNonZero(added) > STROKE_AREA * before.box.height**2
