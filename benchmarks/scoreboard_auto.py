"""`scoreboard --auto` on drawn boards and score bugs of designs that it was not fitted on.

    python -m benchmarks.scoreboard_auto PHOTOS [--designs 200] [--first 0] [--boxes]

Each design is a clip of three seconds, whose last published values are compared with its last picture. A value that is
stale or was never published is missing. Clips with no board come on top of `--designs`. It needs the fonts and
packages of models/README.md. With `--boxes` it reads the boards alone, from boxes as loose as a user draws them.
"""

import argparse
import random
import time
from collections import Counter, defaultdict
from pathlib import Path

from models.scoreboard.designs import Shot, kind_of, shot
from streamtext.frame import Frame
from streamtext.geometry import Box
from streamtext.jobs.scoreboard.finding.proposal import KINDS
from streamtext.jobs.scoreboard.job import Scoreboard
from streamtext.jobs.scoreboard.labels import meaning_of
from streamtext.jobs.scoreboard.layout import Field, Layout
from streamtext.jobs.scoreboard.rules import digits_of
from streamtext.settings import Settings

SECONDS, RATE, DRAWN = 3, 10, 2  # frames a second, and new pictures a second
NAMES = {"score_0": "home", "score_1": "away", "name_0": "home_name", "name_1": "away_name"}
MAIN = "clock", "home", "away"


def shown_in(picture: Shot) -> dict[str, str]:
    shown = {NAMES.get(mark.role, mark.role): mark.text for mark in picture.marks if mark.role}
    return {name: text for name, text in shown.items() if meaning_of(text) not in ("home", "away")}


def is_right(name: str, said: str, shown: str) -> bool:
    if name in MAIN:  # a colon before tenths is published as a point
        return said == (shown.replace(":", ".") if shown[-2:-1] == ":" else shown)
    if name == "shot_clock":
        return digits_of(said) == digits_of(shown)
    return said.casefold().replace(" ", "") == shown.casefold().replace(" ", "")


def loosely_drawn(picture: Shot, seed: int) -> Layout:
    """Upright boxes around the clock and the scores, which may take in parts of frames and labels."""
    pick, fields = random.Random(seed), {}
    for mark in picture.marks:
        if (name := NAMES.get(mark.role, mark.role)) in MAIN:
            room = 0.7 * (len(mark.text) == 1) + 0.4 * mark.text.startswith("1")
            slack = (
                -room - pick.uniform(0.08, 0.4),
                -pick.uniform(0.05, 0.3),
                pick.uniform(0.08, 0.4),
                pick.uniform(0.05, 0.3),
            )
            box = Box(*(edge + share * mark.quad.height for edge, share in zip(mark.box, slack, strict=True)))
            fields[name] = Field(KINDS[name], box.snapped().clipped(Box.of(picture.picture)))
    return Layout(fields)


def watch(seed: int, photos: Path, *, boxes: bool) -> tuple[dict[str, str], dict[str, str], float]:
    """What was last published, what was last shown, and the CPU time."""
    pictures = [shot(seed, index / DRAWN, photos) for index in range(SECONDS * DRAWN)]
    layout = loosely_drawn(pictures[0], seed) if boxes else None
    job, began = Scoreboard(layout, Settings(reader="builtin")), time.process_time()
    for index in range(SECONDS * RATE):
        job.process(Frame.from_array(pictures[index * DRAWN // RATE].picture, index / RATE))
    state = job.publisher.state
    said = {name: text for name, text in state.fields.items() if text and name not in state.stale}
    shown = {name: text for name, text in shown_in(pictures[-1]).items() if name in MAIN or not boxes}
    return said, shown, time.process_time() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--designs", type=int, default=200)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--boxes", action="store_true")
    arguments = parser.parse_args()
    rows, costs = defaultdict[str, Counter[str]](Counter), []
    every = range(arguments.first, arguments.first + arguments.designs * 10 // 9)
    seeds = [seed for seed in every if kind_of(seed) == "board" or not arguments.boxes]
    for seed in seeds:
        said, shown, cost = watch(seed, arguments.photos, boxes=arguments.boxes)
        costs.append(cost)
        for name in sorted(said.keys() | shown.keys()):
            right = name in said and name in shown and is_right(name, said[name], shown[name])
            outcome = "right" if right else "wrong" if name in said else "missing"
            for row in ("clocks and scores", f"  of {kind_of(seed)}s") if name in MAIN else (name,):
                rows[row].update([outcome, *["shown"] * (name in shown)])
            if name in MAIN and not right:
                print(f"{seed} {kind_of(seed)}: {name} is {shown.get(name)}, published {said.get(name)}", flush=True)
    print(f"{'':<20}{'shown':>7}{'right':>7}{'missing':>9}{'wrong':>7}")
    for row, counts in sorted(rows.items()):
        print(f"{row:<20}{counts['shown']:>7}{counts['right']:>7}{counts['missing']:>9}{counts['wrong']:>7}")
    print(f"{len(seeds)} clips, {sum(costs) / len(costs):.2f} CPU seconds each")


if __name__ == "__main__":
    main()
