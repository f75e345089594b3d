"""Where the pixels leave a letter in doubt, a common word is likelier than a string that no language has.

It has no say on figures, codes or marks, and it cannot overrule a reader that is sure.
"""

import math
import re
import zlib
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from streamtext.inference import WEIGHTS
from streamtext.recognition.beam import spellings
from streamtext.recognition.lattice import OTHER_SCRIPT, Lattice

WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")
# A word's favour is the log of the factor by which its odds are raised.
RAREST_FAVOUR, FAVOUR_PER_ZIPF, MOST_FAVOUR = 2.0, 1.15, 5.5
FAVOUR_PER_LETTER = 1.2  # at most, since almost any two letters are a word somewhere
NO_DOUBT, HOPELESS = 0.99, 1e-3  # probability of the likeliest path
UNWORDLY = 0.1  # probability of a digit, or of another script, from which a piece is left as it is


def checksum(word: str) -> int:
    """The same in any case. An array of checksums loads far faster than a set of words."""
    return zlib.crc32(word.casefold().encode())


@cache
def listed() -> tuple[NDArray[np.uint32], NDArray[np.float64]]:
    """Sorted checksums, and by how many powers of ten each word is commoner than the rarest."""
    with np.load(WEIGHTS / "lexicon.npz") as stored:
        return stored["checksums"], (stored["tenths"] - stored["tenths"].min()) / 10


@lru_cache(4096)
def word_favour(word: str) -> float:
    (checksums, commonness), wanted = listed(), np.uint32(checksum(word))
    index = min(int(checksums.searchsorted(wanted)), len(checksums) - 1)
    if checksums[index] != wanted:
        return 0
    favour = min(RAREST_FAVOUR + FAVOUR_PER_ZIPF * commonness[index], MOST_FAVOUR, FAVOUR_PER_LETTER * len(word))
    return favour if word.isupper() or word[1:].islower() else favour / 2


def favour(text: str) -> float:
    """The mean over its letters, so that nothing is gained by cutting one word into two."""
    words = WORD.findall(text)
    return sum(len(word) * word_favour(word) for word in words) / max(sum(map(len, words)), 1)


def with_words_favoured(lattice: Lattice) -> Lattice:
    """Each column's probabilities, given that the odds of every text between two sure spaces rise by its favour."""
    probabilities = lattice.probabilities.copy()
    unwordly = [character.isdigit() or character == OTHER_SCRIPT for character in lattice.characters]
    for start, end in pairwise(lattice.places.searchsorted(lattice.gaps())):
        columns = probabilities[start:end]
        if not HOPELESS < columns.max(1).prod() < NO_DOUBT or columns[:, unwordly].max(initial=0) > UNWORDLY:
            continue
        found = spellings(Lattice(lattice.characters, columns, lattice.places[start:end]))
        gains = [probability * math.expm1(favour(text)) for probability, text, _ in found]
        for gain, (*_, path) in zip(gains, found, strict=True):
            columns[np.arange(end - start), path] += gain
        columns /= 1 + sum(gains)
    return Lattice(lattice.characters, probabilities, lattice.places)
