"""The likeliest texts of a lattice, by CTC prefix beam search."""

from collections.abc import Callable
from operator import itemgetter

import numpy as np

from streamtext.recognition.lattice import Lattice

WIDTH = 8
WORTH_TRYING = 3e-3  # of the likeliest step's probability


def spellings(lattice: Lattice, may_grow: Callable[[str], bool] = bool) -> dict[str, float]:
    """Each with its probability, short of the paths that were pruned. The likeliest come first."""
    characters = lattice.characters
    beam = [(("", 0), 1.0)]  # a text and the last character of its path, with their probability
    for choices in steps_of(lattice):
        grown: dict[tuple[str, int], float] = {}
        least = WORTH_TRYING * beam[0][1] * choices[0][0]
        for (text, last), probability in beam:
            for chance, index in choices:
                if (joint := probability * chance) < least:
                    break
                if not index or index == last or (characters[index] == " " and text[-1:] in " "):
                    grown[text, index] = grown.get((text, index), 0) + joint
                elif may_grow(longer := text + characters[index]):
                    grown[longer, index] = grown.get((longer, index), 0) + joint
        if not (beam := sorted(grown.items(), key=itemgetter(1), reverse=True)[:WIDTH]):
            break
    found: dict[str, float] = {}
    for (text, _), probability in beam:
        found[text.rstrip(" ")] = found.get(text.rstrip(" "), 0) + probability
    return found


def steps_of(lattice: Lattice) -> list[list[tuple[float, int]]]:
    """For each column, the probabilities that are worth trying and their characters, the likeliest first."""
    probabilities = lattice.probabilities
    columns, indices = np.nonzero(probabilities > WORTH_TRYING * probabilities.max(1, keepdims=True))
    steps: dict[int, list[tuple[float, int]]] = {}
    for column, chance, index in zip(
        columns.tolist(), probabilities[columns, indices].tolist(), indices.tolist(), strict=True
    ):
        steps.setdefault(column, []).append((chance, index))
    return [sorted(choices, reverse=True)[:WIDTH] if len(choices) > 1 else choices for choices in steps.values()]
