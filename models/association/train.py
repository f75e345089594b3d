"""Fits the association on generated scene video.

What the tracker is asked depends on what it has answered. So the first round is answered from the labels, and each
later one by the classifier so far, while the labels still give the right answers (DAgger; Ross et al., 2011).
"""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest.mock import patch

import numpy as np
from numpy.typing import NDArray

from benchmarks.scenes.camera import MOVES, RATE, filmed
from benchmarks.scenes.score import Labels
from benchmarks.scenes.world import KINDS
from models.perceptron import committee, fit, store
from streamtext import Pipeline
from streamtext.settings import ReaderName
from streamtext.sources import open_source
from streamtext.tracking import association
from streamtext.tracking.association import RELATION, Relation, clues
from streamtext.tracking.observation import Observation
from streamtext.tracking.track import Snapshot

FIRST_SEED = 1000  # those below are for development, and those from 10,000 for reports
ROUND = 56  # clips: each kind of world under each movement
HIDDEN = 42  # more, in which something plain passes slowly
LETTER = 0.55  # line heights by which a view must show more, to show more

Pairs = list[tuple[Snapshot, Observation]]


def placed(labels: Labels, seen: Observation) -> tuple[int | None, float, float]:
    """Which text an observation shows, and from where to where, in heights of that text."""
    index = round(seen.moment.time * RATE)
    if (number := labels.under(seen.quad, index)) is None:
        return None, 0, 0
    true = labels.quads[index][number]
    start, end = np.clip(true.span(seen.quad), 0, true.length) / true.height
    return number, start, end


def true_relation(labels: Labels, track: Snapshot, observation: Observation) -> Relation:
    (old, old_start, old_end), (new, start, end) = placed(labels, track.basis), placed(labels, observation)
    if old is None:  # clutter, or text that has no label
        if observation.quad.overlap(track.quad) < 0.5:
            return Relation.UNRELATED
        return Relation.SAME if new is None else Relation.REPLACED
    if old != new:
        return Relation.REPLACED if labels.follows(new, old) else Relation.UNRELATED
    if min(end, old_end) < max(start, old_start) + LETTER and observation.quad.overlap(track.quad) < 0.5:
        return Relation.UNRELATED  # another piece of the line
    gained, lost = max(old_start - start, end - old_end), max(start - old_start, old_end - end)
    return Relation.SAME if max(gained, lost) < LETTER else Relation.MORE if gained > lost else Relation.LESS


def examples(
    video: Path, reader: ReaderName, answer: Callable[[Pairs], NDArray[np.float64]] | None
) -> list[list[float]]:
    """Rows of clues, each ending in the right relation."""
    labels, rows = Labels(video), []

    def relations(pairs: Pairs) -> NDArray[np.float64]:
        truths = [true_relation(labels, *pair) for pair in pairs]
        for (track, observation), truth in zip(pairs, truths, strict=True):
            # A track that has slipped on to another text, and taken its reading too, has no right answer.
            if not track.borne_out or placed(labels, track.basis)[0] == placed(labels, track.latest)[0]:
                rows.append([*clues(track, observation), truth])
        return answer(pairs) if answer else np.eye(len(Relation))[truths]

    pipeline = Pipeline(reader=reader)
    with open_source(video) as source, patch.object(association, "relations", relations):
        for frame in source:
            pipeline.process(frame)
    return rows


def lessons(turn: int) -> Iterator[tuple[int, ReaderName]]:
    """A round of seeds; more of what is rare in one and matters most; and screens with no reader at all."""
    first = FIRST_SEED + ROUND * turn
    yield from ((seed, "builtin") for seed in range(first, first + ROUND))
    for seed in range(2 * first, 2 * (first + ROUND)):
        if kind_of(seed) in ("photograph", "caption"):
            yield seed, "builtin"
    yield from ((seed, "builtin") for seed in range(4 * first, 4 * (first + ROUND)) if kind_of(seed) == "photograph")
    for seed in range(7 * first, 7 * (first + ROUND)):
        if kind_of(seed) in ("screen", "board") and MOVES[seed % len(MOVES)] == "still":
            yield seed, "builtin"
            yield seed, "none"
    for seed in range(first, first + ROUND):
        if kind_of(seed) in ("screen", "caption"):
            yield seed, "none"


def kind_of(seed: int) -> str:
    return KINDS[seed % len(KINDS)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rounds", type=int, default=2, help="of 217 clips each")
    parser.add_argument("--clips", type=Path, default=Path("build/scenes"))
    options, rows = parser.parse_args(), []
    options.clips.mkdir(parents=True, exist_ok=True)
    for turn in range(options.rounds):
        answer = association.relations if turn else None
        for seed, reader in lessons(turn):
            rows += examples(filmed(seed, options.data, options.clips), reader, answer)
        for seed in range(first := FIRST_SEED + HIDDEN * turn, first + HIDDEN):
            video = filmed(seed, options.data, options.clips, ("notices", "signs", "screen")[seed % 3])
            rows += examples(video, "builtin", answer)
        table = np.array(rows)
        fits = [fit(RELATION.name, table[:, :-1], table[:, -1], units=32, ridge=25, seed=seed) for seed in range(4)]
        store(RELATION.file, committee(RELATION.name, fits))


if __name__ == "__main__":
    main()
