"""The likeliest texts of a lattice, by CTC prefix beam search."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from streamtext.recognition.lattice import Lattice

WIDTH = 12
MOST_TRIED = 8  # characters of a column
WORTH_TRYING = 3e-3  # of the likeliest step's probability

Spelling: TypeAlias = tuple[float, str, tuple[int, ...]]
"""A probability, a text, and a likely path that spells it: the index of a character for each column."""


def spellings(lattice: Lattice, may_grow: Callable[[str], bool] = bool) -> list[Spelling]:
    """The likeliest first. A text comes twice if some of its paths end in a blank and some do not."""
    orders = np.argsort(-lattice.probabilities)[:, :MOST_TRIED]
    columns = np.take_along_axis(lattice.probabilities, orders, 1)
    beam: list[Spelling] = [(1.0, "", ())]
    for indices, chances in zip(orders.tolist(), columns.tolist(), strict=True):
        grown: dict[tuple[str, int], Spelling] = {}
        for probability, text, path in beam:
            for index, chance in zip(indices, chances, strict=True):
                if probability * chance < WORTH_TRYING * beam[0][0] * chances[0]:
                    break
                longer = text if path and path[-1] == index else text + lattice.characters[index]
                if longer == text or may_grow(longer):
                    total, _, likeliest = grown.get((longer, index)) or (0, longer, (*path, index))
                    grown[longer, index] = total + probability * chance, longer, likeliest
        beam = sorted(grown.values(), reverse=True)[:WIDTH]
    return beam
