"""Faults of mixed kinds in a row, on a stream from a real MediaMTX, and how soon it is read again after each.

    python -m benchmarks.faults [--count 50]

Each lasts from 0.2 to 6 s, and one in eight for 12 s, which is longer than any time-out. The camera sends a keyframe
every 2 s and a new text every second. It fails if a frame takes over 5 s from the stream's return, if time ever runs
backwards, or if a text does not get exactly one `appeared` and one `ended`.
"""

import argparse
import random
import sys
import tempfile
import time
from collections import defaultdict
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from tests.clips import captions, write_clip
from tests.faults import Rig, Witness

TEXTS = [f"Gate {number}" for number in range(20, 30)]
RATE, TARGET = 12, 5.0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=50)
    chance, waits = random.Random(1), defaultdict(list)
    kinds = list(islice(cycle(Rig.FAULTS), parser.parse_args().count))
    chance.shuffle(kinds)
    with tempfile.TemporaryDirectory() as folder:
        clips = []
        for width, height in ((640, 360), (480, 320)):
            pictures = captions(*((text, RATE) for text in TEXTS), width=width, height=height)
            clips.append(write_clip(Path(folder, f"{width}.mp4"), pictures, RATE))
        with Rig(clips) as rig, Witness(rig.url) as witness:
            witness.recovery(TEXTS)
            for number, kind in enumerate(kinds, 1):
                with getattr(rig, kind)():
                    time.sleep(seconds := chance.uniform(0.2, 6) if number % 8 else 12)
                waits[kind].append(wait := witness.recovery(TEXTS))
                print(f"{number:>2} {kind} for {seconds:.1f} s: frame after {wait[0]:.1f} s, new text {wait[1]:.1f} s")

    waits["all"] = [wait for kind in waits.values() for wait in kind]
    print(f"\n{'seconds from the return':<24}{'faults':>7}{'frame: median':>15}{'worst':>7}{'new text: worst':>17}")
    for kind, pairs in waits.items():
        frame, text = np.transpose(pairs)
        print(f"{kind:<24}{len(pairs):>7}{np.median(frame):>15.1f}{frame.max():>7.1f}{text.max():>17.1f}")
    appeared, ended = (sorted(e.id for e in witness.events if e.type == kind) for kind in ("appeared", "ended"))
    if appeared != ended or min(np.diff([moment for moment, *_ in witness.frames])) < 0:
        sys.exit("the events do not pair up, or time ran backwards")
    if max(waits["all"])[0] > TARGET:
        sys.exit(f"a recovery took over {TARGET:g} s")


if __name__ == "__main__":
    main()
