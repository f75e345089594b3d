"""The two colours of a line: of its strokes, and of the outline or box around them."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from streamtext.geometry import Image, grey, quantile

SAME_LIGHT = 70  # distance in BGR
PUREST = 0.95  # quantile; thin strokes and outlines are mostly blends of the two colours


class Style(NamedTuple):
    """It does not say which of the two is the strokes', as that is easily mistaken on a ground like either."""

    light: tuple[float, ...] = (255, 255, 255)
    dark: float = 0

    @classmethod
    def of(cls, strip: Image) -> "Style":
        """From the thin light details of a BGR strip, and from the thin dark ones."""
        tone, reach = grey(strip), np.ones((len(strip) // 8 * 2 + 1,) * 2, np.uint8)
        light, dark = (cv2.morphologyEx(tone, way, reach).ravel() for way in (cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT))
        colours, tones = strip.reshape(-1, 3)[light >= quantile(light, PUREST)], tone.ravel()
        return cls(cv2.mean(colours[None])[:3], float(tones[dark >= quantile(dark, PUREST)].mean()))

    def is_like(self, other: "Style") -> bool:
        """By the light colour alone: without an outline, the dark one is whatever lies behind."""
        return math.dist(self.light, other.light) < SAME_LIGHT
