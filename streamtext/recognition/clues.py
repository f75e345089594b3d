"""What speaks for a spelling of a word apart from the pixels. How much each clue counts is fitted."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from streamtext.recognition.lattice import OTHER_SCRIPT
from streamtext.recognition.lexicon import UNSPACED, commonness, words_in
from streamtext.recognition.look_alikes import passes_for_listed
from streamtext.recognition.scripts import (
    ACCENTED,
    HAN,
    KANA,
    LATIN,
    Shares,
    is_accented,
    reordered,
    scripts_in,
    shares_of,
)

UNITS = re.compile(r"(?i)(mi|miles?|k?m|[cm]m|ft|k?g|lbs?|oz|ml|l|min|h|hrs?|hours?|[ap]m|mph|km/h|pcs?|x|%)\W*")
CODE = re.compile(r"\d[a-zA-Z]|[a-zA-Z]\d")
MISPLACED_I = re.compile(r"\blI")  # the lexicon ignores case, and would take "lIe" for "lie"
SYMBOL = re.compile(r"[İ_|`~^\\/=⁰¹²³⁴-⁹⁺⁻₠-₿฿¢±÷≤≥]")
LOOK_ALIKE = re.compile("[O0I1B8S5]")
NUMBER = re.compile(r"\W*\d[\d\W]*")
NUMBERED = re.compile(r"\W*([^\W\d]+\W?\d+|\d+\W?[^\W\d]+)\W*")  # "sda1", "4TH"
SHAPES = [
    re.compile(shape)
    for shape in (
        r"[a-z][A-Z]",
        r"[A-Z]{2}[a-z]|[A-Z]l[A-Z]",
        r"\d[^\W\d]|[^\W\d]\d",
        r"\d[OoIl]|[OoIl]\d",  # a letter that passes for a digit, beside one
        r"[^\W\d][01][^\W\d]",  # and such a digit between letters
        r"^[^0]*(\dO|O\d)[^0]*$",  # no zero beside it shows that the font tells the two apart
        r"\b[Ol]\b",
        r"l[A-Z]{2}|\bl[A-Z]|\w[A-Z]l\b",  # where a capital I is likelier, as in "NeurIPS" and "OpenAI"
        r"\bl[bcdfghjkmnp-tv-xz]",  # and as in "Ivy"
        r"[А-ЯΑ-Ω]\d",  # codes are in Latin letters, also in Russian and Greek
        r"[_|`~]",
        r"[⁰¹²³⁴-⁹⁺⁻₠-₿฿¢±÷≤≥].*",
        r"[⁰¹²³⁴-⁹⁺⁻][-+°%\dA-Z]|[-+°A-Z][⁰¹²³⁴-⁹⁺⁻]",  # an exponent that is partly raised, or in no likely place
        r"[^\W\d][!-&(-,./:-@][^\W\d]",
        r"[\"#-&(-+/;->@\[-`{-~\xa1-\xbf•™]",
        r"[.,]",
        r" ",
        r"\b\w\w? | \w\w?\b",  # almost any two letters are a word somewhere
        r" [.,:;!?]",
        r"(?<![ァ-ー])[ァ-ー](?![ァ-ー])",  # katakana come in runs, and some pass for ideographs, as カ for 力
        r"[ァ-ー][一二力口夕卜工八]|[一二力口夕卜工八][ァ-ー]",
    )
]


class Context(NamedTuple):
    """What stands around a word."""

    line: Shares
    before: Shares
    left: str
    right: str
    is_wordy: bool
    """Whether the lexicon has a say. It has none on codes, or where the user has said what may be read."""


class Traits(NamedTuple):
    """What is true of a spelling wherever it stands."""

    shape: tuple[float, ...]
    wordiness: tuple[float, ...]
    has_latin: bool
    others: frozenset[str]
    """Its scripts besides Latin."""
    has_accents: bool
    is_number: bool
    is_code: bool
    """Whether it has letters beside digits, symbols or İ, all of which the quick reader reads best."""


@lru_cache(1 << 13)
def traits(text: str) -> Traits:
    scripts, is_number = scripts_in(text), bool(NUMBER.fullmatch(text))
    has_accents = not text.isascii() and any(map(is_accented, text))
    is_plain = text.isalpha() and KANA not in scripts and len(text) > 1 and (text[1:].islower() or text.isupper())
    shape = (
        *([0] * len(SHAPES) if is_plain else (len(shape.findall(text)) for shape in SHAPES)),
        not text,
        math.log1p(len(text)),
        len(text) == 1,
        is_number,
        bool(NUMBERED.fullmatch(text)),
        text.isupper(),
        has_accents,
        bool(scripts - {LATIN}),
        len(scripts - {KANA}) > 1,
        OTHER_SCRIPT in text,
        bool(scripts - {LATIN}) and not shares_of(text),  # it would pass for Latin
    )
    others = frozenset(scripts - {LATIN} | ({HAN} if KANA in scripts else set()))
    is_code = bool(CODE.search(text) or SYMBOL.search(text))
    in_lexicon = wordiness(reordered(text), has_accents)
    return Traits(shape, in_lexicon, LATIN in scripts, others, has_accents, is_number, is_code)


def is_open_code(text: str) -> bool:
    """Whether it is a code, or capitals that are no word, with a look-alike that no context can settle."""
    return bool(LOOK_ALIKE.search(text)) and text.isupper() and bool(CODE.search(text) or not commonness(text)[0])


def wordiness(text: str, has_accents: bool) -> tuple[float, ...]:
    share, zipf = (0, 0) if CODE.search(text) or MISPLACED_I.search(text) else commonness(text)
    letters = math.log1p(sum(map(str.isalpha, text)))
    pieces = len(words_in(text)) - letters if UNSPACED.search(text) else 0
    unlisted = bool(letters) * (1 - share)
    is_misread = share < 1 and passes_for_listed(text)
    return 1, share, share * letters, zipf / 4, zipf / 4 * letters, unlisted, pieces, has_accents * unlisted, is_misread


def company(word: Traits, around: Shares) -> tuple[float, ...]:
    """Latin words stray into other scripts more often than the reverse."""
    if not around:
        return 0, 0, 0, 0
    return (
        word.has_latin * (1 - around.get(LATIN, 0)),
        sum(around.get(script, 0) for script in word.others) if word.others else 0,
        bool(word.others),
        word.has_accents * (around.get(ACCENTED, 0) - 0.5),
    )


def clues(texts: list[str], context: Context) -> Iterator[tuple[float, ...]]:
    """For each of the spellings, as they stand on the page."""
    neighbours = context.left + context.right
    among_capitals, among_digits = neighbours.isupper(), any(map(str.isdigit, neighbours))
    before_unit, before_small = bool(UNITS.fullmatch(context.right)), context.right[:1].islower()
    is_mid_sentence = context.left[-1:].islower() or before_small
    for text in texts:
        word, is_lone_letter = traits(text), text in ("O", "I", "l", "o")
        yield (
            *word.shape,
            *(word.wordiness if context.is_wordy else [0] * len(word.wordiness)),
            *company(word, context.line),
            *company(word, context.before),
            among_capitals and text != text.upper(),
            word.is_number and before_unit,
            word.is_number and among_digits,
            is_lone_letter and not context.right,
            is_lone_letter and before_small,
            is_mid_sentence and text.isupper() and bool(word.others),
            is_mid_sentence and text.rstrip(".,").endswith("З"),  # the Cyrillic Ze, for a 3
        )
