import math

import numpy as np
import pytest

from streamtext.binarisation.channel_cut import fair_cuts, link_weights, normalised_cut, peaks
from streamtext.binarisation.colour_clusters import (
    cosine,
    euclidean,
    irregularity,
    largest_steps,
    quality,
    three_means,
)


def columns(*colours):
    return np.array(colours, np.float32).T


def test_mean_shift_climbs_to_both_peaks():
    levels = np.arange(256)
    dark, light = (np.exp(-np.square((levels - centre) / 12)) for centre in (60, 190))
    assert peaks(300 * dark + 900 * light) == (60, 190)
    assert peaks(900 * light) == (190, 190)


def test_link_weights_by_hand():
    weights = link_weights(np.array([[10, 10], [18, 40]], np.uint8))
    assert weights[10, 0] == pytest.approx(math.sqrt(2 * 1 / (2 + 2)))
    assert weights[10, 8] == pytest.approx(math.exp(-8 / 16) * math.sqrt(2 * 2 / (2 + 1)))
    assert np.count_nonzero(weights) == 2  # 40 is more than 16 from both


@pytest.mark.parametrize("seed", range(5))
def test_the_cut_is_the_cheapest_by_the_formula(seed):
    channel = np.random.default_rng(seed).integers(100, 160, (30, 30), dtype=np.uint8)
    band, counts = link_weights(channel), np.bincount(channel.ravel(), minlength=256)
    upper = sum(np.diag(band[: 256 - apart, apart], apart) for apart in range(17))
    graph = upper + np.triu(upper, 1).T

    def cost(level):
        cut = graph[: level + 1, level + 1 :].sum()
        return cut / graph[: level + 1].sum() + cut / graph[level + 1 :].sum()

    assert normalised_cut(band, counts) == min(np.flatnonzero(fair_cuts(counts)), key=cost)


def test_a_cut_falls_near_halfway_between_its_sides():
    counts = np.bincount([100, 200], minlength=256)
    assert np.flatnonzero(fair_cuts(counts)).tolist() == list(range(135, 165))


def test_a_stray_pixel_is_not_cut_off_for_free():
    channel = np.repeat(np.array([[50, 120, 120]], np.uint8), 40, axis=0)
    channel[0, 2] = 255
    assert 50 <= normalised_cut(link_weights(channel), np.bincount(channel.ravel(), minlength=256)) < 120


def test_metrics_by_hand():
    pixels, centre = columns((3, 4, 0), (6, 8, 0), (0, 0, 5), (0, 5, 0)), columns((3, 4, 0))
    assert euclidean(pixels, centre)[0] == pytest.approx([0, 25, 50, 10])
    assert cosine(pixels, centre)[0] == pytest.approx([0, 1 - 1 * (1 - 5 / 10), 1, 1 - 0.8])


@pytest.mark.parametrize("metric", [euclidean, cosine])
def test_three_means_finds_three_colours(metric):
    colours = [(10, 20, 30), (90, 140, 100), (250, 240, 200)]
    centres = three_means(np.repeat(columns(*colours), [20, 10, 70], axis=1), metric)
    assert np.allclose(sorted(centres.T.tolist()), colours)


def test_irregularity_does_not_depend_on_scale():
    mask = np.array([[1, 0, 1, 1, 1]], bool)
    assert irregularity(mask) == irregularity(mask.repeat(6, 1)) == abs(1 / 4 - 1 / 2) + abs(3 / 4 - 1 / 2)


def test_quality_is_the_step_at_the_rim_over_the_steps_inside():
    steps = largest_steps(np.dstack([np.array([[0, 4, 4, 104, 104, 104]], np.uint8)] * 3))
    assert steps.tolist() == [[4, 4, 100, 100, 0, 0]]
    assert quality(np.arange(6)[None] < 3, steps) == pytest.approx(100 / 2, rel=1e-2)
