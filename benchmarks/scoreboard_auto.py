"""`scoreboard --auto` on drawn boards and score bugs of designs that it was not fitted on.

    python -m benchmarks.scoreboard_auto PHOTOS [--designs 200] [--first 0] [--boxes] [--no-sport]

Each design is a clip of three seconds, read with its `--sport`. The last published values are compared with its last
picture. A value that is stale or was never published is missing. Clips with no board come on top of `--designs`. It
needs the fonts and packages of models/README.md. With `--boxes` it reads the boards alone, from boxes as loose as a
user draws them.
"""

import argparse
import random
import time
from collections import Counter, defaultdict
from pathlib import Path

from models.scoreboard.designs import Shot, kind_of, shot, sport_of
from streamtext.frame import Frame
from streamtext.geometry import Box
from streamtext.jobs.scoreboard.job import Scoreboard
from streamtext.jobs.scoreboard.labels import meaning_of, numbers_in_text
from streamtext.jobs.scoreboard.layout import Field, Layout
from streamtext.jobs.scoreboard.rules import digits_of
from streamtext.jobs.scoreboard.sports import ANY_TIMED
from streamtext.settings import Settings

SECONDS, RATE, DRAWN = 3, 10, 2  # frames a second, and new pictures a second
MAIN = "clock", "home", "away"
SHARED = {"count": ("balls", "strikes"), "runs_wickets": ("runs", "wickets"), "wickets_runs": ("wickets", "runs")}
SYNONYMS = {"play_clock": "shot_clock", "outs_lamps": "outs"}
UNRECORDED = "down", "to_go"  # the designs draw them, and keep no note of their values
GROUPS = dict.fromkeys(("", "clock", "runs", "wickets"), "clocks and scores") | dict.fromkeys(
    ("_name", "batting"), "names"
)


def field_of(role: str) -> str:
    """`away_sets` for `sets_1`, and `home` for `score_0`."""
    stem, _, side = role.rpartition("_")
    return (
        f"{('home', 'away')[int(side)]}_{stem}".removesuffix("_score") if side.isdecimal() else SYNONYMS.get(role, role)
    )


def shown_in(picture: Shot) -> dict[str, str]:
    shown: dict[str, str] = {}
    for mark in picture.marks:
        if mark.role in SHARED:
            shown.update(zip(SHARED[mark.role], numbers_in_text(mark.text), strict=True))
        elif mark.role and meaning_of(mark.text) not in ("home", "away"):
            shown[field_of(mark.role)] = mark.text
    return shown


def is_right(name: str, said: str, shown: str) -> bool:
    if name in MAIN:  # a colon before tenths is published as a point
        return said == (shown.replace(":", ".") if shown[-2:-1] == ":" else shown)
    if name in ("period", "outs", "overs"):
        return numbers_in_text(said)[:1] == numbers_in_text(shown)[:1]
    if name == "shot_clock":
        return digits_of(said) == digits_of(shown)
    return [*filter(str.isalnum, said.casefold())] == [*filter(str.isalnum, shown.casefold())]


def loosely_drawn(picture: Shot, seed: int) -> Layout:
    """Upright boxes around the clock and the scores, which may take in parts of frames and labels."""
    pick, fields = random.Random(seed), {}
    for mark in picture.marks:
        if (name := field_of(mark.role)) in MAIN:
            room = 0.7 * (len(mark.text) == 1) + 0.4 * mark.text.startswith("1")
            slack = (
                -room - pick.uniform(0.08, 0.4),
                -pick.uniform(0.05, 0.3),
                pick.uniform(0.08, 0.4),
                pick.uniform(0.05, 0.3),
            )
            box = Box(*(edge + share * mark.quad.height for edge, share in zip(mark.box, slack, strict=True)))
            fields[name] = Field(ANY_TIMED.fields[name].kind, box.snapped().clipped(Box.of(picture.picture)))
    return Layout(fields)


def watch(seed: int, photos: Path, *, boxes: bool, sport: str) -> tuple[dict[str, str], dict[str, str], float]:
    """What was last published, what was last shown, and the CPU time."""
    pictures = [shot(seed, index / DRAWN, photos) for index in range(SECONDS * DRAWN)]
    layout = loosely_drawn(pictures[0], seed) if boxes else None
    job, began = Scoreboard(layout, Settings(reader="builtin"), sport=sport), time.process_time()
    for index in range(SECONDS * RATE):
        job.process(Frame.from_array(pictures[index * DRAWN // RATE].picture, index / RATE))
    state = job.publisher.state
    said = {SYNONYMS.get(name, name): text for name, text in state.fields.items() if text and name not in state.stale}
    said = {name: text for name, text in said.items() if name not in UNRECORDED}
    shown = {name: text for name, text in shown_in(pictures[-1]).items() if name in MAIN or not boxes}
    return said, shown, time.process_time() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--designs", type=int, default=200)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--boxes", action="store_true")
    parser.add_argument("--no-sport", action="store_true")
    arguments = parser.parse_args()
    rows, costs = defaultdict[str, Counter[str]](Counter), []
    every = range(arguments.first, arguments.first + arguments.designs * 10 // 9)
    seeds = [seed for seed in every if kind_of(seed) == "board" or not arguments.boxes]
    for seed in seeds:
        said, shown, cost = watch(
            seed, arguments.photos, boxes=arguments.boxes, sport="" if arguments.no_sport else sport_of(seed)
        )
        costs.append(cost)
        for name in sorted(said.keys() | shown.keys()):
            right = name in said and name in shown and is_right(name, said[name], shown[name])
            outcome = "right" if right else "wrong" if name in said else "missing"
            for row in (
                "all",
                f"of {kind_of(seed)}",
                GROUPS.get(name.removeprefix("home").removeprefix("away"), "others"),
            ):
                rows[row].update([outcome, *["shown"] * (name in shown)])
            if not right:
                print(f"{seed} {kind_of(seed)}: {name} is {shown.get(name)}, published {said.get(name)}", flush=True)
    print(f"{'':<20}{'shown':>7}{'right':>7}{'missing':>9}{'wrong':>7}")
    for row, counts in sorted(rows.items()):
        print(f"{row:<20}{counts['shown']:>7}{counts['right']:>7}{counts['missing']:>9}{counts['wrong']:>7}")
    print(f"{len(seeds)} clips, {sum(costs) / len(costs):.2f} CPU seconds each")


if __name__ == "__main__":
    main()
