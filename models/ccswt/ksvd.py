"""K-SVD (Aharon, Elad and Bruckstein 2006): a dictionary in which each sample is a sum of a few atoms."""

import numpy as np

from streamtext.detection.papers.ccswt.sparse import ATOMS, Dictionary, combine
from streamtext.detection.papers.grouping import Floats
from streamtext.geometry import Image

POWER_STEPS = 3


def unit(rows: Floats) -> Floats:
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True).clip(1e-9)


def ksvd(samples: Image | Floats, rounds: int = 12, size: int = ATOMS) -> Floats:
    """`size` atoms for the rows of `samples`. Each round codes every sample, then refits each atom to its users."""
    random, signals = np.random.default_rng(0), samples.astype(np.float32)
    # A little noise keeps equal samples, such as plain bars, from starting as equal atoms.
    atoms = unit(signals[random.permutation(max(len(signals), size))[:size] % len(signals)])
    atoms = unit(atoms + random.normal(0, 1e-3, atoms.shape)).astype(np.float32)
    for _ in range(rounds):
        chosen, weights = Dictionary(atoms).code(signals)
        residuals = signals - combine(atoms, chosen, weights)
        worst = iter(np.resize(np.argsort(-np.square(residuals).sum(1)), size))
        for number, atom in enumerate(atoms):
            users, slots = np.nonzero((chosen == number) & (weights != 0))
            if not len(users):
                atom[:] = unit(signals[next(worst)])
                continue
            unexplained = residuals[users] + np.outer(weights[users, slots], atom)
            for _ in range(POWER_STEPS):  # towards the first singular vector; the old atom is a close start
                atom[:] = unit(unexplained @ atom @ unexplained)
            residuals[users] = unexplained - np.outer(unexplained @ atom, atom)
    return atoms
