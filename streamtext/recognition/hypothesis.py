"""What one reader made of one view of a line."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from operator import sub

from streamtext.recognition.lattice import Lattice
from streamtext.recognition.readers import Reader
from streamtext.recognition.scripts import LATIN, TWINS, Shares, reordered

LETTERS = str.maketrans({**TWINS[LATIN], " ": None})


@dataclass(frozen=True, eq=False)
class Hypothesis:
    lattice: Lattice
    reader: Reader
    before: Shares = field(default_factory=dict)
    """The scripts of the texts that had been reported when the view was taken."""
    weight: float = 1.0
    """The view's quality, among views of the same line."""

    @cached_property
    def text(self) -> str:
        """This reader's own answer, in the order of reading."""
        return reordered(self.lattice.best())

    def support(self, text: str) -> float:
        """ln P(text), for a text in the order of reading."""
        return self.lattice.log_likelihood(reordered(text))

    def log_ratio(self, text: str, other: str) -> float:
        """ln P(text) - ln P(other), give or take spaces and homoglyphs."""
        both = [reordered(each).translate(LETTERS) for each in (text, other)]
        return sub(*letters_of(self.lattice).log_likelihoods(both))


@lru_cache(256)
def letters_of(lattice: Lattice) -> Lattice:
    return lattice.renamed([character.translate(LETTERS) for character in lattice.characters])
