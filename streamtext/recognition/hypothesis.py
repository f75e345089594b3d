"""What one reader made of one view of a line."""

from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property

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

    def letters_support(self, text: str) -> float:
        """The same, give or take spaces and homoglyphs."""
        return self._letters.log_likelihood(reordered(text).translate(LETTERS))

    def can_say(self, text: str) -> bool:
        return self.reader.alphabet is None or self.reader.alphabet.issuperset(text)

    def as_it_can_say(self, text: str, own: str) -> str:
        """`text`, with the reader's `own` answer wherever it has a character that the reader lacks.

        So the reader has no vote there: PP-OCR, which reads "Việt" as "Vit", is as content with either.
        """
        if self.can_say(text):
            return text
        pieces = SequenceMatcher(None, text, own, autojunk=False).get_opcodes()
        return "".join(text[a:b] if self.can_say(text[a:b]) else own[c:d] for _, a, b, c, d in pieces)

    @cached_property
    def _letters(self) -> Lattice:
        return self.lattice.renamed([character.translate(LETTERS) for character in self.lattice.characters])
