"""The stages of the MGD detector, put together."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.detection.detector import Detection
from streamtext.detection.gradient import maximum_gradient_difference
from streamtext.detection.papers import drawing
from streamtext.detection.papers.limits import warn_if_shrunk
from streamtext.detection.papers.mgd.candidates import candidates
from streamtext.detection.papers.mgd.integration import detection, integrate
from streamtext.detection.papers.mgd.layers import LAYERS, cluster_levels, layer_image
from streamtext.detection.papers.mgd.letters import LetterRow, rows
from streamtext.detection.papers.svm import WEIGHTS, Svm
from streamtext.detection.papers.verification import confidences
from streamtext.frame import Frame
from streamtext.geometry import Image

MOST_PIXELS = 2560 * 1440
TEXTURE_FILE, LINE_FILE = "mgd-texture.npz", "mgd-line.npz"


def working_size(frame: Frame) -> tuple[Frame, int]:
    """A larger picture is halved until it has at most `MOST_PIXELS`; also gives the factor that undoes this."""
    halvings = 0
    while frame.level(halvings).size > MOST_PIXELS:
        halvings += 1
    return (Frame(frame.level(halvings)) if halvings else frame), 2**halvings


def line_features(found: Sequence[LetterRow], textures: NDArray[np.floating]) -> NDArray[np.float64]:
    return np.array([(*row.shape, texture) for row, texture in zip(found, textures, strict=True)])


class MgdDetector:
    """Finds level lines by their dense vertical strokes. `weights` is a folder written by models/mgd/train.py."""

    def __init__(self, weights: Path = WEIGHTS) -> None:
        self.texture, self.line = Svm.load(weights / TEXTURE_FILE), Svm.load(weights / LINE_FILE)

    def detect(self, frame: Frame) -> list[Detection]:
        frame, factor = working_size(frame)
        warn_if_shrunk("mgd", 1 / factor)
        found = rows(frame.luma, candidates(frame))
        lines = integrate(found, self.verify(frame.luma, found))
        return [detection(line, frame.box).scaled(factor) for line in lines]

    def verify(self, luma: Image, found: Sequence[LetterRow]) -> NDArray[np.float32]:
        """Positive for text: the vote of the texture windows, weighed together with the shape of the letters."""
        textures = confidences(self.texture, luma, [row.box for row in found])
        return self.line.decide(line_features(found, textures))

    def explain(self, frame: Frame) -> dict[str, Image]:
        frame, _ = working_size(frame)
        mgd, ground = maximum_gradient_difference(frame.luma), drawing.faded(frame.luma)
        clusters, coarse = cluster_levels(mgd), candidates(frame)
        found = rows(frame.luma, coarse)
        verdicts = list(zip(found, self.verify(frame.luma, found) > 0, strict=True))
        refused = drawing.outlined(ground, (row.box for row, is_text in verdicts if not is_text), drawing.RED)
        return {
            "mgd": drawing.heat(mgd),
            "clusters": drawing.painted(cv2.LUT(mgd, clusters)),
            **{
                f"layer-{number}": drawing.painted(layer_image(mgd, np.isin(clusters, members)))
                for number, members in enumerate(LAYERS, 1)
            },
            "candidates": drawing.outlined(ground, coarse, drawing.BLUE),
            "verified": drawing.outlined(refused, (row.box for row, is_text in verdicts if is_text)),
            "lines": drawing.with_detections(frame.luma, self.detect(frame)),
        }
