"""Writes training examples for models/highlight from four frames of each menu, with no video and no pipeline.

The lines are the true ones, spoilt as a tracker spoils them. In the same time it gives far more menus than clips do.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from benchmarks.menus.menu import Label
from benchmarks.menus.shot import MenuShot
from streamtext import Box, Frame, Quad
from streamtext.jobs.speech.menu.features import candidates
from streamtext.jobs.speech.menu.highlight import LOOK_BACK_SECONDS, SAMPLE_SECONDS
from streamtext.jobs.speech.menu.history import Change, Sample
from streamtext.jobs.speech.menu.style import styles_of
from streamtext.jobs.speech.sign import SpokenLine

Moment = tuple[int | None, list[Sample], list[Sample]]
"""The highlighted item, unless the highlight is on its way; the samples of the lines; and those just before."""


def detected(label: Label, pick: random.Random) -> Box:
    """With uneven margins, and now and then with the icon or pointer before it."""
    box, height = label.box, label.box.height
    left, top, right, bottom = (height * pick.gauss(mean, 0.05) for mean in (0.15, 0.1, 0.15, 0.1))
    start = label.icon_at if pick.random() < 0.4 and label.icon_at else box.x0
    return Box(start - left, box.y0 - top, box.x1 + right, box.y1 + bottom)


def sampled(shot: MenuShot, time: float, detections: list[float], pick: random.Random) -> list[Sample]:
    """`detections` seeds the box of each line."""
    hand, lines = shot.hand_mask(time), []
    for number, label in enumerate(shot.menu.labels(*shot.menu.state(time))):
        box = detected(label, random.Random(detections[number])).moved(pick.gauss(0, 0.2), pick.gauss(0, 0.2))
        quad = Quad.of(shot.corners(box, time))
        is_hidden = hand[quad.box.slices].sum() / 255 > pick.uniform(0.1, 0.6) * quad.box.area
        lines.append(SpokenLine(quad, id=label.item, hidden=bool(is_hidden)))
    subsampled = cv2.cvtColor(cv2.cvtColor(shot.picture(time), cv2.COLOR_BGR2YUV_I420), cv2.COLOR_YUV2BGR_I420)
    styles = styles_of([line.quad for line in lines], Frame.from_array(subsampled))
    return [Sample(time, line, style) for line, style in zip(lines, styles, strict=True)]


def two_moments(seed: int, data: Path) -> tuple[Moment, Moment]:
    """Mostly on either side of a move, and otherwise around the disturbance."""
    shot, pick = MenuShot(seed, data), random.Random(f"stills {seed}")
    menu, gap = shot.menu, pick.choice(LOOK_BACK_SECONDS) + SAMPLE_SECONDS / 2
    end = shot.disturbed_at + pick.uniform(-0.3, 1)
    if menu.moves and (shot.disturbance == "none" or pick.random() < 0.85):
        end = pick.choice(menu.moves)[0] + pick.uniform(menu.transition + SAMPLE_SECONDS, gap)
    count = len(menu.labels(0, 0, 1))
    detections, moments = [pick.random() for _ in range(count)], []
    for time in end - gap, end:
        _, item, progress = menu.state(time)
        is_settled = progress == 1 and menu.state(time - SAMPLE_SECONDS) == menu.state(time)
        samples = [sampled(shot, each, detections, pick) for each in (time, time - SAMPLE_SECONDS)]
        moments.append((item if is_settled else None, *samples))
        detections = [pick.random() if pick.random() < 0.35 else each for each in detections]
    return moments[0], moments[1]


def examples(first: Moment, second: Moment) -> Iterator[list[float]]:
    """Rows of features, each ending in the right answer. A move is as good backwards as forwards."""
    for (earlier, *then), (item, *now) in (first, second), (second, first):
        changes = [change for change in map(Change, *now, *then) if not change.then.line.hidden]
        for change, partner, features in candidates(changes) if None not in (earlier, item) else ():
            has_received = change.now.line.id == item != earlier
            if not has_received or partner.now.line.id == earlier:
                yield [*features.values(), has_received]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with `photos`, as in models/README.md")
    parser.add_argument("table", type=Path, help="the .npy file to write")
    parser.add_argument("--seed", type=int, default=10_000, help="the first")
    parser.add_argument("--count", type=int, default=3000)
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.count)
    np.save(options.table, np.float32([row for seed in seeds for row in examples(*two_moments(seed, options.data))]))


if __name__ == "__main__":
    main()
