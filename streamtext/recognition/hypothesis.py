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
        lattice, both = disputed(letters_of(self.lattice), both)
        return sub(*lattice.log_likelihoods(both))


def disputed(lattice: Lattice, texts: list[str]) -> tuple[Lattice, list[str]]:
    """Without the ends in which the lattice and all `texts` agree. They take time, and cancel in a ratio."""
    best, columns = lattice.spelled
    head = max(shared_length([best, *texts]) - 1, 0)
    tail = max(shared_length([text[head:][::-1] for text in (best, *texts)]) - 1, 0)
    middle = lattice.columns(columns[head] if head else None, columns[-tail] if tail else None)
    return middle, [text[head : len(text) - tail] for text in texts]


def shared_length(texts: list[str]) -> int:
    """Of the beginning that they have in common."""
    differences = (at for at, characters in enumerate(zip(*texts, strict=False)) if len(set(characters)) > 1)
    return next(differences, min(map(len, texts)))


@lru_cache(256)
def letters_of(lattice: Lattice) -> Lattice:
    return lattice.renamed([character.translate(LETTERS) for character in lattice.characters])
