"""Fits the subtitle job's models on generated clips: which segments make one row, and which rows are subtitles."""

import argparse
import logging
import random
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from models.clips import RATE, Labels, clips_in, frames_of
from models.perceptron import committee, fit, store
from streamtext import Box, Pipeline
from streamtext.fitted import Perceptron, sigmoid
from streamtext.jobs.subtitles.cues import with_rolls_joined
from streamtext.jobs.subtitles.lane import JOINS, MAX_REACH, READS_WORSE, best_runs, join_features, lanes_of
from streamtext.jobs.subtitles.row import Row
from streamtext.jobs.subtitles.segment import Segment
from streamtext.jobs.subtitles.selection import ALONE, IN_CONTEXT, context_features, own_features
from streamtext.tracking.policy import SUBTITLES

VARIANTS = 3  # of each clip
UNKNOWN_SCRIPT = 0.08  # the share of variants whose subtitles no recognizer knows

Example = tuple[list[float], bool]


class Pair(NamedTuple):
    features: list[float]
    is_one_row: bool
    lead: float = 0
    """How much nearer to the truth the bearer's text is than the segment's."""


class Tracked(NamedTuple):
    """What the pipeline made of one clip."""

    labels: Labels
    picture: Box
    segments: list[Segment]

    @classmethod
    def of(cls, video: Path, *, rippled: bool = False) -> "Tracked":
        tracks = []
        pipeline = Pipeline(reader="builtin", policy=SUBTITLES, on_end=tracks.append)
        for frame in frames_of(video, rippled=rippled):
            pipeline.process(frame)
        pipeline.finish()
        segments = [Segment.of(track, track.end.time) for track in tracks if track.end > track.start]
        return cls(Labels(video), frame.box, segments)

    def text_under(self, segment: Segment) -> int | None:
        return self.labels.under(segment.best.quad, round(segment.best.moment.time * RATE))

    def likeness(self, text: str | None, number: int) -> float:
        return SequenceMatcher(None, text or "", self.labels.texts[number], autojunk=False).ratio()

    def pairs(self) -> Iterator[Pair]:
        """Each segment with each bearer near it."""
        for lane in lanes_of(self.segments):
            truths = list(map(self.text_under, lane))
            for at, bearer in permutations(range(len(lane)), 2):
                if abs(at - bearer) > MAX_REACH:
                    continue
                features, number = list(join_features(lane, at, bearer).values()), truths[bearer]
                if number is None or number != truths[at]:
                    yield Pair(features, is_one_row=False)
                else:
                    lead = self.likeness(lane[bearer].text, number) - self.likeness(lane[at].text, number)
                    yield Pair(features, is_one_row=True, lead=lead)

    def rows(self) -> tuple[list[Row], list[bool]]:
        """In the order of their start; and whether each is a subtitle, rather than other text or a mere piece."""
        rows = with_rolls_joined(Row.of(run, None) for lane in lanes_of(self.segments) for run in best_runs(lane))
        return rows, list(map(self._is_subtitle, rows))

    def _is_subtitle(self, row: Row) -> bool:
        index = min(round((row.start + row.end) / 2 * RATE), len(self.labels.quads) - 1)
        number = self.labels.under(row.quad, index)
        cue = next((cue for cue in self.labels.cues if number in cue["rows"]), None)
        if cue is None:
            return False
        is_most = row.duration > 0.3 * (cue["end"] - cue["start"])
        return is_most and (self.likeness(row.text, number) > 0.3 or row.text is None)


def varied(pick: random.Random, rows: list[Row], truths: list[bool], picture: Box) -> tuple[list[Row], list[bool], Box]:
    """The same rows in a slower film with a larger picture, whose cuts often hide that a row was switched."""
    pace, margin, at_cuts = pick.choice([1, 1, 1.5, 2.5]), pick.choice([0, 0, 0.15, 0.4]), pick.choice([0, 0.15, 0.5])
    rows = [
        replace(
            row,
            start=pace * row.start,
            end=pace * row.end,
            switched_on=row.switched_on and pick.random() > at_cuts,
            switched_off=row.switched_off and pick.random() > at_cuts,
        )
        for row in rows
    ]
    if pick.random() < UNKNOWN_SCRIPT:
        unread = {"text": None, "confidence": 0, "unread": "script"}
        rows = [
            replace(row, **unread, probability=pick.uniform(0.3, 1)) if truth else row
            for row, truth in zip(rows, truths, strict=True)
        ]
    return rows, truths, picture.grown(margin * picture.width, margin * picture.height)


def fit_model(model: Perceptron, examples: list[Example], ridge: float) -> None:
    features, truths = zip(*examples, strict=True)
    members = [fit(model.name, features, truths, units=8, ridge=ridge, seed=seed) for seed in range(4)]
    store(model.file, committee(model.name, members))


def fit_all(clips: list[Tracked], rippled: list[Tracked]) -> None:
    """The `rippled` clips teach that two rows may differ although neither can be read."""
    pairs, unclear = ([pair for clip in group for pair in clip.pairs()] for group in (clips, rippled))
    fit_model(JOINS, [(pair.features, pair.is_one_row) for pair in pairs + unclear], ridge=3)
    fit_model(READS_WORSE, [(pair.features, pair.lead > 0) for pair in pairs if pair.lead], ridge=10)
    pick = random.Random(0)
    judged = [(*clip.rows(), clip.picture) for clip in clips]
    tables = [varied(pick, *table) for table in judged if table[0] for _ in range(VARIANTS)]
    own = [[list(own_features(row, picture).values()) for row in rows] for rows, _, picture in tables]
    truths = [truth for _, each, _ in tables for truth in each]
    fit_model(ALONE, list(zip((row for clip in own for row in clip), truths, strict=True)), ridge=40)
    features = [
        [*alone, *context.values()]
        for (rows, _, _), clip in zip(tables, own, strict=True)
        for alone, context in zip(clip, context_features(rows, sigmoid(ALONE(np.array(clip)))), strict=True)
    ]
    fit_model(IN_CONTEXT, list(zip(features, truths, strict=True)), ridge=40)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of clips from benchmarks.captions")
    logging.disable(logging.WARNING)
    videos = list(clips_in(parser.parse_args().folder))
    fit_all([Tracked.of(video) for video in videos], [Tracked.of(video, rippled=True) for video in videos[::4]])


if __name__ == "__main__":
    main()
