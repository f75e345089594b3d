"""Films menus for a range of seeds, and counts the moves of the highlight that `speak` says right.

It needs the same fonts as benchmarks.scenes.
"""

import argparse
import json
import logging
from collections import Counter, defaultdict
from pathlib import Path
from statistics import median

from benchmarks.filming import filmed
from benchmarks.menus.score import Score
from benchmarks.menus.shot import MenuShot
from streamtext import Pipeline, Settings
from streamtext.jobs.speech.narrator import Narrator
from streamtext.sources import open_source


def highlights_in(video: Path, settings: Settings) -> list[tuple[float, str]]:
    """The time and the words of each, with a voice that takes no time."""
    pipeline, narrator, said = Pipeline(settings), Narrator(settings, guidance=False), []
    with open_source(video) as source:
        for frame in source:
            narrator.observe(pipeline.process(frame))
            said += [(frame.time, each.text) for each in iter(narrator.next, None) if each.kind == "highlight"]
    return said


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with `photos`, as in models/README.md")
    parser.add_argument("--seed", type=int, default=0, help="the first")
    parser.add_argument(
        "--count", type=int, default=77, help="77 seeds in a row have each style under each disturbance"
    )
    parser.add_argument("--clips", type=Path, default=Path("build/menus"), help="where clips are kept between runs")
    parser.add_argument("--reader", default="builtin")
    parser.add_argument("--faults", action="store_true", help="list each")
    parser.add_argument("--film-only", action="store_true", help="make clips to fit on, and score nothing")
    options, by_style, delays = parser.parse_args(), defaultdict(Counter[str]), []
    logging.disable(logging.WARNING)
    for seed in range(options.seed, options.seed + options.count):
        video = filmed(seed, options.clips, lambda seed: MenuShot(seed, options.data))
        if options.film_only:
            continue
        labels = json.loads(video.with_suffix(".json").read_text())
        score = Score(labels, highlights_in(video, Settings(reader=options.reader)))
        by_style[labels["style"]].update(score.counts)
        by_style["all"].update(score.counts)
        delays += score.delays
        if options.faults and score.faults:
            print(seed, labels["style"], labels["layout"], labels["disturbance"], *score.faults, sep="  ")
    if delays:
        total = by_style.pop("all")
        styles = {style: f"{each['moves said right']}/{each['moves']}" for style, each in by_style.items()}
        print(json.dumps({**total, "median delay": round(median(delays), 2), "styles": styles}))


if __name__ == "__main__":
    main()
