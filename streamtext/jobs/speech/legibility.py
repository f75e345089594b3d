"""Questions about a doubtful line that its confidence cannot answer, put to the built-in reader."""

import math
from string import digits
from typing import Literal, NamedTuple

import cv2
import regex

from streamtext.geometry import Image, grey
from streamtext.recognition.lattice import BLANK, OTHER_SCRIPT
from streamtext.recognition.lexicon import zipf
from streamtext.recognition.readers import BuiltinReader, Reader, WideReader
from streamtext.recognition.scripts import LATIN, TWINS, reordered

WrongWay = Literal["upside down", "mirrored"]

FLIPS: dict[WrongWay, int] = {"upside down": -1, "mirrored": 1}  # as `cv2.flip` takes them
FIGURES = frozenset(digits + ".,:")
CERTAIN = 0.9
ENOUGH = 10  # of a line's length, in heights, to tell which way up it is
MAX_DOUBT_PER_CHARACTER = 0.2  # nats, in a line that is plainly legible
WORD = regex.compile(r"\b[\p{L}\p{M}]{3,}\b")  # the lexicon lists nearly any shorter run of letters
MIN_DOUBT_GAIN = 0.5  # nats by which a flipped line must read better


def has_certain_numbers(strip: Image, text: str) -> bool:
    """Whether the figures in `text` are beyond doubt, however its letters and spaces are read."""
    if set(text).isdisjoint(digits):
        return False
    lattice = BuiltinReader().read(grey(strip))
    figures = lattice.renamed([character if character in FIGURES else BLANK for character in lattice.characters])
    return figures.log_likelihood("".join(filter(FIGURES.__contains__, text))) > math.log(CERTAIN)


def looks_like_writing(strip: Image) -> bool:
    """Even if it cannot be read. Bark, railings and waves give few different letters, in much more doubt."""
    lattice = BuiltinReader().read(strip[:, : ENOUGH * len(strip)])
    text = lattice.best()
    if OTHER_SCRIPT in text:
        return lattice.log_likelihood(text) > -1
    letters = set(filter(str.isalnum, text))
    return len(letters) >= max(3, len(text) / 4) and lattice.log_likelihood(text) > -0.9 * len(text)


class Attempt(NamedTuple):
    """A line as one recognizer reads it one way up."""

    text: str
    doubt: float
    """The negative log likelihood of its shapes, whatever their case and alphabet."""

    @classmethod
    def of(cls, reader: Reader, strip: Image) -> "Attempt":
        lattice = reader.read(strip)
        text = lattice.best()
        if OTHER_SCRIPT in text:
            return cls(text, math.inf)
        shapes = lattice.renamed([TWINS[LATIN].get(c.upper(), c.upper()[:1]) for c in lattice.characters])
        return cls(reordered(text), -shapes.log_likelihood(shapes.best()))

    @property
    def is_legible(self) -> bool:
        return sum(map(str.isalnum, self.text)) >= 3 and self.doubt <= MAX_DOUBT_PER_CHARACTER * len(self.text)

    @property
    def cost(self) -> float:
        """Its doubt, less the Zipf frequency of its words. Doubt alone cannot tell: flipped, ИМЯ is a clear RMN."""
        frequency = sum(zipf(word) * len(word) for word in WORD.findall(self.text)) / max(len(self.text), 1)
        return self.doubt - frequency


def wrong_way(strip: Image) -> WrongWay | None:
    """The way in which a line reads much better than as it stands, in any script, if there is one."""
    strip = strip[:, : ENOUGH * len(strip)]
    quick = BuiltinReader()
    flipped = {way: Attempt.of(quick, cv2.flip(strip, axes)) for way, axes in FLIPS.items()}
    costs = {way: attempt.cost for way, attempt in flipped.items() if attempt.is_legible}
    if not costs:
        return None
    best = min(costs, key=costs.__getitem__)
    as_it_stands = (Attempt.of(reader, strip).cost for reader in (quick, WideReader()))
    return best if all(cost > costs[best] + MIN_DOUBT_GAIN for cost in as_it_stands) else None


def may_be_flipped(strip: Image, text: str) -> bool:
    """Whether a clear reading that holds no word reads better the other way round, as TIX3 does as EXIT."""
    if sum(map(str.isalpha, text)) < 2 or any(map(zipf, WORD.findall(text))):
        return False
    return wrong_way(strip) is not None
