"""Reads drawn letters, tables, keypads and signs, and compares the text, in reading order, with what was drawn."""

import argparse
import logging
import sys
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import mean, median

import cv2
from rapidfuzz.distance import Levenshtein

import streamtext
from models.synthesis.pages import KINDS, drawn
from streamtext.geometry import Image
from streamtext.layout.phrase import pieces_of

ERRORS = 0.005  # of its characters may be wrong in a picture that counts as right


@dataclass
class PictureScores:
    right: int = 0
    scores: list[float] = field(default_factory=list)
    """F over each picture's words, in any order and without case or marks. A Chinese character counts as a word."""
    seconds: list[float] = field(default_factory=list)

    def add(self, read: Callable[[], str], wanted: str) -> str:
        start, said = time.process_time(), read()
        self.seconds.append(time.process_time() - start)
        self.right += Levenshtein.normalized_distance(said, wanted) <= ERRORS
        found, written = Counter(pieces_of(said)), Counter(pieces_of(wanted))
        self.scores.append(2 * (found & written).total() / (found.total() + written.total()))
        return said

    def cells(self) -> tuple[str, str]:
        """The median time, which leaves out the loading of the networks."""
        return f"{mean(self.scores):.3f}", f"{1000 * median(self.seconds):.0f}"


def our_text(picture: Image, reader: str) -> str:
    return " ".join(line.text for line in streamtext.read_image(picture, reader=reader) if line.text)


def baseline_text(picture: Image) -> str:
    from benchmarks.baseline import texts_in

    return " ".join(texts_in(cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR), enlarges=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="a folder of JPEG backgrounds")
    parser.add_argument("kinds", nargs="*", default=list(KINDS), help=f"of {', '.join(KINDS)}")
    parser.add_argument("--seeds", type=int, nargs=2, default=(500, 510), metavar=("FIRST", "END"))
    parser.add_argument("--reader", default="builtin")
    parser.add_argument("--baseline", action="store_true", help="also score RapidOCR")
    parser.add_argument("--errors", action="store_true", help="print the words that differ")
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    photos, seeds = sorted(options.photos.glob("*.jpg")), range(*options.seeds)
    heads = [
        "picture",
        f"right, of {len(seeds)}",
        "word F",
        "ms of CPU",
        *["RapidOCR: word F", "ms"] * options.baseline,
    ]
    print("|", " | ".join(heads), "|\n" + "|---" * len(heads) + "|")
    for kind in options.kinds:
        ours, theirs = PictureScores(), PictureScores()
        for seed in seeds:
            picture, lines = drawn(kind, seed, photos)
            wanted = " ".join(line.text for line in lines)
            said = ours.add(partial(our_text, picture, options.reader), wanted)
            if options.baseline:
                theirs.add(partial(baseline_text, picture), wanted)
            if options.errors and said != wanted:
                print(f"  {seed}:", *differences(wanted.split(), said.split()), file=sys.stderr)
        cells = [kind, str(ours.right), *ours.cells(), *(theirs.cells() if options.baseline else ())]
        print("|", " | ".join(cells), "|", flush=True)


def differences(wanted: list[str], said: list[str]) -> list[str]:
    edits = (edit for edit in Levenshtein.opcodes(wanted, said) if edit.tag != "equal")
    return [f"[{' '.join(wanted[a:b])} > {' '.join(said[c:d])}]" for _, a, b, c, d in edits]


if __name__ == "__main__":
    main()
