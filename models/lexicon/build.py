"""Write the lexicon: a checksum of each common word, and how common the word is."""

import argparse
import math
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import opencc
import wordfreq
from pythainlp.corpus import tnc

from streamtext.recognition.lexicon import WORD, checksum

RAREST = 2.3  # on the Zipf scale, log10 of the uses in a billion words
SERBIAN = str.maketrans("abvgdđežzijklmnoprstćufhcčš", "абвгдђежзијклмнопрстћуфхцчш")
# By how much a language's words count as rarer than English ones. Those in Latin letters compete with English.
ABROAD = {
    "en": 0,
    "ca cs da de es fi fil fr hu id is it lt lv nb nl pl pt ro sh sk sl sv tr vi": 1.4,
    "bg mk uk ur": 1.4,
    "ar el fa he hi ja ko ru th zh": 0.9,
}


def frequencies(language: str) -> Iterator[tuple[str, float]]:
    if language == "th":  # wordfreq has none
        counts = tnc.word_freqs()
        total = sum(count for _, count in counts)
        yield from ((word, count / total) for word, count in counts)
        return
    traditional = opencc.OpenCC("s2tw").convert
    for word, frequency in wordfreq.get_frequency_dict(language).items():
        if math.log10(frequency) + 9 >= RAREST:
            yield word, frequency
            if language == "zh":
                yield traditional(word), frequency
            if language == "sh":  # wordfreq lists Serbian in Latin letters only
                cyrillic = word.replace("lj", "љ").replace("nj", "њ").replace("dž", "џ").translate(SERBIAN)
                if not re.search("[a-z]", cyrillic):
                    yield cyrillic, frequency


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=Path("streamtext/weights/lexicon.npz"))
    zipfs: dict[int, float] = {}
    for languages, handicap in ABROAD.items():
        for word, frequency in (pair for language in languages.split() for pair in frequencies(language)):
            if (zipf := math.log10(frequency) + 9 - handicap) >= RAREST and WORD.fullmatch(word):
                zipfs[checksum(word)] = max(zipf, zipfs.get(checksum(word), 0))
    checksums, scale = zip(*sorted(zipfs.items()), strict=True)
    tenths = np.round(10 * np.array(scale)).astype(np.uint8)
    np.savez(parser.parse_args().output, checksums=np.array(checksums, np.uint32), tenths=tenths)
    print(f"{len(checksums)} words")


if __name__ == "__main__":
    main()
