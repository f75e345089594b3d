"""What is said of a reading, and which readings would sound the same."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache

from streamtext.folding import fold, merge_look_alikes, without_punctuation
from streamtext.geometry import Box

PROBABLY, UNREADABLE, PART = "probably", "(unreadable)", "Part of a text, cut off"
BETWEEN_NUMBERS = re.compile(r"(?<=\d)\s+(?=\d)")
MARKS = {" ": "space", ".": "dot", "-": "dash", "/": "slash", "@": "at", "#": "hash", "(": "open", ")": "close"}
NUMBERS = re.compile(r"[!-~£¥€₹]*\d[!-~]*(?: [!-~]*\d[!-~]*)*")  # words with figures, one after another
CODE = re.compile(r"(?<![\w.,/-])(?=[\d./-]*[A-Z])(?=[A-Z./-]*\d)[A-Z\d]+(?:[./-][A-Z\d]+)*(?![./-]?\w)", re.ASCII)
SAYABLE = re.compile(r"[A-Z]\d{1,3}|[\d./-]+[A-Z]+|.*[A-Z]{4}.*")  # B12, 2.5KG, COVID-19


@lru_cache(4096)
def key(word: str) -> str:
    """Equal for two readings of one word that differ only in case, punctuation or look-alike letters.

    Accents count, since they may be all that tells two words apart: Vietnamese bán is "sell", and bàn "table".
    """
    return fold(merge_look_alikes(without_punctuation(word)), keep_accents=True)


def keys(text: str) -> list[str]:
    return [found for word in text.split() if (found := key(word))]


@lru_cache(4096)
def sound(text: str) -> str:
    """The keys of its words. Recognizers add and drop spaces, so only those that part two numbers count."""
    return " ".join("".join(keys(part)) for part in BETWEEN_NUMBERS.split(text))


def is_number(word: str) -> bool:
    return any(character.isdigit() for character in word)


def only_numbers_differ(text: str, other: str) -> bool:
    a, b = ([None if is_number(word) else key(word) for word in each.split()] for each in (text, other))
    return a == b and sound(text) != sound(other)


def sayable(text: str, *, sure: bool = True, likely: bool = True) -> str:
    """Numbers that are not `sure` are hedged, and so is the whole if it is not even `likely`.

    Codes are spelled, since a voice makes words and decimals of them.
    """
    hedged = text if sure else NUMBERS.sub(rf"{PROBABLY} \g<0>", text)
    if not likely and PROBABLY not in hedged:
        hedged = f"{PROBABLY} {hedged}"
    return CODE.sub(lambda code: code[0] if SAYABLE.fullmatch(code[0]) else spelled(code[0]), hedged)


def corrected_numbers(said: str, text: str) -> str | None:
    """As "12 instead of 72", if numbers are all that differ."""
    old, new = said.split(), text.split()
    edits = SequenceMatcher(None, [*map(key, old)], [*map(key, new)], autojunk=False).get_opcodes()
    pairs = [(" ".join(new[c:d]), " ".join(old[a:b])) for edit, a, b, c, d in edits if edit != "equal"]
    if all(is_number(right) and wrong for right, wrong in pairs):
        return ", and ".join(f"{sayable(right)} instead of {sayable(wrong)}" for right, wrong in pairs)
    return None


def spelled(text: str) -> str:
    """Marks are named, because voices pass over them. Capitals, because a lone "a" is read as the article."""

    def name(character: str) -> str:
        if character.isalnum():
            return character.upper()
        return MARKS.get(character) or unicodedata.name(character, "mark").lower()

    return ", ".join(map(name, text))


def whereabouts(box: Box, picture: Box) -> str:
    x, y = box.clipped(picture).centre
    column = ("left", "", "right")[min(max(int(3 * x / picture.width), 0), 2)]
    row = ("top", "", "bottom")[min(max(int(3 * y / picture.height), 0), 2)]
    return f"{row} {column}".strip() or "straight ahead"
