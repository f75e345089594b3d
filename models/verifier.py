"""Trains the texture classifier of streamtext/detection/papers/verification.py on a detector's own false alarms."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from models.svm import fit
from streamtext.detection.papers.svm import Svm
from streamtext.detection.papers.verification import Windows
from streamtext.evaluation.deteval import LEAST_COVERED, shares
from streamtext.geometry import Box


def sort_candidates(candidates: Sequence[Box], words: Sequence[Box]) -> tuple[list[Box], list[Box]]:
    """Those that fit labelled words, and those that hold next to none. Boxes in between teach nothing."""
    covered, filled = shares(words, candidates)
    fitting, touching = (filled * (covered >= LEAST_COVERED)).sum(0), filled.sum(0)
    return (
        [box for box, share in zip(candidates, fitting, strict=True) if share >= 0.6],
        [box for box, share in zip(candidates, touching, strict=True) if share < 0.15],
    )


def pool(lines: Sequence[Windows], each: int, random: np.random.Generator) -> NDArray[np.float32]:
    """At most `each` windows of every line, in random order."""
    return random.permutation(np.vstack([random.permutation(line.features)[:each] for line in lines]))


def bootstrap(
    text: Sequence[Windows], other: Sequence[Windows], *, size: int = 6000, rounds: int = 3, penalty: float = 3
) -> Svm:
    """Thesis 4.5: train, add the false alarms to the negatives, and train again, up to `size` windows in all.

    `text` and `other` are `verification.windows` of the boxes from `sort_candidates`. About a third of `size`
    become support vectors, of 350 bytes each in the file.
    """
    random = np.random.default_rng(0)
    positives, unseen = pool(text, 4, random)[: size // 2], pool(other, 3, random)
    negatives, unseen = np.split(unseen, [size // 3])
    for round_number in range(1, rounds + 1):
        features = np.vstack([positives, negatives])
        svm = fit(features, np.arange(len(features)) < len(positives), penalty=penalty, standardise=False)
        alarms = np.flatnonzero(svm.decide(unseen) > 0)
        print(f"round {round_number}: {len(features)} windows, {len(alarms)} false alarms among {len(unseen)} more")
        added = alarms[: size // 6 // max(rounds - 1, 1)]
        negatives, unseen = np.vstack([negatives, unseen[added]]), np.delete(unseen, added, axis=0)
    return svm
