"""Thesis table 3.1: how well each texture descriptor tells windows of text from the other candidates' windows."""

import argparse
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.real import is_held_out, load_grey
from models.svm import fit
from models.verifier import pool, sort_candidates
from streamtext.detection.papers import texture
from streamtext.detection.papers.mgd.candidates import candidates
from streamtext.detection.papers.verification import windows
from streamtext.evaluation.icdar import labelled_pictures
from streamtext.frame import Frame
from streamtext.geometry import Box, Image

DESCRIPTORS = {"IT-LBP": texture.it_lbp, "T-LBP": texture.t_lbp, "eLBP": texture.elbp, "LBP": texture.lbp}
COUNTS = (2580, 3420)  # 6000 windows, with text and the rest in the thesis's proportion


class Sorted(NamedTuple):
    luma: Image
    boxes: tuple[list[Box], list[Box]]  # text, and the rest


def sorted_candidates(folder: Path) -> list[Sorted]:
    labelled = labelled_pictures(folder)
    pages = ((load_grey(path), labelled[path]) for path in sorted(labelled, key=is_held_out))
    return [Sorted(luma, sort_candidates(candidates(Frame(luma)), [w.box for w in words])) for luma, words in pages]


def sample(pages: Sequence[Sorted], descriptor: texture.Descriptor) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    random = np.random.default_rng(0)
    text, other = (
        pool([line for page in pages for line in windows(page.luma, page.boxes[kind], descriptor)], 6, random)[:count]
        for kind, count in enumerate(COUNTS)
    )
    return np.vstack([text, other]), np.arange(len(text) + len(other)) < len(text)


def best_parameters(features: NDArray[np.float32], labels: NDArray[np.bool_]) -> dict[str, float]:
    """A grid search that learns from a quarter of the training windows and is judged on another."""

    def accuracy(parameters: dict[str, float]) -> float:
        svm = fit(features[::4], labels[::4], standardise=False, **parameters)
        return np.mean((svm.decide(features[1::4]) > 0) == labels[1::4])

    return max(({"penalty": c, "sharpness": s} for c, s in product((3, 30), (0.1, 0.3, 1))), key=accuracy)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="pictures beside ICDAR label files; half train and half test")
    pages = sorted_candidates(parser.parse_args().folder)
    print("| descriptor | histograms | accuracy | text recall | text precision | non-text error |")
    for name, descriptor in DESCRIPTORS.items():
        (features, labels), (unseen, truth) = sample(pages[::2], descriptor), sample(pages[1::2], descriptor)
        for form, power in (("plain", 2), ("square roots", 1)):
            svm = fit(features**power, labels, standardise=False, **best_parameters(features**power, labels))
            said = svm.decide(unseen**power) > 0
            shares = (said == truth, said[truth], truth[said], said[~truth])
            print(f"| {name} | {form} |", " | ".join(f"{100 * share.mean():.1f}" for share in shares), "|", flush=True)


if __name__ == "__main__":
    main()
