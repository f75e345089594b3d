"""Finds a phrase in a sign as a person would: across its rows, and whatever its case, accents and punctuation."""

from collections.abc import Container
from itertools import accumulate

import regex

from streamtext.errors import UsageError
from streamtext.folding import SYMBOL, fold
from streamtext.layout.blocks import Block, WrittenT

# Korean has spaces, but joins its particles and compounds.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
LETTER = rf"(?:(?!{UNSPACED})[\p{{L}}\p{{M}}])"
PIECE = regex.compile(
    rf"""{UNSPACED}\p{{M}}*
       | \d+ (?:[.,:/]\d+)* (?:{LETTER}(?!{LETTER}))?  # 12 is neither 12.5 nor 12B
       | \b(?:ال|ה)                                    # articles that are written as part of their noun
       | {LETTER}+
       | {SYMBOL.pattern}""",
    regex.VERBOSE,
)
# What a word may gain and still be the same word: a plural, or on a long word the ending of any language.
ENDING = regex.compile(r"(?<=\p{L}{3})s|(?<=\p{L}(?:[sxz]|[cs]h))es|(?<=\p{L}{6})[\p{L}\p{M}]{1,2}")


def pieces_of(text: str, symbols: Container[str] = ()) -> list[str]:
    """The words, numbers, unspaced characters and given `symbols` at whose edges a phrase may start and end."""
    pieces = [piece for piece in PIECE.findall(fold(text)) if piece in symbols or not SYMBOL.match(piece)]
    return [f" {piece}" if piece[0].isdigit() else piece for piece in pieces]  # so that 1 2 does not add up to 12


class Phrase:
    """Words to find. "check in" is in CHECK-IN and CHECKIN, and "toilet" in TOILETS, but "gate 1" is not in GATE 12.

    A symbol counts only if the phrase has it: "5" is in £5, but "$5" is not.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self._symbols = set(SYMBOL.findall(fold(text)))
        self._key = "".join(pieces_of(text, self._symbols))
        if not pieces_of(text):
            raise UsageError(f"a phrase to find needs a word or a number, got {text!r}")

    def occurs_in(self, text: str) -> bool:
        return bool(self._spans(pieces_of(text, self._symbols)))

    def places_in(self, block: Block[WrittenT]) -> list[tuple[WrittenT, ...]]:
        """For each occurrence, the lines that it runs over. Report the whole block: the rest may say DO NOT."""
        lines = block.lines
        pieces = [(at, piece) for at, line in enumerate(lines) for piece in pieces_of(line.text or "", self._symbols)]
        spans = self._spans([piece for _, piece in pieces])
        return [lines[pieces[first][0] : pieces[last][0] + 1] for first, last in spans]

    def _spans(self, pieces: list[str]) -> list[tuple[int, int]]:
        """The first and the last piece of each occurrence."""
        whole, starts, spans = "".join(pieces), [0, *accumulate(map(len, pieces))], []
        for first, start in enumerate(starts):
            if whole.startswith(self._key, start):
                end = start + len(self._key)
                last = next(at for at in range(first, len(pieces)) if starts[at + 1] >= end)
                word, within = pieces[last], end - starts[last]
                if within == len(word) or ENDING.fullmatch(word, pos=within):
                    spans.append((first, last))
        return spans
