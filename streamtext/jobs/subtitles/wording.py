"""What can be told from the text of a line alone."""

import re

import regex

from streamtext.folding import fold


def is_dots(text: str | None) -> bool:
    """A reader is seldom sure how many there are."""
    return bool(re.fullmatch(r"-? ?([.…]{3,}|…+)", text or ""))


def is_clock(text: str | None) -> bool:
    """Whether it is a time with next to no words."""
    text = text or ""
    return bool(re.search(r"\d[:.]\d\d", text)) and sum(map(str.isdigit, text)) >= sum(map(str.isalpha, text))


def has_same_words(text: str | None, other: str | None) -> bool:
    """A watermark that is read in several ways is still one text."""
    return bool(text and other) and 2 * len(letter_pairs(text) & letter_pairs(other)) >= len(letter_pairs(text))


def letter_pairs(text: str | None) -> set[str]:
    letters = " " + regex.sub(r"[^\p{L}\p{M}]", "", fold(text or "")) + " "
    return {letters[index : index + 2] for index in range(len(letters) - 1)}
