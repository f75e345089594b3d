"""Fits the perceptrons that streamtext/fitted.py runs."""

import warnings
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from streamtext import fitted
from streamtext.inference import WEIGHTS

Arrays = dict[str, NDArray[np.float64]]


def fit(
    name: str, clues: ArrayLike, truths: ArrayLike, *, units: int = 12, ridge: float = 3, epochs: int = 0, seed: int = 0
) -> Arrays:
    """The two layers, with the scaling of the clues folded into the first. Classes come in sorted order.

    A set too large for L-BFGS gets so many `epochs` of Adam, whose `ridge` is for each batch of 200.
    """
    clues = np.asarray(clues, np.float32 if epochs else float)
    mean, scale = clues.mean(0), np.maximum(clues.std(0), 1 if epochs else 0.1)  # a rare clue must not be blown up
    solver = "adam" if epochs else "lbfgs"
    model = MLPClassifier((units,), solver=solver, alpha=ridge, max_iter=epochs or 300, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit((clues - mean) / scale, truths)
    (hidden, output), (hidden_bias, output_bias) = model.coefs_, model.intercepts_
    return {
        f"{name}.hidden": np.vstack([hidden / scale[:, None], hidden_bias - (mean / scale) @ hidden]),
        f"{name}.output": np.vstack([output, output_bias]).squeeze(),
    }


def committee(name: str, members: Sequence[Arrays]) -> Arrays:
    """The mean of several fits' logits, as one wider perceptron. It depends less on the luck of a seed."""
    hidden, output = ([member[f"{name}.{layer}"] for member in members] for layer in ("hidden", "output"))
    rows = [*(layer[:-1] for layer in output), [sum(layer[-1] for layer in output)]]
    return {f"{name}.hidden": np.hstack(hidden), f"{name}.output": np.concatenate(rows) / len(members)}


def store(file: str, arrays: Arrays) -> None:
    """Adds them to a file in streamtext/weights, where this process then finds them too."""
    if (path := WEIGHTS / file).exists():
        with np.load(path) as stored:
            arrays = dict(stored) | arrays
    np.savez(path, **arrays)
    fitted.weights.cache_clear()
