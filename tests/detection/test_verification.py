import math

import numpy as np
import pytest

from streamtext.detection.papers.svm import Svm
from streamtext.detection.papers.verification import MOST_WINDOWS, strip, vote, windows
from streamtext.errors import ModelError
from streamtext.geometry import Box

NOISE = np.random.default_rng(0).integers(0, 256, (100, 900), dtype=np.uint8)


def test_svm_sums_its_kernels():
    arrays = {"mean": [1, 1], "scale": [2, 2], "vectors": [[0, 0], [1, 1]], "coefficients": [2, -1]}
    svm = Svm(**{name: np.array(values) for name, values in {**arrays, "gamma": 0.5, "bias": 0.25}.items()})
    decisions = svm.decide(np.array([[1.0, 1.0], [3.0, 1.0]] * 200))  # scaled, these are (0, 0) and (1, 0)
    assert np.allclose(decisions, [2 - math.exp(-1) + 0.25, math.exp(-0.5) + 0.25] * 200)


@pytest.mark.parametrize("content", [None, b"", b"not weights", b"PK\x03\x04 cut short"])
def test_missing_or_damaged_weights_are_named(tmp_path, content):
    if content is not None:
        (tmp_path / "svm.npz").write_bytes(content)
    with pytest.raises(ModelError, match=r"svm\.npz"):
        Svm.load(tmp_path / "svm.npz")


def test_the_middle_window_counts_most():
    side = math.exp(-0.5)
    assert vote(np.array([-1, 2, -1]), np.array([-10, 0, 10])) == pytest.approx((2 - 2 * side) / (1 + 2 * side))


@pytest.mark.parametrize(("box", "width"), [((0, 0, 200, 40), 100), ((5, 5, 6, 90), 20), ((0, 0, 900, 1), 800)])
def test_strips_keep_their_aspect_within_bounds(box, width):
    assert strip(NOISE, Box(*box)).shape == (20, width)


def test_a_box_has_the_same_windows_in_any_company():
    boxes = [Box(x, x, 20 + 21 * x, 12 + 2 * x) for x in range(40)]
    for box, together in zip(boxes, windows(NOISE, boxes), strict=True):
        assert np.array_equal(together.features, windows(NOISE, [box])[0].features)
        assert 1 <= len(together.features) == len(together.distances) <= MOST_WINDOWS
