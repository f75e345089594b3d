"""The four small models that choose a board's fields. models/scoreboard fits them, and stores their features' names."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from streamtext.fitted import BoostedTrees, Perceptron, weights

FILE = "scoreboard.npz"


Features = dict[str, NDArray[np.float64]]
"""A column for each feature's name, with a row for each example."""


def named(prefix: str, names: Iterable[str], table: ArrayLike) -> Features:
    """The columns of `table`."""
    columns = zip(names, np.asarray(table, float).T, strict=True)
    return {f"{prefix}.{name}" if prefix else name: column for name, column in columns}


def squashed(rows: ArrayLike) -> NDArray[np.float32]:
    """So that nothing far or large can outweigh the rest. What is unknown is 0."""
    return np.arcsinh(np.nan_to_num(np.array(rows, np.float32)))


def odds_of(name: str, features: Features) -> NDArray[np.float64]:
    """One for each row; for `role`, one for each role.

    `sieve`: that a run of glyphs is worth reading. `whole`: that a token is one whole number or name.
    `pair`: that two numbers are the scores. `role`: what another token is, given the scores.
    """
    rows = squashed([features[feature] for feature in weights(FILE, f"{name}.features").tolist()]).T
    model = BoostedTrees if name == "whole" else Perceptron
    return np.exp(model(FILE, name)(rows).clip(-30, 30))
