"""Runs the small models that models/ fits and stores as arrays."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from streamtext.inference import WEIGHTS


@cache
def weights(file: str, name: str) -> NDArray[np.float64]:
    """An array of an `.npz` file in the wheel, loaded when it is first needed."""
    with np.load(WEIGHTS / file) as stored:
        return stored[name]


def sigmoid(logits: ArrayLike) -> NDArray[np.float64]:
    """Probabilities from logits, in a form that cannot overflow."""
    return (1 + np.tanh(np.asarray(logits, float) / 2)) / 2


class Perceptron(NamedTuple):
    """One hidden layer of rectified units, as models/perceptron.py fits it. The last row of a layer is its bias."""

    file: str
    name: str

    def __call__(self, clues: ArrayLike) -> NDArray[np.float64]:
        """Logits for `(..., clues)`: `(...)` for a question of yes or no, and `(..., classes)` for a choice."""
        hidden, output = (weights(self.file, f"{self.name}.{layer}") for layer in ("hidden", "output"))
        return np.maximum(np.asarray(clues, float) @ hidden[:-1] + hidden[-1], 0) @ output[:-1] + output[-1]


class BoostedTrees(NamedTuple):
    """Gradient-boosted decision trees, as models/trees.py fits them. The children of node `n` are `2n` and `2n + 1`."""

    file: str
    name: str

    def __call__(self, features: ArrayLike) -> NDArray[np.float64]:
        """Logits for `(rows, features)`: `(rows,)` for a question of yes or no, and `(rows, classes)` for a choice."""
        columns, limits, leaves = (
            weights(self.file, f"{self.name}.{part}") for part in ("columns", "limits", "leaves")
        )
        rows, size = np.asarray(features, np.float32), leaves.shape[-1]
        roots = np.arange(0, leaves.size, size)
        nodes = np.ones((len(rows), len(roots)), int)
        for _ in range(size.bit_length() - 1):
            values = np.take_along_axis(rows, columns.take(roots + nodes).astype(int), 1)
            nodes = 2 * nodes + (values > limits.take(roots + nodes))
        return leaves.take(roots + nodes - size).reshape(len(rows), *leaves.shape[:-1]).sum(-1, float)
