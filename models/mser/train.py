"""Trains the three classifiers of the MSER detector on its own regions and lines."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from models import svm
from models.regions import OTHER, TEXT, Labelled, character_labels, fit, line_labels, run_recipe, train_regularity
from models.verifier import bootstrap
from streamtext.detection.papers.grouping import Indices
from streamtext.detection.papers.lines import Lines
from streamtext.detection.papers.mser.detector import (
    CHARACTER_FILE,
    LINE_FILE,
    TEXTURE_FILE,
    surroundings,
    working_size,
)
from streamtext.detection.papers.mser.features import Description, describe
from streamtext.detection.papers.mser.regions import extract
from streamtext.detection.papers.mser.retrieval import counterpart_lines, few_holes, grouped, with_single_characters
from streamtext.detection.papers.svm import Svm
from streamtext.detection.papers.verification import windows
from streamtext.frame import Frame
from streamtext.geometry import Box, Image

CHARACTERS, NON_CHARACTERS = 3403, 5211  # as many as in thesis 4.6


class Example(NamedTuple):
    luma: Image
    words: list[Box]
    regions: Description
    labels: Indices

    @classmethod
    def of(cls, frame: Frame, words: Sequence[Box]) -> "Example":
        frame, scale = working_size(frame)
        regions, scaled = describe(extract(frame.luma), frame.bgr), [word.scaled(scale) for word in words]
        return cls(frame.luma, scaled, regions, character_labels(regions.characters, scaled, frame.luma))

    def lines(self, character: Svm) -> Lines:
        """The candidates, with every wide region let in: the texture classifier has yet to learn from them."""
        regions = self.regions.judged(character.decide(self.regions.features))
        kept = with_single_characters(regions, few_holes(regions) & (regions.characters.evidence > 0))
        kept[counterpart_lines(regions, kept)] = True
        return grouped(regions.taken(kept))


def train_character(examples: Sequence[Example], columns: slice = slice(None)) -> Svm:
    features = np.vstack([example.regions.features[:, columns] for example in examples])
    return fit(features, np.concatenate([example.labels for example in examples]), CHARACTERS, NON_CHARACTERS)


def train_texture(examples: Sequence[Example], candidates: Sequence[Lines]) -> Svm:
    text, other = [], []
    for example, lines in zip(examples, candidates, strict=True):
        labels = line_labels(lines, example.words)
        text += windows(example.luma, surroundings(lines.boxes[labels == TEXT]))
        other += windows(example.luma, surroundings(lines.boxes[labels == OTHER]))
    return bootstrap(text, other)


def train(pictures: Iterable[Labelled], output: Path) -> None:
    examples = [Example.of(*picture) for picture in pictures]
    character = train_character(examples)
    candidates = [example.lines(character) for example in examples]
    line = train_regularity(candidates, [example.words for example in examples])
    texture = train_texture(examples, candidates)
    for classifier, name in ((character, CHARACTER_FILE), (texture, TEXTURE_FILE), (line, LINE_FILE)):
        svm.save(classifier, output / name)


if __name__ == "__main__":
    run_recipe(train, __doc__)
