"""Fits the association classifier on generated clips.

What the tracker asks depends on what it has been answered. So the first round is answered from the labels, and each
later one by the classifier so far, while the labels still give the right answers (DAgger; Ross et al., 2011).
"""

import argparse
import logging
import random
from pathlib import Path
from unittest.mock import patch

import numpy as np
from numpy.typing import NDArray

from models import trees
from models.clips import RATE, Labels, clips_in, frames_of
from models.perceptron import store
from streamtext import Frame, Pipeline, Quad
from streamtext.detection import create_detector
from streamtext.tracking import association
from streamtext.tracking.association import RELATION, Pair, Relation
from streamtext.tracking.features import pair_features
from streamtext.tracking.history import History
from streamtext.tracking.observation import Observation
from streamtext.tracking.policy import SCENE, SUBTITLES
from streamtext.tracking.track import LineTrack

LETTER = 0.55  # line heights by which a view must show more, to show more


def placed(labels: Labels, seen: Observation) -> tuple[int | None, float, float]:
    """Which text an observation shows, and from where to where, in heights of that text."""
    index = round(seen.moment.time * RATE)
    if (number := labels.under(seen.quad, index)) is None:
        return None, 0, 0
    true = labels.quads[index][number]
    start, end = np.clip(true.span(seen.quad), 0, true.length) / true.height
    return number, start, end


def relation_of_joined(labels: Labels, best: Observation, observation: Observation) -> Relation | None:
    """None unless one of the two holds several texts, and they have a text or its successor in common."""
    old, new = (labels.all_under(each.quad, round(each.moment.time * RATE)) for each in (best, observation))
    if max(len(old), len(new)) < 2:
        return None
    if any(labels.follows(later, earlier) for later in new - old for earlier in old):
        return Relation.REPLACED
    if not old & new:
        return None
    return Relation.SAME if old == new else Relation.MORE if len(new) > len(old) else Relation.LESS


def true_relation(labels: Labels, track: LineTrack, observation: Observation) -> Relation | None:
    """None where the labels cannot tell."""
    if (relation := relation_of_joined(labels, track.evidence.best, observation)) is not None:
        return relation
    (old, old_start, old_end), (new, start, end) = placed(labels, track.evidence.best), placed(labels, observation)
    is_in_place = observation.quad.overlap(track.quad) > 0.5
    if old is None:  # clutter, or text that has no label
        if not observation.quad.overlap(track.quad):
            return Relation.UNRELATED
        if new is None:
            return Relation.SAME if is_in_place and track.comparison.alike else None
        return Relation.REPLACED if is_in_place and track.evidence.best.legibility < 0.5 and track.shock else None
    if old != new:
        has_gone = old not in labels.quads[round(observation.moment.time * RATE)]
        if new is None or not has_gone or not (is_in_place or labels.follows(new, old)):
            return Relation.UNRELATED if new is not None or not is_in_place else None
        # Once a track has slipped on to its successor, only two clear readings can show it.
        has_slipped = placed(labels, track.latest)[0] != old
        is_clear = all(each.text and each.legibility > 0.9 for each in (track.evidence.best, observation))
        return Relation.REPLACED if is_clear or not has_slipped else None
    if min(end, old_end) < max(start, old_start) + LETTER and not is_in_place:
        return Relation.UNRELATED  # another piece of the line
    gained, lost = max(old_start - start, end - old_end), max(start - old_start, old_end - end)
    return Relation.SAME if max(gained, lost) < LETTER else Relation.MORE if gained > lost else Relation.LESS


def examples(video: Path, pipeline: Pipeline, *, from_labels: bool) -> list[list[float]]:
    """Rows of features, each ending in the right relation."""
    labels, rows = Labels(video), []

    def relations(pairs: list[Pair], frame: Frame, history: History) -> NDArray[np.float64]:
        features = [list(pair_features(*pair, frame, history).values()) for pair in pairs]
        truths = [true_relation(labels, *pair) for pair in pairs]
        rows.extend([*row, truth] for row, truth in zip(features, truths, strict=True) if truth is not None)
        if from_labels:
            return np.eye(len(Relation))[[Relation.UNRELATED if truth is None else truth for truth in truths]]
        return association.probabilities(features)

    with patch.object(association, "relations", relations):
        for frame in frames_of(video, rippled=int(video.stem) % 11 == 0):
            pipeline.process(frame)
    return rows


class Faltering:
    """The detector, but it parts some lines in two, as it does at wide spaces on real footage."""

    def __init__(self, seed: int) -> None:
        self._pick, self._locator = random.Random(seed), create_detector("auto")

    def detect(self, frame: Frame) -> list[Quad]:
        quads = []
        for line in self._locator.detect(frame):
            cut = self._pick.uniform(0.25, 0.75)
            is_parted = line.quad.aspect > 4 and self._pick.random() < 0.35
            quads += [line.quad.part(0, cut - 0.04), line.quad.part(cut + 0.04, 1)] if is_parted else [line.quad]
        return quads


def pipeline_for(video: Path, turn: int) -> Pipeline:
    """Captions are mostly tracked as overlays. Some clips get no recognizer, or a poor detector."""
    number, labels = int(video.stem) + turn, Labels(video)
    is_plain = labels.kind == "messages" or labels.move == "still"
    if number % (3 if is_plain else 13) == 1:
        return Pipeline(reader="none")
    if number % (3 if is_plain else 13) == 2:
        return Pipeline(reader="builtin", detector=Faltering(number))
    return Pipeline(reader="builtin", policy=SUBTITLES if labels.cues and number % 4 else SCENE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="of clips from benchmarks.scenes and benchmarks.captions")
    parser.add_argument("--rounds", type=int, default=3, help="each takes every third clip")
    options, rows = parser.parse_args(), []
    logging.disable(logging.WARNING)
    videos = [video for folder in options.folders for video in clips_in(folder)]
    for turn in range(options.rounds):
        for video in videos[turn :: options.rounds]:
            rows += examples(video, pipeline_for(video, turn), from_labels=not turn)
        fit_on(np.array(rows))


def fit_on(table: NDArray[np.float64]) -> None:
    store(RELATION.file, trees.fit(RELATION.name, table[:, :-1], table[:, -1], count=120, share=0.3, depth=5))


if __name__ == "__main__":
    main()
