"""Prints thesis tables 4.1 (which features matter) and 4.2 (which stages matter) for our data."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from models.mser.train import CHARACTERS, NON_CHARACTERS, Example, train_character
from models.real import is_held_out
from models.regions import TEXT, labelled, sample
from streamtext.detection.papers.lines import merged
from streamtext.detection.papers.mser.detector import MserDetector, surroundings, working_size
from streamtext.detection.papers.mser.features import COLOUR, GEOMETRY, GRADIENT, STROKE, describe
from streamtext.detection.papers.mser.regions import extract
from streamtext.detection.papers.mser.retrieval import grouped
from streamtext.detection.papers.verification import confidences
from streamtext.evaluation.deteval import Tally, match, reported_boxes
from streamtext.frame import Frame
from streamtext.geometry import Box

FEATURE_SETS = {"geometry": GEOMETRY, "+ stroke": STROKE, "+ gradient direction": GRADIENT, "+ colour": COLOUR}


def compare_features(training: Sequence[Example], test: Sequence[Example]) -> None:
    """The thesis gives the accuracy on the training samples. The test samples are drawn in the same proportion."""
    for name, last in FEATURE_SETS.items():
        classifier, accuracies = train_character(training, slice(last.stop)), []
        for examples in (training, test):
            labels = np.concatenate([example.labels for example in examples])
            features = np.vstack([example.regions.features[:, : last.stop] for example in examples])
            text = min(np.count_nonzero(labels == TEXT), CHARACTERS)
            chosen = sample(labels, text, text * NON_CHARACTERS // CHARACTERS)
            accuracies.append(np.mean((classifier.decide(features[chosen]) > 0) == (labels[chosen] == TEXT)))
        print(f"{name:24} training {accuracies[0]:.3f}  test {accuracies[1]:.3f}")


def stage_tallies(detector: MserDetector, frame: Frame, words: Sequence[Box]) -> dict[str, Tally]:
    working, scale = working_size(frame)
    luma = working.luma
    regions, sorting = detector.sort(luma, describe(extract(luma), working.bgr))
    bare, lines = grouped(regions.taken(sorting.classified)), grouped(regions.taken(sorting.with_lines))
    variants = {
        "classifier and grouping": (bare, bare.counts),  # with no verdict, the longer of two lines wins
        "+ retrieval": (lines, lines.counts),
        "+ IT-LBP": (lines, confidences(detector.texture, luma, surroundings(lines.boxes))),
        "+ regularity": (lines, detector.verify(luma, lines)),
    }
    return {name: match(words, reported_boxes(merged(*v, scale, frame.box))) for name, v in variants.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("training", type=Path, help="an ICDAR-format folder to train the feature sets on")
    parser.add_argument("test", type=Path, help="another to measure on")
    options = parser.parse_args()
    test = [Example.of(*picture) for picture in labelled(options.test)]
    training = labelled(options.training, lambda path: not is_held_out(path))
    compare_features([Example.of(*picture) for picture in training], test)
    detector = MserDetector()
    tallies = [stage_tallies(detector, *picture) for picture in labelled(options.test)]
    for name in tallies[0]:
        print(f"{name:24} {Tally.total(picture[name] for picture in tallies)}")


if __name__ == "__main__":
    main()
