import numpy as np
import pytest

from streamtext.detection.papers.texture import elbp, it_lbp, lbp, t_lbp, window_features

# i1 to i8 are 0, 15, 80, 40, 100, 45, 50, 120, around a centre of 50.
PATCH = np.array([[0, 15, 80], [40, 50, 100], [45, 50, 120]], np.uint8)
NOISE = np.random.default_rng(0).integers(0, 256, (20, 48), dtype=np.uint8)


def centre_codes(descriptor, patch=PATCH):
    return [int(pattern.codes[1, patch.shape[1] // 2]) for pattern in descriptor(patch)]


def test_lbp_marks_neighbours_at_least_as_bright():
    assert centre_codes(lbp) == [4 + 16 + 64 + 128]  # i3, i5, i7, i8


def test_elbp_marks_differences_of_twenty_either_way():
    assert centre_codes(elbp) == [1 + 2 + 4 + 16 + 128]  # 50, 35, 30, 10, 50, 5, 0, 70


def test_t_lbp_asks_less_of_the_nearer_neighbours():
    patch = np.pad(PATCH, ((0, 0), (1, 1)))
    patch[1, 0], patch[1, 4] = 60, 70  # a difference of 10 counts at i4, but not one step farther out
    assert centre_codes(t_lbp, patch) == [1 + 2 + 8, 1 + 2 + 4 + 32]


def test_it_lbp_at_each_strength():
    # Horizontal differences: 15, 65, 5, 70. Vertical: 40, 5, 20, 20. Diagonal: 85, 10, 120. Anti-diagonal: 25, 50, 35.
    assert centre_codes(it_lbp) == [11, 13, 7, 7, 10, 1, 5, 6, 10, 0, 5, 2, 8, 0, 5, 0]


@pytest.mark.parametrize(("descriptor", "dimensions"), [(lbp, 256), (elbp, 256), (t_lbp, 80), (it_lbp, 192)])
def test_each_window_is_the_histogram_of_its_columns(descriptor, dimensions):
    features = window_features(NOISE, descriptor)
    assert features.shape == (8, dimensions)
    for index, window in enumerate(features):
        columns = slice(4 * index, 4 * index + 20)
        counts = [np.bincount(codes[:, columns].ravel(), minlength=bins) for codes, bins in descriptor(NOISE)]
        assert np.allclose(window, np.concatenate(counts) / 400)


@pytest.mark.parametrize("descriptor", [elbp, t_lbp, it_lbp])
def test_edge_patterns_ignore_polarity(descriptor):
    assert np.array_equal(window_features(NOISE, descriptor), window_features(~NOISE, descriptor))
