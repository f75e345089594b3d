"""Trains the two classifiers of the MGD detector on its own candidates."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from models import svm
from models.real import is_held_out, load_grey
from models.verifier import bootstrap, sort_candidates
from streamtext.detection.papers.mgd.candidates import candidates
from streamtext.detection.papers.mgd.detector import LINE_FILE, TEXTURE_FILE, line_features, working_size
from streamtext.detection.papers.mgd.letters import LetterRow, rows
from streamtext.detection.papers.svm import Svm
from streamtext.detection.papers.verification import confidences, windows
from streamtext.errors import StreamtextError, UsageError
from streamtext.evaluation.deteval import LEAST_COVERED, shares
from streamtext.evaluation.icdar import labelled_pictures
from streamtext.frame import Frame
from streamtext.geometry import Box, Image

FOLDS = 3
MOST_ROWS = 11_000


class Example(NamedTuple):
    luma: Image
    words: list[Box]
    rows: list[LetterRow]

    @classmethod
    def load(cls, path: Path, words: Sequence[Box] = ()) -> "Example":
        frame, factor = working_size(Frame(load_grey(path)))
        return cls(frame.luma, [word.scaled(1 / factor) for word in words], rows(frame.luma, candidates(frame)))

    @property
    def boxes(self) -> list[Box]:
        return [row.box for row in self.rows]

    def are_lines(self) -> NDArray[np.bool_]:
        """Which rows are mostly words at their full height. Half a line, or two lines, is not one."""
        words, boxes = np.array(self.words).reshape(-1, 1, 4), np.array(self.boxes).reshape(1, -1, 4)
        word_heights, heights = words[..., 3] - words[..., 1], boxes[..., 3] - boxes[..., 1]
        shared = np.minimum(words[..., 3], boxes[..., 3] + 1) - np.maximum(words[..., 1], boxes[..., 1] - 1)
        filled = shares(self.words, [box.grown(1, 1) for box in self.boxes])[1] * (
            shared >= LEAST_COVERED * word_heights
        )
        return (filled.sum(0) > 0.5) & ((filled > 0) & (heights < 1.5 * word_heights + 1)).any(0)


def labelled_examples(folder: Path, *, held_out: bool) -> list[Example]:
    labelled = labelled_pictures(folder).items()
    return [Example.load(path, [w.box for w in words]) for path, words in labelled if is_held_out(path) == held_out]


def train_texture(examples: Sequence[Example]) -> Svm:
    text, other = [], []
    for example in examples:
        fitting, empty = sort_candidates(example.boxes, example.words)
        text += windows(example.luma, fitting)
        other += windows(example.luma, empty)
    if not text or not other:
        raise UsageError(
            f"too little to learn from: {len(text)} candidates on labelled words and {len(other)} off them"
        )
    return bootstrap(text, other)


def train_line(examples: Sequence[Example]) -> Svm:
    """Each picture's texture votes come from a classifier that has not seen it, as they will in use."""
    features, labels = [], []
    for fold in range(FOLDS):
        texture = train_texture([example for index, example in enumerate(examples) if index % FOLDS != fold])
        for example in examples[fold::FOLDS]:
            features.extend(line_features(example.rows, confidences(texture, example.luma, example.boxes)))
            labels.extend(example.are_lines())
    chosen = np.random.default_rng(0).permutation(len(labels))[:MOST_ROWS]
    return svm.fit(np.array(features)[chosen], np.array(labels)[chosen], penalty=2, sharpness=0.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="pictures beside ICDAR label files")
    parser.add_argument("--no-text", type=Path, metavar="FOLDER", help="JPEG pictures that hold no text")
    parser.add_argument("--output", type=Path, default=Path("streamtext/weights"))
    options = parser.parse_args()
    try:
        examples = [example for folder in options.folders for example in labelled_examples(folder, held_out=False)]
        photos = sorted(options.no_text.glob("*.jpg")) if options.no_text else []
        examples += [Example.load(path) for path in photos if not is_held_out(path)]
        line, texture = train_line(examples), train_texture(examples)
    except (StreamtextError, OSError) as error:
        parser.error(str(error))
    svm.save(texture, options.output / TEXTURE_FILE)
    svm.save(line, options.output / LINE_FILE)


if __name__ == "__main__":
    main()
