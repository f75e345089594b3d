"""Which frames belong to a fade."""

from types import SimpleNamespace

import pytest

from streamtext.tracking.change import Comparison
from streamtext.tracking.dating import fade_length


@pytest.mark.parametrize(
    ("gains", "length"),
    [((1, 0.75, 0.5, 0.25, 0), 3), ((1, 0.4, 0.2, 0.1, 0), 3), ((1, 0.3, 0.3), 0), ((1, 0.16, 0.12, 0.08, 0.04), 0)],
    ids=["even", "eased", "other text", "background that drifts after a cut"],
)
def test_the_length_of_a_fade(gains, length):
    assert fade_length([SimpleNamespace(comparison=Comparison(gain=gain)) for gain in gains]) == length
