"""Pictures that are sideways, upside down or mirrored. The readers tell which way is up; the locator cannot."""

import cmath
import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from streamtext.frame import Frame
from streamtext.geometry import Box, Image, Quad, between_centres
from streamtext.recognition.orientation import MIN_LETTERS

STEPS = 8  # in a whole turn; the locator minds no tilt of up to half a step
SLANT_MARGIN = 0.15  # of a box's height, above and below a line that runs across it at a slant
PARAGRAPH = 40  # letters; fewer are found well enough a step from upright


class Turn(NamedTuple):
    """How text lies in a picture: flipped from left to right if `mirrored`, then turned clockwise by some `steps`."""

    steps: int = 0
    mirrored: bool = False

    @classmethod
    def of(cls, quad: Quad) -> "Turn":
        origin, right, _, bottom = (complex(*corner) for corner in quad)
        mirrored = ((bottom - origin) * (right - origin).conjugate()).imag < 0
        angle = cmath.phase(origin - right if mirrored else right - origin)
        return cls(round(angle / math.tau * STEPS) % STEPS, mirrored)

    def is_like(self, other: "Turn") -> bool:
        """Whether it is at most one step away."""
        return self.mirrored == other.mirrored and abs(math.remainder(self.steps - other.steps, STEPS)) <= 1


def prevailing(turns: Sequence[Turn], letters: Sequence[float]) -> Turn:
    """The way that most `letters` lie, if that is twice as many as lie quite otherwise; else upright."""
    votes = list(zip(turns, letters, strict=True))
    best = max(turns, key=lambda way: sum(count for turn, count in votes if turn == way), default=Turn())
    lead = sum(count * (1 if turn.is_like(best) else -2) for turn, count in votes)
    return best if lead > (PARAGRAPH if best.is_like(Turn()) else MIN_LETTERS) else Turn()


def slants(box: Box) -> list[Quad]:
    """Where a line that fills `box` lies if it runs uphill, and if downhill."""
    along, middle = complex(box.width, box.height / 2), complex(*box.centre)
    upright = box.grown(0, -SLANT_MARGIN * box.height).quad
    turned = (
        [middle + (complex(*corner) - middle) * way / abs(way) for corner in upright]
        for way in (along.conjugate(), along)
    )
    return [Quad(*((corner.real, corner.imag) for corner in corners)) for corners in turned]


class Righted:
    """A `frame` with the turn undone, and the way back."""

    def __init__(self, frame: Frame, turn: Turn) -> None:
        angle = math.tau * turn.steps / STEPS
        cos, sin = math.cos(angle), math.sin(angle)
        self._axes = np.array([[cos, sin], [-sin, cos]]).round(9) * [[-1 if turn.mirrored else 1], [1]]
        corners = np.array(frame.box.quad) @ self._axes.T
        self._origin, self._size = corners.min(0) @ self._axes, np.ptp(corners, axis=0).round().astype(int).tolist()
        self.frame = Frame(self._warped(frame.luma), frame.time, lambda: self._warped(frame.bgr))

    def restored(self, quad: Quad) -> Quad:
        """Where a quad of the righted frame lies in the original."""
        return Quad.of(np.array(quad) @ self._axes + self._origin)

    def _warped(self, picture: Image) -> Image:
        back = between_centres(np.column_stack([*self._axes, self._origin]).tolist())
        flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(picture, back, self._size, flags=flags, borderValue=cv2.mean(picture))
