"""One look at a line."""

from dataclasses import dataclass
from functools import cached_property

from streamtext.binarisation import quick_mask
from streamtext.geometry import Image, Quad
from streamtext.recognition.hypothesis import Hypothesis

MARGINS = 0.28, 0.08  # of a strip, in line heights: at the ends, and above and below


@dataclass(frozen=True, eq=False)
class View:
    """`hypotheses` are those of the first pass; there are none without a reader."""

    quad: Quad
    strip: Image
    hypotheses: tuple[Hypothesis, ...]

    @property
    def hypothesis(self) -> Hypothesis | None:
        """The quick reader's, or the wide one's on a line in another script."""
        return self.hypotheses[0] if self.hypotheses else None

    @cached_property
    def mask(self) -> Image:
        return quick_mask(self.strip)
