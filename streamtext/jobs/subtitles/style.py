"""The colours of a line: of its strokes, and of the outline or box around them."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from streamtext.recognition.view import View

SAME_FILL, SAME_EDGE = 60, 70  # distances in BGR, and in grey levels


class Style(NamedTuple):
    fill: tuple[float, ...]
    edge: float

    @classmethod
    def of(cls, view: View) -> "Style":
        """The purest of each is taken, since thin strokes and outlines are mostly blends of the two."""
        ink = view.mask == 0
        ring = cv2.dilate(ink.view(np.uint8), None, iterations=2).view(bool) & ~ink
        if not (ink.any() and ring.any()):
            return cls((0, 0, 0), 0)
        colours = view.strip[ink]
        tones, around = colours.mean(1), view.strip[ring].mean(1)
        light = tones.mean() > around.mean()
        purest = tones >= np.median(tones) if light else tones <= np.median(tones)
        return cls(tuple(np.median(colours[purest], 0).tolist()), float(np.percentile(around, 25 if light else 75)))

    def is_like(self, other: "Style") -> bool:
        return math.dist(self.fill, other.fill) < SAME_FILL and abs(self.edge - other.edge) < SAME_EDGE
