"""Trains the two dictionaries and the line classifier of the CCSWT detector on its own components."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from models import svm
from models.ccswt.ksvd import ksvd
from models.regions import OTHER, TEXT, Labelled, character_labels, run_recipe, sample, train_regularity
from streamtext.detection.papers.ccswt.components import Components
from streamtext.detection.papers.ccswt.detector import (
    BACKGROUND_FILE,
    FONT_FILE,
    LINE_FILE,
    candidates,
    cut,
    working_size,
)
from streamtext.detection.papers.ccswt.sparse import Dictionary
from streamtext.detection.papers.grouping import Indices
from streamtext.frame import Frame
from streamtext.geometry import Box

SAMPLES = 744  # for each dictionary, as in the paper; ten times as many measure no better


class Example(NamedTuple):
    words: list[Box]
    components: Components
    labels: Indices

    @classmethod
    def of(cls, frame: Frame, words: Sequence[Box]) -> "Example":
        frame, scale = working_size(frame)
        found, scaled = candidates(frame, scale), [word.scaled(scale) for word in words]
        return cls(scaled, found._replace(masks=[]), character_labels(found.characters, scaled, frame.luma))


def train(pictures: Iterable[Labelled], output: Path) -> None:
    examples = [Example.of(*picture) for picture in pictures]
    labels = np.concatenate([example.labels for example in examples])
    samples, chosen = np.vstack([example.components.samples for example in examples]), sample(labels, SAMPLES, SAMPLES)
    font, background = (ksvd(samples[chosen[labels[chosen] == label]]).astype(np.float16) for label in (TEXT, OTHER))
    dictionaries = Dictionary(font), Dictionary(background)
    lines = [cut(example.components, *dictionaries).lines for example in examples]
    svm.save(train_regularity(lines, [example.words for example in examples]), output / LINE_FILE)
    np.savez_compressed(output / FONT_FILE, atoms=font)
    np.savez_compressed(output / BACKGROUND_FILE, atoms=background)


if __name__ == "__main__":
    run_recipe(train, __doc__)
