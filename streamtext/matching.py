"""The one text matcher, for `--find`, the page's history and search. It compares folded text, piece by piece."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import accumulate, zip_longest
from typing import NamedTuple

import regex

from streamtext.errors import UsageError
from streamtext.folding import SYMBOL, fold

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
GRAPHEME = regex.compile(r"\X")
LOOK_ALIKES = str.maketrans("il0", "11o")  # after folding, when I is i
MIN_PARTIAL_CHARACTERS = 3
MIN_NEAR_CHARACTERS = 6  # one letter from a shorter word is mostly another word

Span = tuple[int, int]


class Grade(IntEnum):
    """How well a text matches, from the best."""

    EXACT = 0
    LOOK_ALIKE = 1
    """But for I, l and 1, or O and 0."""
    PARTIAL = 2
    """The last word goes on."""
    NEAR = 3
    """One letter is wrong, missing or extra."""
    SCATTERED = 4
    """Every word is there, but not as a phrase."""


class Match(NamedTuple):
    grade: Grade
    spans: list[Span]
    """In the text as it was given."""


def pieces_of(text: str, symbols: Container[str] = ()) -> list[str]:
    """The words, numbers, unspaced characters and given `symbols` at whose edges a phrase may start and end."""
    pieces = [piece for piece in PIECE.findall(fold(text)) if piece in symbols or not SYMBOL.match(piece)]
    return [f" {piece}" if piece[0].isdigit() else piece for piece in pieces]  # so that 1 2 does not add up to 12


def words_of(text: str) -> str:
    """The pieces of `text`, with one space between them."""
    return " ".join(piece.lstrip() for piece in pieces_of(text))


def skeleton_of(folded: str) -> str:
    """With one character for each set of look-alikes. It keeps its length."""
    return folded.translate(LOOK_ALIKES)


class Matcher:
    """Words to find. "check in" is in CHECK-IN and CHECKIN, and "toilet" in TOILETS, but "gate 1" is not in GATE 12.

    A symbol counts only if the phrase has it: "5" is in £5, but "$5" is not.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self._symbols = set(SYMBOL.findall(fold(text)))
        self._key = "".join(pieces_of(text, self._symbols))
        self._letters = self._key.replace(" ", "")
        if not pieces_of(text):
            raise UsageError(f"a phrase to find needs a word or a number, got {text!r}")
        words = [word for word in text.split() if pieces_of(word)]
        self._words = [Matcher(word) for word in words] if words[1:] else []

    def occurs_in(self, text: str) -> bool:
        """Whether `text` has an exact match."""
        return bool(self._spans(pieces_of(text, self._symbols)))

    def match(self, text: str) -> Match | None:
        """The best matches in `text`, exact or not.

        >>> Matcher("cafe").match("Le Café")
        Match(grade=<Grade.EXACT: 0>, spans=[(3, 7)])
        """
        pieces = pieces_of(text, self._symbols)
        found = [(Grade.EXACT, span) for span in self._spans(pieces)] or list(self._inexact_spans(pieces))
        if found:
            best, places = min(found)[0], self._places(text)
            return Match(best, [(places[first][0], places[last][1]) for grade, (first, last) in found if grade == best])
        if self._words and all(word.occurs_in(text) for word in self._words):
            matches = filter(None, (word.match(text) for word in self._words))
            return Match(Grade.SCATTERED, sorted(match.spans[0] for match in matches))
        return None

    def _spans(self, pieces: list[str]) -> list[Span]:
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

    def _inexact_spans(self, pieces: list[str]) -> Iterator[tuple[Grade, Span]]:
        pieces = [piece.lstrip() for piece in pieces]
        whole, starts = "".join(pieces), [0, *accumulate(map(len, pieces))]
        skeleton, key = skeleton_of(whole), skeleton_of(self._letters)
        for first, start in enumerate(starts[:-1]):
            end = start + len(key)
            if skeleton.startswith(key, start):
                after = bisect_left(starts, end)
                if starts[after] == end and whole[start:end] != self._letters:
                    yield Grade.LOOK_ALIKE, (first, after - 1)
                elif starts[after] > end and len(key) >= MIN_PARTIAL_CHARACTERS and whole[end - 1 : end + 1].isalpha():
                    yield Grade.PARTIAL, (first, after - 1)
            elif len(key) >= MIN_NEAR_CHARACTERS:
                for after in range(bisect_left(starts, end - 1), bisect_right(starts, end + 1)):
                    if differ_by_one_letter(whole[start : starts[after]], self._letters):
                        yield Grade.NEAR, (first, after - 1)

    def _places(self, text: str) -> list[Span]:
        """Where each piece stands in `text`. Folding changes lengths, so it is retraced one grapheme at a time."""
        graphemes = GRAPHEME.findall(text)
        given, folded = [0, *accumulate(map(len, graphemes))], [0, *accumulate(map(folded_length, graphemes))]
        found = (each for each in PIECE.finditer(fold(text)) if each[0] in self._symbols or not SYMBOL.match(each[0]))
        return [
            (given[bisect_right(folded, each.start()) - 1], given[min(bisect_left(folded, each.end()), len(graphemes))])
            for each in found
        ]


@lru_cache(maxsize=4096)
def folded_length(grapheme: str) -> int:
    return len(fold(grapheme))


def differ_by_one_letter(one: str, other: str) -> bool:
    """Look-alikes aside. A digit is no letter: Gate 13 is not nearly Gate 12."""
    first, second = skeleton_of(one), skeleton_of(other)
    at = next((at for at, pair in enumerate(zip_longest(first, second)) if pair[0] != pair[1]), len(first))
    return any(
        first[at + skipped :] == second[at + added :]
        and not any(map(str.isdigit, one[at : at + skipped] + other[at : at + added]))
        for skipped, added in ((1, 1), (1, 0), (0, 1))
    )


def marked(text: str, spans: list[Span]) -> list[str]:
    """`text` in parts, of which every second one is marked. `spans` are in order, and may overlap."""
    parts, done = [], 0
    for start, end in spans:
        if end > done:
            parts += [text[done:start], text[max(start, done) : end]]
            done = end
    return [*parts, text[done:]]
