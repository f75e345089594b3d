"""Scores the MGD detector without its departures from the thesis, then adds them one by one."""

import argparse
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import compress
from pathlib import Path

import numpy as np

from models.mgd.descriptors import sorted_candidates
from models.real import load_grey
from models.verifier import bootstrap
from streamtext.detection import Detection
from streamtext.detection.papers.mgd import MgdDetector
from streamtext.detection.papers.mgd.candidates import at_one_scale, candidates
from streamtext.detection.papers.mgd.integration import SAME_TEXT, detection, integrate
from streamtext.detection.papers.mgd.letters import rows
from streamtext.detection.papers.svm import Svm
from streamtext.detection.papers.texture import STEP, window_features
from streamtext.detection.papers.verification import confidences, strip, windows
from streamtext.evaluation.deteval import Tally, match, reported_boxes
from streamtext.evaluation.icdar import labelled_pictures
from streamtext.frame import Frame
from streamtext.geometry import Box, Image


def printed_vote(svm: Svm, luma: Image, box: Box) -> float:
    """(3.3.5) with sigma = 10."""
    decisions = svm.decide(np.sqrt(window_features(strip(luma, box))))
    distances = (np.arange(len(decisions)) - (len(decisions) - 1) / 2) * STEP
    return decisions @ np.exp(-np.square(distances / 10) / 2)


def united(boxes: Iterable[Box]) -> list[Detection]:
    """(3.2.39): any two that overlap become the box around both."""
    kept: list[Box] = []
    for box in boxes:
        while overlapping := [other for other in kept if other.overlap(box) > SAME_TEXT]:
            kept, box = [other for other in kept if other not in overlapping], Box.around([box, *overlapping])
        kept.append(box)
    return [Detection(box.quad, 1) for box in kept]


def variants(frame: Frame, coarse_svm: Svm, detector: MgdDetector) -> Iterator[tuple[str, list[Detection]]]:
    luma, coarse = frame.luma, candidates(frame)
    yield "one scale", united(box for box in at_one_scale(luma) if printed_vote(coarse_svm, luma, box) >= 0)
    yield "all scales", united(box for box in coarse if printed_vote(coarse_svm, luma, box) >= 0)
    yield "wide vote", united(compress(coarse, confidences(coarse_svm, luma, coarse) >= 0))
    found = rows(luma, coarse)
    lines = integrate(found, confidences(detector.texture, luma, [row.box for row in found]))
    yield "fitted boxes", [detection(line, frame.box)._replace(words=()) for line in lines]
    final = detector.detect(frame)
    yield "line classifier", [line._replace(words=()) for line in final]
    yield "word boxes", final


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path, help="an ICDAR folder, to train a texture classifier on coarse boxes")
    parser.add_argument("test", type=Path, help="an ICDAR folder to score on")
    options = parser.parse_args()
    pages, detector, tallies = sorted_candidates(options.train), MgdDetector(), defaultdict(list)
    svm = bootstrap(*([line for page in pages for line in windows(page.luma, page.boxes[kind])] for kind in (0, 1)))
    for path, words in labelled_pictures(options.test).items():
        for name, found in variants(Frame(load_grey(path)), svm, detector):
            tallies[name].append(match([word.box for word in words], reported_boxes(found)))
    for name, parts in tallies.items():
        print(f"{name:16} {Tally.total(parts)}")


if __name__ == "__main__":
    main()
