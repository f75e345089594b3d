"""Finds a phrase in a sign as a person would: across its rows, and whatever its case, accents and punctuation."""

from streamtext.layout.blocks import Block, WrittenT
from streamtext.matching import Matcher, pieces_of

__all__ = ["Phrase", "pieces_of"]


class Phrase(Matcher):
    """A `Matcher` that also takes a block, and tells on which of its lines the exact matches lie."""

    def places_in(self, block: Block[WrittenT]) -> list[tuple[WrittenT, ...]]:
        """For each occurrence, the lines that it runs over. Report the whole block: the rest may say DO NOT."""
        lines = block.lines
        pieces = [(at, piece) for at, line in enumerate(lines) for piece in pieces_of(line.text or "", self._symbols)]
        spans = self._spans([piece for _, piece in pieces])
        return [lines[pieces[first][0] : pieces[last][0] + 1] for first, last in spans]
