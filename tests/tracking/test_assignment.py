from itertools import permutations

import numpy as np
import pytest

from streamtext.tracking.assignment import best_pairs


@pytest.mark.parametrize("seed", range(40))
def test_no_other_pairing_gains_more(seed):
    random = np.random.default_rng(seed)
    gains = random.normal(random.uniform(-1, 0.5), 1, random.integers(0, 5, 2))
    pairs = best_pairs(gains)
    assert len(set(pairs.values())) == len(pairs) and all(gains[pair] > 0 for pair in pairs.items())
    square = np.pad(gains.clip(0), [(0, 4 - side) for side in gains.shape])
    best = max(square[range(4), order].sum() for order in permutations(range(4)))
    assert sum(gains[pair] for pair in pairs.items()) == pytest.approx(best)
