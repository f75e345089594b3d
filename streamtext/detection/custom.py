"""Other people's detectors."""

from collections.abc import Iterable
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from streamtext.detection.detector import Detection
from streamtext.errors import UsageError
from streamtext.frame import Frame
from streamtext.geometry import Box, Image, Quad


class QuadFinder(Protocol):
    """What `detector=` takes. It may be given any part of a picture, and be called from another thread."""

    def detect(self, frame: Frame) -> Iterable[ArrayLike]:
        """For each line of text: four `(x, y)` corners, clockwise from its top left, or a box `(x0, y0, x1, y1)`."""


class CustomDetector:
    """Makes a `Detector` of a `QuadFinder`, whose word is taken for every line."""

    def __init__(self, finder: QuadFinder) -> None:
        if not callable(getattr(finder, "detect", None)):
            raise UsageError(f"expected a detector's name or an object with detect(frame), got {type(finder).__name__}")
        self._finder = finder

    def detect(self, frame: Frame) -> list[Detection]:
        quads = map(as_quad, self._finder.detect(frame))
        visible = (quad for quad in quads if min(quad.length, quad.height) >= 1 and quad.box.overlap(frame.box))
        return [Detection(quad, 1.0) for quad in visible]

    def explain(self, frame: Frame) -> dict[str, Image]:
        return {}


def as_quad(found: ArrayLike) -> Quad:
    try:
        corners = np.asarray_chkfinite(found, float).squeeze()
        return Box(*corners.tolist()).quad if corners.ndim == 1 else Quad.of(corners.reshape(4, 2))
    except (TypeError, ValueError):
        raise UsageError(f"expected four (x, y) corners or a box from detect(), got {found!r}") from None
