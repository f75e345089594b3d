"""Films signs, pages and screens for a range of seeds, runs the pipeline on them, and scores it.

It uses only the documented API, so any release can be measured. It needs Debian's fonts-dejavu-core,
fonts-liberation, fonts-roboto-unhinted, fonts-lato, fonts-open-sans and fonts-crosextra-carlito.
"""

import argparse
import json
import time
from collections import Counter
from pathlib import Path
from statistics import median

from benchmarks.filming import filmed
from benchmarks.scenes.camera import MOVES, Shot
from benchmarks.scenes.score import Score, summary
from models.clips import Labels
from streamtext import Pipeline
from streamtext.sources import open_source


def scored(video: Path, pipeline: Pipeline) -> Score:
    began = time.process_time()
    with open_source(video) as source:
        results = [pipeline.process(frame) for frame in source]
    events = [*(event for result in results for event in result.events), *pipeline.finish()]
    spent = time.process_time() - began
    score = Score(Labels(video), results, events)
    score.counts["milliseconds"] = round(1000 * spent)
    return score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with `photos` and `scene`, as in models/README.md")
    parser.add_argument("--seed", type=int, default=0, help="the first")
    parser.add_argument("--count", type=int, default=117, help="117 seeds in a row have each world under each movement")
    parser.add_argument("--clips", type=Path, default=Path("build/scenes"), help="where clips are kept between runs")
    parser.add_argument("--move", choices=sorted(set(MOVES)), help="of the camera, in every clip")
    parser.add_argument("--reader", default="builtin")
    parser.add_argument("--faults", action="store_true", help="list each")
    parser.add_argument("--film-only", action="store_true", help="make clips to fit on, and score nothing")
    options, total = parser.parse_args(), Counter[str]()
    delays: list[float] = []
    for seed in range(options.seed, options.seed + options.count):
        video = filmed(seed, options.clips, lambda seed: Shot(seed, options.data, options.move))
        if options.film_only:
            continue
        total += (score := scored(video, Pipeline(reader=options.reader))).counts
        delays += score.delays
        if options.faults:
            print(Labels(video).name, *summary(score.counts).values(), f"{score.counts['milliseconds']} ms")
            print(*(f"    {kind} at {at:.2f}: {what}\n" for kind, at, what in score.faults), sep="", end="")
    if delays:
        timing = {"median_delay": round(median(delays), 2), "worst_delay": round(max(delays), 2)}
        print(json.dumps(summary(total) | timing | {"cpu_seconds": total["milliseconds"] / 1000}))


if __name__ == "__main__":
    main()
