"""One look at a line."""

from dataclasses import dataclass
from functools import cached_property

from streamtext.binarisation import quick_mask
from streamtext.geometry import Image, Quad
from streamtext.recognition.fusion import Hypothesis

MARGINS = 0.28, 0.08  # of a strip, in line heights: at the ends, and above and below


@dataclass(frozen=True)
class View:
    """`hypothesis` is the quick reader's, if there is a reader."""

    quad: Quad
    strip: Image
    hypothesis: Hypothesis | None

    @cached_property
    def mask(self) -> Image:
        return quick_mask(self.strip)
