"""The assignment problem, for tables in which few pairs are worth anything."""

import numpy as np
from numpy.typing import NDArray


def best_pairs(gains: NDArray[np.float64]) -> dict[int, int]:
    """A column for each row that gets one, so that the sum of their positive `gains` is greatest."""
    rows, columns = np.nonzero(gains > 0)
    if len({*rows.tolist()}) < len(rows) or len({*columns.tolist()}) < len(columns):
        from lap import lapjv

        chosen = lapjv(-gains.clip(0), extend_cost=True)[1]
        return {row: column for row, column in enumerate(chosen.tolist()) if column >= 0 and gains[row, column] > 0}
    return dict(zip(rows.tolist(), columns.tolist(), strict=True))
