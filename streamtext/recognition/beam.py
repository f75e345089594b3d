"""The likeliest texts of a lattice, by CTC prefix beam search."""

from collections import defaultdict
from collections.abc import Callable
from operator import itemgetter

import numpy as np

from streamtext.recognition.lattice import Lattice

WIDTH = 10
WORTH_TRYING = 3e-3  # of the likeliest step's probability


def spellings(lattice: Lattice, may_grow: Callable[[str], bool] = bool) -> list[str]:
    """The likeliest first."""
    probabilities, characters = lattice.probabilities, lattice.characters
    steps: list[list[tuple[float, int]]] = [[] for _ in probabilities]
    columns, indices = np.nonzero(probabilities > WORTH_TRYING * probabilities.max(1, keepdims=True))
    for column, index, chance in zip(
        columns.tolist(), indices.tolist(), probabilities[columns, indices].tolist(), strict=True
    ):
        steps[column].append((chance, index))
    beam = [(("", 0), 1.0)]  # a text and the last character of its path, with their probability
    for choices in filter(None, steps):
        choices = sorted(choices, reverse=True)[:WIDTH]
        grown, least = defaultdict[tuple[str, int], float](float), WORTH_TRYING * beam[0][1] * choices[0][0]
        for (text, last), probability in beam:
            for chance, index in choices:
                if probability * chance < least:
                    break
                is_spare = index == last or (characters[index] == " " and text[-1:] in ("", " "))
                if is_spare or not index:
                    grown[text, index] += probability * chance
                elif may_grow(longer := text + characters[index]):
                    grown[longer, index] += probability * chance
        if not (beam := sorted(grown.items(), key=itemgetter(1), reverse=True)[:WIDTH]):
            break
    return list(dict.fromkeys(text.rstrip(" ") for (text, _), _ in beam))
