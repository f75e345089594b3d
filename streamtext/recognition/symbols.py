"""Symbols that only the quick recognizer can write, such as ₹ and ⁴, and how they survive the other recognizers."""

import unicodedata
from functools import cache

from streamtext.geometry import Image
from streamtext.recognition.lattice import OTHER_SCRIPT, Lattice
from streamtext.recognition.proofreading import proofread
from streamtext.recognition.readers import Reader, can_say

MIN_SYMBOL_PROBABILITY = 0.8


@cache
def is_symbol(character: str) -> bool:
    """A currency sign, a mathematical or technical sign, a superscript or a fraction, beyond ASCII."""
    is_sign = unicodedata.category(character) in ("Sc", "Sm", "So", "No")
    return is_sign and not character.isascii() and character != OTHER_SCRIPT


def symbols_in(lattice: Lattice) -> str:
    """Those of its best text that it is fairly sure of."""
    return "".join(c for c in lattice.best() if is_symbol(c) and lattice.peak(c) > MIN_SYMBOL_PROBABILITY)


def with_symbols(lattice: Lattice, wide: Reader, quick: Reader, strip: Image) -> Lattice:
    """The `wide` recognizer's lattice of a line, with the `quick` one's for each number that has a symbol.

    So "10⁴" in a Russian sentence is not read as "104". A short word beside a number may be its sign or unit.
    """
    text, columns = lattice.spelled
    if not any(map(str.isdigit, text)):
        return lattice
    words = text.split(" ")
    starts = [0.0, *(float(lattice.places[column]) for c, column in zip(text, columns, strict=True) if c == " ")]
    is_number = [any(map(str.isdigit, word)) for word in words]
    is_suspect = [
        is_number[at] or (len(word) < 4 and any(is_number[max(at - 1, 0) : at + 2])) for at, word in enumerate(words)
    ]
    reread = proofread(quick, strip, lattice, list(zip(starts, is_suspect, strict=True)))
    parts, has_symbols = [], False
    for start, end in zip(starts, [*starts[1:], 1.0], strict=True):
        word = reread.between(start, end)
        is_better = not can_say(wide, symbols_in(word)) and OTHER_SCRIPT not in word.best()
        parts.append((start, end, word if is_better else lattice.between(start, end)))
        has_symbols |= is_better
    return Lattice.spaced(parts) if has_symbols else lattice
