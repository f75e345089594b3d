"""Tells lines of text from false alarms by their texture (thesis 3.2, 3.3.2 and 4.5)."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.detection.papers.svm import Svm
from streamtext.detection.papers.texture import REACH, STEP, WINDOW, Descriptor, it_lbp, window_features
from streamtext.geometry import Box, Image, resized

LONGEST = 40 * WINDOW  # a longer strip is squeezed, which bounds the cost of a sliver across an 8K picture
MOST_WINDOWS = 12
BATCH = 32


class Windows(NamedTuple):
    """Those that vote on one box."""

    features: NDArray[np.float32]  # (count, dimensions)
    distances: NDArray[np.float64]  # from the middle of the strip, in its pixels


def strip(luma: Image, box: Box) -> Image:
    """The pixels of `box`, one window high, and a whole number of steps but at least one window wide."""
    pixels = luma[box.slices]
    width = min(max(pixels.shape[1] * WINDOW / pixels.shape[0], WINDOW), LONGEST)
    return resized(pixels, round(width / STEP) * STEP, WINDOW)


def windows(luma: Image, boxes: Sequence[Box], descriptor: Descriptor = it_lbp) -> list[Windows]:
    """Up to `MOST_WINDOWS` spread along each box. Every box must hold a pixel of `luma`."""
    found = []
    for first_box in range(0, len(boxes), BATCH):
        strips = [strip(luma, box) for box in boxes[first_box : first_box + BATCH]]
        # Side by side, because NumPy's cost is per call at this size. A step of repeated edge keeps them apart.
        spaced = np.hstack([cv2.copyMakeBorder(s, 0, 0, REACH, REACH, cv2.BORDER_REPLICATE) for s in strips])
        features, start = window_features(spaced[:, REACH:], descriptor), 0
        for pixels in strips:
            count = (pixels.shape[1] - WINDOW) // STEP + 1
            every = -(-count // MOST_WINDOWS)
            chosen = np.arange((count - 1) % every // 2, count, every)
            # Square roots, so that the kernel compares histograms by their Hellinger distance.
            found.append(Windows(np.sqrt(features[start + chosen]), (chosen - (count - 1) / 2) * STEP))
            start += pixels.shape[1] // STEP + 1
    return found


def vote(decisions: NDArray[np.floating], distances: NDArray[np.floating]) -> float:
    """(3.3.5): the mean of the windows' decisions under a Gaussian about the middle of the line.

    The thesis fixes sigma at 10 pixels, which hears three letters of a long line; here it grows with the line.
    """
    sigma = max(10, distances.max())
    weights = np.exp(-np.square(distances / sigma) / 2)
    return float(weights @ decisions / weights.sum())


def votes(svm: Svm, lines: Sequence[Windows]) -> NDArray[np.float64]:
    if not lines:
        return np.empty(0)
    decisions = svm.decide(np.vstack([line.features for line in lines]))
    parts = np.split(decisions, np.cumsum([len(line.features) for line in lines])[:-1])
    return np.array([vote(part, line.distances) for part, line in zip(parts, lines, strict=True)])


def confidences(svm: Svm, luma: Image, boxes: Sequence[Box]) -> NDArray[np.float64]:
    """Conf(R) of each box under an `svm` from models/verifier.py: about 1 for text, -1 for the rest, text from 0."""
    return votes(svm, windows(luma, boxes))


def as_score(confidence: float) -> float:
    """A confidence on the scale of `Detection.score`."""
    return float(1 / (1 + np.exp(-2.5 * confidence)))
