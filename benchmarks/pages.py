"""Reads drawn letters, tables, keypads and signs, and compares the text, in reading order, with what was drawn."""

import argparse
import logging
import time
from pathlib import Path

from rapidfuzz.distance import Levenshtein

import streamtext
from models.synthesis.pages import KINDS, drawn

ERRORS = 0.005  # of its characters may be wrong in a picture that counts as right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="a folder of JPEG backgrounds")
    parser.add_argument("kinds", nargs="*", default=list(KINDS), help=f"of {', '.join(KINDS)}")
    parser.add_argument("--seeds", type=int, nargs=2, default=(500, 510), metavar=("FIRST", "END"))
    parser.add_argument("--reader", default="builtin")
    parser.add_argument("--errors", action="store_true", help="print the words that differ")
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    photos = sorted(options.photos.glob("*.jpg"))
    print("kind            right  character errors  ms of CPU")
    for kind in options.kinds:
        errors, seconds = [], 0.0
        for seed in range(*options.seeds):
            picture, lines = drawn(kind, seed, photos)
            start = time.process_time()
            found = streamtext.read_image(picture, reader=options.reader)
            seconds += time.process_time() - start
            sheet = streamtext.Box.around(line.quad.box for line in lines)  # some backgrounds have text of their own
            said = " ".join(line.text for line in found if line.text and line.box.overlap(sheet))
            wanted = " ".join(line.text for line in lines)
            errors.append(Levenshtein.normalized_distance(said, wanted))
            if options.errors and said != wanted:
                print(f"  {seed}:", *differences(wanted.split(), said.split()))
        right, count = sum(error <= ERRORS for error in errors), len(errors)
        print(f"{kind:14} {right:3}/{count:<3} {sum(errors) / count:16.2%} {1000 * seconds / count:10.0f}", flush=True)


def differences(wanted: list[str], said: list[str]) -> list[str]:
    edits = (edit for edit in Levenshtein.opcodes(wanted, said) if edit.tag != "equal")
    return [f"[{' '.join(wanted[a:b])} > {' '.join(said[c:d])}]" for _, a, b, c, d in edits]


if __name__ == "__main__":
    main()
