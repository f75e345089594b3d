"""How common a word is. Where the pixels leave a letter in doubt, a common word is likelier than a rare one."""

import re
import unicodedata
import zlib
from bisect import bisect_left
from functools import cache, lru_cache

import numpy as np

from streamtext.inference import WEIGHTS

LETTER = r"(?:[^\W\d_⁰¹²³⁴-⁹]|[\u064b-\u0652\u0900-\u0963\u0e31-\u0e4e])"  # vowel signs are no letters to `re`
WORD = re.compile(rf"{LETTER}+(?:['\u200c]{LETTER}+)*")
ELISION = re.compile("(?i)^(?:[cdjlmnst]|qu)'(?=[aeiouyhàâéèêîôœ])")  # the list has l'eau as two words
ARABIC_VOWELS = dict.fromkeys(range(0x64B, 0x653))
UNSPACED = re.compile("[\u0e01-\u0e4e\u3005-\u9fff\uac00-\ud7a3]")  # Korean words take their particles without a space
LONGEST_UNSPACED = 8  # letters


def checksum(word: str) -> int:
    """The same in any case, and with or without Arabic vowels. An array of these loads faster than a set of words."""
    folded = word.replace("İ", "i").casefold()  # which alone would leave the Turkish capital's dot as a mark
    return zlib.crc32(unicodedata.normalize("NFC", folded.translate(ARABIC_VOWELS)).encode())


@cache
def listed() -> tuple[memoryview, memoryview]:
    """Sorted checksums, and each word's place on the Zipf scale, in tenths."""
    with np.load(WEIGHTS / "lexicon.npz") as stored:
        return stored["checksums"].data, stored["tenths"].data


@lru_cache(1 << 15)
def zipf(word: str) -> float:
    """log10 of a word's uses in a billion; 0 if it is not listed."""
    (checksums, tenths), wanted = listed(), checksum(ELISION.sub("", word))
    index = min(bisect_left(checksums, wanted), len(checksums) - 1)
    return tenths[index] / 10 if checksums[index] == wanted else 0


def words_in(text: str) -> list[str]:
    """Where a script has no spaces, the longest listed word is taken each time."""
    words = []
    for run in WORD.findall(text):
        while UNSPACED.match(run):
            length = next((n for n in range(min(len(run), LONGEST_UNSPACED), 1, -1) if zipf(run[:n])), 1)
            words.append(run[:length])
            run = run[length:]
        words += [run] if run else []
    return words


def commonness(text: str) -> tuple[float, float]:
    """The share of its letters that are in listed words, and their mean `zipf`.

    Both are means over letters, so that nothing is gained by cutting one word into two.
    """
    letters = listed_letters = total = 0.0
    for word in words_in(text):
        letters += len(word)
        if frequency := zipf(word):
            listed_letters, total = listed_letters + len(word), total + frequency * len(word)
    return listed_letters / max(letters, 1), total / max(letters, 1)
