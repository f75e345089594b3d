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


class Perceptron(NamedTuple):
    """One hidden layer of rectified units, as models/perceptron.py fits it. The last row of a layer is its bias."""

    file: str
    name: str

    def __call__(self, clues: ArrayLike) -> NDArray[np.float64]:
        """Logits for `(..., clues)`: `(...)` for a question of yes or no, and `(..., classes)` for a choice."""
        hidden, output = (weights(self.file, f"{self.name}.{layer}") for layer in ("hidden", "output"))
        return np.maximum(np.asarray(clues, float) @ hidden[:-1] + hidden[-1], 0) @ output[:-1] + output[-1]
