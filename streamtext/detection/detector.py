"""What every detector takes and gives."""

from typing import NamedTuple, Protocol

from streamtext.frame import Frame
from streamtext.geometry import Box, Image, Quad


class Detection(NamedTuple):
    """One line of text. `score` runs from 0 to 1; `words` is empty if the detector cannot tell them apart."""

    quad: Quad
    score: float
    words: tuple[Box, ...] = ()

    def moved(self, x: float, y: float) -> "Detection":
        return Detection(self.quad.moved(x, y), self.score, tuple(word.moved(x, y) for word in self.words))

    def scaled(self, factor: float) -> "Detection":
        return Detection(self.quad.scaled(factor), self.score, tuple(word.scaled(factor) for word in self.words))


class Detector(Protocol):
    """Holds no state between calls, so threads may share one."""

    def detect(self, frame: Frame) -> list[Detection]:
        """The lines in a picture, or in a part cut from one."""

    def explain(self, frame: Frame) -> dict[str, Image]:
        """A picture of each stage of `detect`, in order, under a name that suits a file."""
