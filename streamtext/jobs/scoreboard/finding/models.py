"""The four small models that choose a board's fields. models/scoreboard fits them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from streamtext.fitted import Perceptron

FILE = "scoreboard.npz"
Rows = Sequence[Sequence[float]]


def squashed(rows: Rows) -> NDArray[np.float32]:
    """So that nothing far or large can outweigh the rest. What is unknown is 0."""
    return np.arcsinh(np.nan_to_num(np.array(rows, np.float32)))


def odds_of(name: str, rows: Rows) -> NDArray[np.float64]:
    """One for each row; for `role`, one for each role.

    `sieve`: that a run of glyphs is worth reading. `whole`: that a token is one whole number or name.
    `pair`: that two numbers are the scores. `role`: what another token is, given the scores.
    """
    return np.exp(Perceptron(FILE, name)(squashed(rows)).clip(-30, 30)) if rows else np.empty(0)
