"""What is said of a reading, and which readings would sound the same."""

import re
import unicodedata
from collections.abc import Collection
from typing import Literal

from streamtext.geometry import Box

Edge = Literal["left", "right", "top", "bottom"]

UNCERTAIN = "uncertain number"
LOOK_ALIKES = str.maketrans("l10", "iio")  # in many fonts no reader can tell these apart
SILENT = re.compile(r"(?<=\d)[.,:/](?=\d)|^-(?=\d)|([\W_])")  # the group: any mark that does not change a number
LETTERS = re.compile(r"([^\W\d_]{3,})")  # a word that has run into a number, rather than the B of 12B
MARKS = {" ": "space", ".": "dot", "-": "dash", "/": "slash", "@": "at", "#": "hash", "(": "open", ")": "close"}


def key(word: str) -> str:
    """Equal for two readings of one word that differ only in case, accents, punctuation or look-alike letters."""
    plain = SILENT.sub(lambda mark: "" if mark[1] else mark[0], unicodedata.normalize("NFKD", word))
    return plain.casefold().translate(LOOK_ALIKES)


def keys(text: str) -> list[str]:
    return [found for word in text.split() if (found := key(word))]


def is_number(word: str) -> bool:
    return any(character.isdigit() for character in word)


def contains(text: str, phrase: str) -> bool:
    """By whole words, or anywhere for a script that has no spaces between them."""
    wanted = " ".join(keys(phrase))
    gap = "" if any(unicodedata.east_asian_width(character) == "W" for character in wanted) else " "
    return gap + wanted + gap in f" {' '.join(keys(text))} "


def sayable(text: str, *, sure: bool, cut: Collection[Edge]) -> list[str]:
    """The words of `text`. A number that may be misread, or may go on beyond the picture, is not given."""
    words, said = text.split(), list[str]()
    for index, word in enumerate(words):
        at_the_edge = ("left" in cut and index == 0) or ("right" in cut and index == len(words) - 1)
        if not is_number(word) or (sure and not at_the_edge and "top" not in cut and "bottom" not in cut):
            said.append(word)
            continue
        for piece in filter(None, LETTERS.split(word)):
            if not is_number(piece):
                said.append(piece)
            elif said[-1:] != [UNCERTAIN]:
                said.append(UNCERTAIN)
    return said


def spelled(text: str) -> str:
    """Marks are named, because voices pass over them. Capitals, because a lone "a" is read as the article."""

    def name(character: str) -> str:
        if character.isalnum():
            return character.upper()
        return MARKS.get(character) or unicodedata.name(character, "mark").lower()

    return f", {UNCERTAIN}, ".join(", ".join(map(name, part.strip())) for part in text.split(UNCERTAIN)).strip(", ")


def whereabouts(box: Box, picture: Box) -> str:
    x, y = box.centre
    column = ("left", "", "right")[min(int(3 * x / picture.width), 2)]
    row = ("top", "", "bottom")[min(int(3 * y / picture.height), 2)]
    return f"{row} {column}".strip() or "straight ahead"
