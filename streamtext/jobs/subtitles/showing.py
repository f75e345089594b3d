"""One stay of one line on the screen."""

import re
from dataclasses import dataclass, field

from streamtext.geometry import Box

UNSPACED = re.compile(r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
TOGETHER = 0.15  # seconds within which two things happen at once


@dataclass(frozen=True)
class Showing:
    text: str
    confidence: float
    box: Box
    start: float
    end: float
    switched: bool
    """Whether it came or went while the rest of the picture stayed, as a sign in the scene cannot."""
    rolled: bool
    """Whether it moved up, as roll-up captions do."""
    ids: frozenset[int]
    picture: bytes = field(default=b"", repr=False)

    @property
    def duration(self) -> float:
        return self.end - self.start

    def shared_time(self, other: "Showing") -> float:
        return min(self.end, other.end) - max(self.start, other.start)

    def gives_way_to(self, other: "Showing", overlap: float = 0) -> bool:
        """Whether `other` begins as this ends, on its level, and shares at least that much of its place."""
        at_once = abs(other.start - self.end) < TOGETHER / 2
        return at_once and self.is_level_with(other) and self.box.overlap(other.box) >= overlap

    def is_level_with(self, other: "Showing") -> bool:
        return abs(self.box.centre[1] - other.box.centre[1]) < 0.5 * max(self.box.height, other.box.height)


def spaced(left: str, right: str) -> str:
    return left + right if UNSPACED.match(left[-1]) and UNSPACED.match(right[0]) else f"{left} {right}"


def has_same_words(text: str, other: str) -> bool:
    return 2 * len(letter_pairs(text) & letter_pairs(other)) >= len(letter_pairs(text))


def letter_pairs(text: str) -> set[str]:
    letters = " " + "".join(filter(str.isalpha, text.casefold())) + " "
    return {letters[index : index + 2] for index in range(len(letters) - 1)}
