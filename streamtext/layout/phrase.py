"""Finds a phrase in a sign as a person would: across its rows, and whatever its case, accents and punctuation."""

import unicodedata
from itertools import accumulate

import regex

from streamtext.errors import UsageError
from streamtext.layout.blocks import Block, WrittenT

# Korean has spaces, but joins its particles and compounds.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
LETTER = rf"(?:(?!{UNSPACED})[\p{{L}}\p{{M}}])"
PIECE = regex.compile(
    rf"""{UNSPACED}\p{{M}}*
       | \d+ (?:[.,:/]\d+)* (?:{LETTER}(?!{LETTER}))?  # 12 is neither 12.5 nor 12B
       | \b(?:ال|ה)                                    # articles that are written as part of their noun
       | {LETTER}+""",
    regex.VERBOSE,
)
# In other scripts a mark makes another letter.
ACCENT = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Arabic}\p{Hebrew}е]\p{M}*)\p{M}|[\p{Cf}\N{ARABIC TATWEEL}]")
SAME_LETTERS = str.maketrans("ıøłđیک", "ioldيك")
# What a word may gain and still be the same word: a plural, or on a long word the ending of any language.
ENDING = regex.compile(r"(?<=\p{L}{3})s|(?<=\p{L}(?:[sxz]|[cs]h))es|(?<=\p{L}{6})[\p{L}\p{M}]{1,2}")


def pieces_of(text: str) -> list[str]:
    """The words, numbers and unspaced characters at whose edges a phrase may start and end."""
    plain = ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(SAME_LETTERS)
    pieces = PIECE.findall(unicodedata.normalize("NFC", plain))
    return [f"#{piece}" if piece[0].isdigit() else piece for piece in pieces]  # so that 1 2 does not add up to 12


class Phrase:
    """So "check in" is in CHECK-IN and CHECKIN, and "toilet" in TOILETS, but "gate 1" is not in GATE 12."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._key = "".join(pieces_of(text))
        if not self._key:
            raise UsageError(f"a phrase to find needs a word or a number, got {text!r}")

    def occurs_in(self, text: str) -> bool:
        return bool(self._spans(pieces_of(text)))

    def places_in(self, block: Block[WrittenT]) -> list[tuple[WrittenT, ...]]:
        """For each occurrence, the lines that it runs over. Report the whole block: the rest may say DO NOT."""
        lines = block.lines
        pieces = [(at, piece) for at, line in enumerate(lines) for piece in pieces_of(line.text or "")]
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
