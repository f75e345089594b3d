"""Write the lexicon: a checksum of each common word, and how common the word is."""

import argparse
from pathlib import Path

import numpy as np
import wordfreq

from models.synthesis.corpus import LATIN_LANGUAGES
from streamtext.recognition.lexicon import WORD, checksum

RAREST = 2.3  # on the Zipf scale, log10 of the uses in a billion words
ABROAD = 1.4  # by which the words of other languages count as rarer than English ones


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=Path("streamtext/weights/lexicon.npz"))
    zipfs: dict[int, float] = {}
    for language in set(LATIN_LANGUAGES):
        for word, frequency in wordfreq.get_frequency_dict(language).items():
            zipf = wordfreq.freq_to_zipf(frequency) - ABROAD * (language != "en")
            if zipf >= RAREST and WORD.fullmatch(word):
                zipfs[checksum(word)] = max(zipf, zipfs.get(checksum(word), 0))
    checksums, scale = zip(*sorted(zipfs.items()), strict=True)
    tenths = np.round(10 * np.array(scale)).astype(np.uint8)
    np.savez(parser.parse_args().output, checksums=np.array(checksums, np.uint32), tenths=tenths)
    print(f"{len(checksums)} words")


if __name__ == "__main__":
    main()
