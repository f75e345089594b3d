"""The two networks that turn a strip into a lattice."""

import math
from collections.abc import Sequence
from typing import Protocol

import cv2
import numpy as np

from streamtext.binarisation.learnt import tone_of
from streamtext.errors import ModelError
from streamtext.geometry import Image, resized
from streamtext.inference import WEIGHTS, Network, shared_network
from streamtext.recognition.lattice import BLANK, Lattice

LONGEST = 160  # in heights; a longer strip is squeezed, which bounds time and memory


class Reader(Protocol):
    def read(self, strip: Image) -> Lattice:
        """`strip` is one level line, BGR or grey, with a little margin."""

    def confidence(self, log_likelihood: float) -> float:
        """How often a text of this likelihood is right, as measured by models/reader/calibrate.py."""


def logistic_confidence(log_likelihood: float, slope: float, offset: float) -> float:
    """Platt scaling of a probability's log odds."""
    return 1 / (1 + math.exp(-slope * log_odds(log_likelihood) - offset))


def log_odds(log_likelihood: float) -> float:
    clipped = min(max(log_likelihood, -30), -1e-4)
    return clipped - math.log(-math.expm1(clipped))


def at_height(strip: Image, height: int, step: int) -> Image:
    """Scaled to `height`, its width a multiple of `step`."""
    width = height * min(max(strip.shape[1] / strip.shape[0], 0.5), LONGEST)
    return resized(strip, math.ceil(width / step) * step, height)


class BuiltinReader:
    """The small network in the wheel: Latin letters, digits and displays."""

    def __init__(self) -> None:
        self._network = shared_network(WEIGHTS / "reader.onnx")
        self._characters = [BLANK, *self._network.metadata["character"].split("\n")]

    def read(self, strip: Image) -> Lattice:
        batch = at_height(tone_of(strip), 32, 4).astype(np.float32)[None, None]
        return Lattice.of(self._characters, self._network(batch)[0])

    def confidence(self, log_likelihood: float) -> float:
        return logistic_confidence(log_likelihood, slope=0.96, offset=0.19)


class PpocrReader:
    """PP-OCRv6 recognition: Latin scripts, Chinese and Japanese, at about twenty times the cost."""

    SAME_MARK = str.maketrans("’‘“”–—\u3000", "''\"\"-- ")  # the built-in reader knows only the plain forms

    def __init__(self, network: Network, characters: Sequence[str]) -> None:
        self._network = network
        self._characters = [BLANK, *characters, " "]

    def read(self, strip: Image) -> Lattice:
        strip = at_height(strip if strip.ndim == 3 else cv2.cvtColor(strip, cv2.COLOR_GRAY2BGR), 48, 8)
        probabilities = self._network(cv2.dnn.blobFromImage(strip, 1 / 127.5, mean=(127.5,) * 3))[0]
        if probabilities.shape[1] != len(self._characters):
            raise ModelError(f"the PP-OCR model has {probabilities.shape[1]} classes but lists {len(self._characters)}")
        lattice = Lattice.of(self._characters, probabilities)
        return lattice.renamed([character.translate(self.SAME_MARK) for character in lattice.characters])

    def confidence(self, log_likelihood: float) -> float:
        return logistic_confidence(log_likelihood, slope=0.71, offset=0.45)
