"""What speaks for a spelling of a word apart from the pixels. How much each clue counts is fitted."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from streamtext.recognition.lattice import OTHER_SCRIPT
from streamtext.recognition.lexicon import UNSPACED, commonness, words_in
from streamtext.recognition.scripts import ACCENTED, HAN, KANA, LATIN, Shares, is_accented, reordered, scripts_in

UNITS = re.compile(r"(?i)(mi|miles?|k?m|[cm]m|ft|k?g|lbs?|oz|ml|l|min|h|hrs?|hours?|[ap]m|mph|km/h|pcs?|x|%)\W*")
CODE = re.compile(r"\d[a-zA-Z]|[a-zA-Z]\d")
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
        r"\b[Ol]\b",
        r"[^\W\d][!-&(-,./:-@][^\W\d]",
        r"[\"#-&(-+/;->@\[-`{-~\xa1-\xbf•™]",
        r"[.,]",
        r" ",
        r" [.,:;!?]",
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


@lru_cache(1 << 12)
def spelling_clues(text: str) -> tuple[float, ...]:
    scripts = scripts_in(text)
    return (
        *(len(shape.findall(text)) for shape in SHAPES),
        not text,
        math.log1p(len(text)),
        len(text) == 1,
        bool(NUMBER.fullmatch(text)),
        bool(NUMBERED.fullmatch(text)),
        text.isupper(),
        any(map(is_accented, text)),
        bool(scripts - {LATIN}),
        len(scripts - {KANA}) > 1,
        OTHER_SCRIPT in text,
    )


@lru_cache(1 << 12)
def lexicon_clues(text: str) -> tuple[float, ...]:
    text = reordered(text)
    share, zipf = (0, 0) if CODE.search(text) else commonness(text)
    letters = math.log1p(sum(map(str.isalpha, text)))
    pieces = len(words_in(text)) - letters if UNSPACED.search(text) else 0
    return 1, share, share * letters, zipf / 4, zipf / 4 * letters, bool(letters) * (1 - share), pieces


def company_clues(text: str, around: Shares) -> tuple[float, ...]:
    """Latin words stray into other scripts more often than the reverse."""
    if not around:
        return 0, 0, 0, 0
    scripts = scripts_in(text)
    others = scripts - {LATIN} | ({HAN} if KANA in scripts else set())
    support, accented = sum(around.get(script, 0) for script in others), any(map(is_accented, text))
    return (
        (LATIN in scripts) * (1 - around.get(LATIN, 0)),
        support,
        bool(others),
        accented * (around.get(ACCENTED, 0) - 0.5),
    )


def clues(text: str, context: Context) -> tuple[float, ...]:
    """For a spelling as it stands on the page."""
    neighbours = context.left + context.right
    is_number, is_lone_letter = bool(NUMBER.fullmatch(text)), text in ("O", "I", "l", "o")
    return (
        *spelling_clues(text),
        *(clue * context.is_wordy for clue in lexicon_clues(text)),
        *company_clues(text, context.line),
        *company_clues(text, context.before),
        neighbours.isupper() * (text != text.upper()),
        is_number * bool(UNITS.fullmatch(context.right)),
        is_number * any(map(str.isdigit, neighbours)),
        is_lone_letter * (not context.right),
        is_lone_letter * context.right[:1].islower(),
    )
