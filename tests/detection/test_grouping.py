from itertools import combinations

import numpy as np
import pytest

from streamtext.detection.papers.grouping import Pairs, chains, level, neighbours
from streamtext.detection.papers.lines import MARGIN, Lines, merged, regularity, words
from streamtext.detection.papers.outline import outline_step
from streamtext.geometry import Box
from tests.detection.regions import characters, row

PICTURE = Box(-100, -100, 1000, 1000)


def pair_set(pairs):
    return {tuple(sorted(pair)) for pair in zip(*pairs, strict=True)}


@pytest.mark.parametrize("seed", range(5))
def test_neighbours_are_what_comparing_every_pair_gives(seed):
    random = np.random.default_rng(seed)
    corners = random.integers(0, (400, 60), (60, 2))
    found = characters(
        np.hstack([corners, corners + random.integers(5, 40, (60, 2))]), planes=random.integers(0, 2, 60)
    )

    def are_neighbours(i, j):
        one, other = Box(*found.boxes[i]), Box(*found.boxes[j])
        low, high = sorted([one.height, other.height])
        shared = one.clipped(other)
        return found.planes[i] == found.planes[j] and shared.height > 0 and low > high / 2 and -shared.width <= 2 * high

    assert pair_set(neighbours(found)) == {pair for pair in combinations(range(60), 2) if are_neighbours(*pair)}


@pytest.mark.parametrize(("drop", "expected"), [(9, {(0, 1)}), (10, set())])
def test_level_boxes_reach_below_each_others_middle(drop, expected):
    found = characters([(0, 0, 10, 20), (12, drop, 22, drop + 20)])
    assert pair_set(level(found, neighbours(found))) == expected


@pytest.mark.parametrize("seed", range(10))
def test_chains_are_the_transitive_closure(seed):
    pairs = Pairs(*np.random.default_rng(seed).integers(0, 30, (2, 22)))
    linked = np.eye(30)
    linked[pairs.left, pairs.right] = linked[pairs.right, pairs.left] = 1
    groups = chains(30, pairs)
    assert np.array_equal(groups[:, None] == groups, np.linalg.matrix_power(linked, 30) > 0)


def test_outline_step_is_the_mean_over_facing_pixels():
    luma = np.array([[0, 90, 80, 0], [70, 100, 100, 60], [0, 50, 10, 0]], np.uint8)
    mask = np.pad(np.ones((1, 2), np.uint8), 1)
    assert outline_step(mask, luma, 0, 0) == pytest.approx((10 + 20 + 30 + 40 + 50 + 90) / 6)
    assert outline_step(mask, ~luma, 0, 0) == pytest.approx(-40)


def test_words_part_at_spaces_but_not_in_widely_set_letters():
    assert words(np.array(row(3) + row(2, left=46), float)) == [Box(0, 0, 34, 20), Box(46, 0, 68, 20)]
    assert words(np.array(row(5, gap=12), float)) == [Box(0, 0, 98, 20)]


def test_a_lone_character_is_a_line_only_if_it_is_wide():
    lines = Lines(characters([*row(2), (0, 50, 10, 70), (0, 100, 60, 120)]), np.array([0, 0, 1, 2]))
    assert lines.without_strays().boxes.tolist() == [[0, 0, 22, 20], [0, 100, 60, 120]]


def test_regularity_of_an_even_row():
    features = regularity(Lines(characters(row(4)), np.zeros(4, np.intp)))[0]
    assert features[:5] == pytest.approx([np.log(4), np.log(46 / 20), np.log(20), np.log(40 / 46), 0])
    assert features[7::2] == pytest.approx(0), "nothing varies"


def test_merging_completes_a_line_and_drops_what_lies_inside_it():
    start, end, holes, refused = row(4), row(4, left=24), [(3, 8, 7, 14), (15, 8, 19, 14)], row(3, top=100)
    lines = Lines(characters(start + end + holes + refused), np.repeat(np.arange(4), [4, 4, 2, 3]))
    [found] = merged(lines, np.array([2, 1, 0.5, -1]), 2, PICTURE)
    assert found.quad.box == pytest.approx(Box(0, 0, 35, 10).grown(10 * MARGIN, 10 * MARGIN))
    assert found.words == (found.quad.box,)


def test_a_line_that_bridges_two_joins_them():
    lines = Lines(characters(row(3) + row(3, left=48) + row(3, left=24)), np.repeat(np.arange(3), 3))
    [found] = merged(lines, np.array([3, 2, 1]), 1, Box(0, 0, 82, 20))
    assert found.quad.box == Box(0, 0, 82, 20)
