"""Writing systems: which one a letter belongs to, which letters pass for each other, and which way they run."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import TypeAlias

LATIN, CYRILLIC, GREEK, HAN, KANA, HANGUL = "LATIN", "CYRILLIC", "GREEK", "CJK", "KANA", "HANGUL"
ARABIC, HEBREW, DEVANAGARI, THAI = "ARABIC", "HEBREW", "DEVANAGARI", "THAI"
ACCENTED = "ACCENTED"  # counted beside the scripts, since accents too come in company
SAME_SCRIPT = {"HIRAGANA": KANA, "KATAKANA": KANA, "KATAKANA-HIRAGANA": KANA, "IDEOGRAPHIC": HAN, "MICRO": ""}

HOMOGLYPHS = {  # letters in one column are drawn alike; a space stands for none
    LATIN: "ABCEHIJKMNOPSTXYZaceijopsxyvËëÏï   ",
    CYRILLIC: "АВСЕНІЈКМ ОРЅТХУ асеіјорѕху ЁёЇїГПФ",
    GREEK: "ΑΒ ΕΗΙ ΚΜΝΟΡ ΤΧΥΖ     ο    ν  Ϊ ΓΠΦ",
}
TWINS = {
    script: {
        letter: twin
        for others in HOMOGLYPHS.values()
        for letter, twin in zip(others, letters, strict=True)
        if " " not in (letter, twin)
    }
    for script, letters in HOMOGLYPHS.items()
}
"""For each of those scripts, its own form of each homoglyph."""

HALF_SPACE = "\u200c"
RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff]")
STAND_INS = "\u200c\u064b\u064c\u064d\u064e\u064f\u0650\u0651\u0652", "ݐݑݒݓݔݕݖݗݘ"
"""The wide reader turns the half-space and Arabic vowels with the letters, where the bidi library would drop the one
and keep the others after their letter. So letters that no reader has stand in for them."""
TELLING_ASCII = re.compile(f"(?![{HOMOGLYPHS[LATIN]}])[A-Za-z]")
LETTER_RUN = re.compile(r"[^\W\d_]+")

Shares: TypeAlias = Mapping[str, float]
"""The share of some text's letters that each script has; empty if it has no letters that tell."""


@cache
def script_of(character: str) -> str:
    """The first word of a letter's Unicode name; empty for digits and marks, which all scripts share."""
    if not character or unicodedata.category(character[0])[0] not in "LM":
        return ""
    name = unicodedata.name(character[0], " ").split(" ")[0]
    return SAME_SCRIPT.get(name, name)


def scripts_in(text: str) -> set[str]:
    return set(map(script_of, text)) - {""}


def is_mixed(text: str) -> bool:
    """Whether some word draws on two of the alphabets that share letters."""
    return not text.isascii() and any(len(scripts_in(run) & TWINS.keys()) > 1 for run in re.findall(r"\w+", text))


def is_accented(character: str) -> bool:
    return not character.isascii() and script_of(character) == LATIN


def shares_of(text: str) -> Shares:
    """Homoglyphs are left out, since they tell nothing."""
    if text.isascii():  # as most are
        return {LATIN: 1.0} if TELLING_ASCII.search(text) else {}
    letters = [c for c in text if script_of(c) and c not in TWINS[LATIN]]
    shares = {script: count / len(letters) for script, count in Counter(map(script_of, letters)).items()}
    return shares | {ACCENTED: 1.0} if any(map(is_accented, letters)) else shares


def reordered(text: str) -> str:
    """From the order on the page, left to right, to the order of reading, or back (Unicode's UAX 9).

    A line that is mostly Arabic or Hebrew is taken to begin at the right.
    """
    if not RIGHT_TO_LEFT.search(text):
        return text
    from bidi.algorithm import get_display  # unlike `bidi.get_display`, it mirrors brackets

    turned = get_display(text.translate(str.maketrans(*STAND_INS)), base_dir="R" if runs_leftwards(text) else "L")
    return turned.translate(str.maketrans(*reversed(STAND_INS)))


def runs_leftwards(text: str) -> bool:
    words = LETTER_RUN.findall(text)
    leftwards = sum(bool(RIGHT_TO_LEFT.match(word)) for word in words)
    return leftwards >= max(len(words) - leftwards, 1)


def places_on_the_page(words: list[str], placed: list[str]) -> list[int]:
    """For each word in the order of reading, its index among the same words as `placed` from left to right."""
    if words == placed:
        return list(range(len(words)))
    free = list(range(len(placed)))[:: -1 if runs_leftwards(" ".join(words)) else 1]
    places = []
    for word in words:
        letters = sorted(filter(str.isalnum, word))
        places.append(next((at for at in free if sorted(filter(str.isalnum, placed[at])) == letters), free[0]))
        free = [at for at in free if at != places[-1]] or free
    return places
