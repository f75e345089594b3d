"""The pictures that `Detector.explain` is made of. All are BGR."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.detection.detector import Detection
from streamtext.geometry import Box, Image, grey

Colour: TypeAlias = tuple[int, int, int]
# Okabe and Ito's colours, which stay apart for colour-blind eyes.
GREEN, RED, BLUE, YELLOW = (115, 158, 0), (0, 94, 213), (233, 180, 86), (66, 228, 240)


def faded(picture: Image) -> Image:
    """A dim grey copy, on which marks stand out."""
    return cv2.cvtColor(grey(picture) // 2, cv2.COLOR_GRAY2BGR)


def outlined(picture: Image, boxes: Iterable[Box], colour: Colour = GREEN) -> Image:
    """A copy of a BGR picture with `boxes` drawn on it."""
    canvas, thickness = picture.copy(), 1 + max(picture.shape) // 1500
    for x0, y0, x1, y1 in (box.snapped() for box in boxes):
        cv2.rectangle(canvas, (x0, y0), (x1 - 1, y1 - 1), colour, thickness)
    return canvas


def with_detections(picture: Image, detections: Sequence[Detection]) -> Image:
    """Lines in green and their words in yellow, on a faded copy."""
    words = outlined(faded(picture), (word for line in detections for word in line.words), YELLOW)
    return outlined(words, (line.quad.box.grown(2, 2) for line in detections), GREEN)


def heat(values: NDArray[np.number]) -> Image:
    """A map of values, from black at 0 to yellow at the largest."""
    levels = cv2.convertScaleAbs(values.astype(np.float32), alpha=255 / (float(values.max()) or 1))
    return cv2.applyColorMap(levels, cv2.COLORMAP_INFERNO)


def painted(labels: NDArray[np.integer], colours: Sequence[Colour] = (BLUE, GREEN, YELLOW, RED)) -> Image:
    """Label 0 in black, and the others in `colours`, which repeat."""
    palette = np.array([(0, 0, 0), *colours], np.uint8)
    return palette[np.where(labels > 0, (labels - 1) % len(colours) + 1, 0)]
