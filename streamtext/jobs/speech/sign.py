"""A block of text as it is spoken: how far each line can be trusted, and the words for it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from streamtext.geometry import Image, Quad
from streamtext.jobs.speech.legibility import has_certain_numbers, may_be_flipped, wrong_way
from streamtext.jobs.speech.wording import PART, PROBABLY, UNREADABLE, keys, sayable, spelled
from streamtext.layout import Block
from streamtext.tracking.edges import Edge

CLEAR = 0.8  # confidence under which a line is doubtful
LIKELY, LEGIBLE = 0.5, 0.25  # confidence for each word, under which a line is hedged, and counts as not read


@dataclass(frozen=True)
class SpokenLine:
    """`text` is None for writing that is not legible."""

    quad: Quad
    text: str | None = None
    crop: Image | None = field(default=None, compare=False)
    clear: bool = False
    sure: bool = False
    """Whether the reading is clear, or at least its numbers are."""
    likely: bool = False
    id: int = 0
    """That of its track."""
    hidden: bool = False
    clipped: bool = False

    @classmethod
    def of(cls, quad: Quad, text: str | None, confidence: float, crop: Image) -> "SpokenLine":
        words = len(keys(text or ""))
        if not (text and words) or confidence < LEGIBLE**words or (confidence < CLEAR and wrong_way(crop)):
            return cls(quad, crop=crop)
        is_upright = not may_be_flipped(crop, text)
        clear = is_upright and confidence >= CLEAR
        return cls(
            quad,
            text,
            crop,
            clear,
            clear or has_certain_numbers(crop, text),
            is_upright and confidence >= LIKELY**words,
        )


class Wording(NamedTuple):
    quad: Quad
    text: str


@dataclass(frozen=True)
class Sign(Block[SpokenLine]):
    """`id` is that of its tracked block, and 0 for a paragraph of a picture."""

    clipped: frozenset[Edge] = frozenset()
    id: int = 0

    @property
    def read(self) -> list[SpokenLine]:
        return [line for line in self.lines if line.text]

    def wording(self, *, as_last_seen: bool = False, spell: bool = False) -> str:
        """All that there is of it. Where a line is not read, or is hidden now, that is said in its place."""
        words: list[Wording] = []
        for line in self.lines:
            if line.text and (as_last_seen or not line.hidden):
                hedged = sayable(line.text, sure=line.sure and not line.clipped, likely=line.likely)
                letters = spelled(line.text) if line.sure else f"{PROBABLY} {spelled(line.text)}"
                words.append(Wording(line.quad, letters if spell else hedged))
            elif not (words and words[-1].text == UNREADABLE):
                words.append(Wording(line.quad, UNREADABLE))
        text = ", space, ".join(word.text for word in words) if spell else Block(tuple(zip(words))).text
        return f"{PART}: {text}" if self.clipped else text
