"""Films subtitles and social captions for a range of seeds, captures them, and scores that by style.

A cue is `exact` if every character is right, and `on time` if both its ends are within two frames. It is `lost` if no
cue shown with it has half of its characters, and a captured cue that matches none is `extra`.

It uses only the documented API, so any release can be measured. It needs the fonts of benchmarks.scenes, and Debian's
fonts-wqy-microhei.
"""

import argparse
import time
from collections import Counter, defaultdict
from pathlib import Path

import streamtext
from benchmarks.captions.clip import Clip
from benchmarks.captions.cues import KINDS
from benchmarks.captions.score import Caption, Score, summary, true_captions
from benchmarks.filming import filmed
from models.clips import Labels

STYLES = [*dict.fromkeys(KINDS), "messages"]


def scored(video: Path, labels: Labels, reader: str) -> Score:
    began = time.process_time()
    captured = [Caption(cue.text, cue.start, cue.end) for cue in streamtext.subtitles(video, reader=reader)]
    spent = time.process_time() - began
    score = Score(true_captions(labels), captured)
    score.counts["milliseconds"] = round(1000 * spent)
    return score


def print_table(by_style: dict[str, Counter[str]]) -> None:
    total = sum(by_style.values(), Counter[str]())
    heads = ["style", *summary(total)]
    print("|", " | ".join(heads), "|\n" + "|---" * len(heads) + "|")
    for style, counts in [*sorted(by_style.items()), ("all", total)]:
        print("|", " | ".join(map(str, [style, *summary(counts).values()])), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with `photos` and `scene`, as in models/README.md")
    parser.add_argument("--seed", type=int, default=0, help="the first")
    parser.add_argument("--count", type=int, default=5 * len(KINDS), help=f"styles recur every {len(KINDS)} seeds")
    parser.add_argument("--style", choices=STYLES, help="for every seed; `messages` is filmed only when named here")
    parser.add_argument("--clips", type=Path, help="where clips are kept between runs; build/captions, or build/STYLE")
    parser.add_argument("--reader", default="builtin")
    parser.add_argument("--faults", action="store_true", help="list each")
    parser.add_argument("--film-only", action="store_true", help="make clips to fit on, and score nothing")
    options, by_style = parser.parse_args(), defaultdict[str, Counter[str]](Counter)
    folder = options.clips or Path("build", options.style or "captions")
    for seed in range(options.seed, options.seed + options.count):
        video = filmed(seed, folder, lambda seed: Clip(seed, options.data, options.style))
        if options.film_only:
            continue
        labels = Labels(video)
        score = scored(video, labels, options.reader)
        by_style[labels.kind] += score.counts
        if options.faults:
            print(labels.name, *score.faults, sep="\n    ", flush=True)
    if by_style:
        print_table(by_style)


if __name__ == "__main__":
    main()
