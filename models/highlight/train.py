"""Fits the highlight classifier on generated menus: stills, and clips as the pipeline tracks them."""

import argparse
import json
import logging
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from models import perceptron, trees
from models.clips import RATE, clips_in
from models.perceptron import store
from streamtext import Pipeline, Quad
from streamtext.jobs.speech.menu.features import Candidate
from streamtext.jobs.speech.menu.highlight import NETWORK, TREES, HighlightWatcher, compressed
from streamtext.jobs.speech.menu.history import Sample
from streamtext.jobs.speech.signs import Signs
from streamtext.sources import open_source


def candidates_in(video: Path) -> Iterator[Candidate]:
    pipeline, signs, watcher = Pipeline(reader="builtin"), Signs(), HighlightWatcher()
    with open_source(video) as source:
        for frame in source:
            in_view = signs.update(pipeline.process(frame), frame.box)
            if watcher.sample([each.sign for each in in_view], frame):
                yield from watcher.candidates()


def has_received(candidate: Candidate, labels: dict) -> bool | None:
    """Whether the highlight has come to that line. None if either answer will do: it is on its way, or is another's."""
    if not labels.get("moves"):
        return False
    now, before_now, then, _ = candidate.line
    if item_at(now, labels) == item_at(then, labels) or not is_highlighted(now, labels):
        return False
    moved_at = max(move["time"] for move in labels["moves"] if move["time"] <= now.time + 1e-6)
    has_arrived = before_now.time >= moved_at + labels["transition"]
    return True if has_arrived and is_highlighted(candidate.partner.then, labels) else None


def item_at(sample: Sample, labels: dict) -> int:
    return labels["frames"][round(sample.time * RATE)][0]


def is_highlighted(sample: Sample, labels: dict) -> bool:
    _, corners = labels["frames"][round(sample.time * RATE)]
    return sample.line.quad.overlap(Quad(*map(tuple, corners))) > 0.6


def examples(video: Path) -> list[list[float]]:
    """Rows of features, each ending in the right answer. Half of them will do, since neighbours are alike."""
    labels = json.loads(video.with_suffix(".json").read_text())
    rows = ([*each.features.values(), has_received(each, labels)] for each in candidates_in(video))
    return random.Random(0).sample(known := [row for row in rows if row[-1] is not None], len(known) // 2)


def fit_on(table: NDArray[np.float32]) -> None:
    features, truths = table[:, :-1], table[:, -1]
    store(TREES.file, trees.fit(TREES.name, features, truths, count=250, share=0.15, depth=6))
    network = perceptron.fit(NETWORK.name, compressed(features), truths, units=128, ridge=0.01, epochs=25)
    store(NETWORK.file, {name: layer.astype(np.float32) for name, layer in network.items()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stills", type=Path, help="a table from benchmarks.menus.stills")
    parser.add_argument("folders", type=Path, nargs="+", help="of clips from benchmarks.menus and benchmarks.scenes")
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    rows = [row for folder in options.folders for video in clips_in(folder) for row in examples(video)]
    fit_on(np.vstack([np.load(options.stills), rows], dtype=np.float32))


if __name__ == "__main__":
    main()
