"""One crop of a line, and what the recognizers make of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from streamtext.binarisation import quick_mask
from streamtext.geometry import Image, Quad
from streamtext.recognition.hypothesis import Hypothesis
from streamtext.recognition.readers import can_say
from streamtext.recognition.reading import SURE, Reading

MARGINS = 0.28, 0.08  # of a crop, in line heights: at the ends, and above and below


@dataclass(frozen=True, eq=False)
class View:
    """It never changes once made, so threads may share it. There are no `hypotheses` without a recognizer."""

    quad: Quad
    crop: Image
    hypotheses: tuple[Hypothesis, ...]
    decode: Callable[[Sequence[Hypothesis], float], Reading]
    """Turns hypotheses and a line height into a reading. That costs as much as a network, so it is done on demand."""
    refined: bool = False
    """Whether the slower recognizers have had their turn."""

    @property
    def hypothesis(self) -> Hypothesis | None:
        """The quick recognizer's, or the wide one's on a line in another script."""
        return self.hypotheses[0] if self.hypotheses else None

    @cached_property
    def reading(self) -> Reading:
        return self.decode(self.hypotheses, self.quad.height)

    @cached_property
    def is_doubtful(self) -> bool:
        """Whether some word of it is not sure."""
        return bool(self.hypotheses) and min(self.reading.confidences, default=0) < SURE

    @cached_property
    def mask(self) -> Image:
        return quick_mask(self.crop)

    @property
    def spelling(self) -> str:
        """The text, or the best guess at one that counts as unread."""
        return self.reading.text or (self.hypothesis.text if self.hypothesis else "")

    def log_ratio(self, other: str) -> float:
        """ln P(its own text) - ln P(`other`), ignoring spaces and homoglyphs. 0 without a recognizer."""
        own = self.spelling
        if own == other or not self.hypotheses:
            return 0.0
        # A recognizer that cannot write one of the two texts is no judge, unless none can.
        able = [each for each in self.hypotheses if can_say(each.reader, own)] or self.hypotheses
        judges = [each for each in able if can_say(each.reader, other)] or able
        return fmean(judge.log_ratio(own, other) for judge in judges)
