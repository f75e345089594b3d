"""Which way up a line is taken to be, from the lines around it."""

import pytest

from streamtext import Box, Quad
from streamtext.recognition.orientation import oriented_like, other_ways

LEVEL = Box(100, 100, 200, 130).quad


@pytest.mark.parametrize("way", range(3))
def test_a_line_lies_as_a_parallel_one_does(way):
    model = other_ways(LEVEL.moved(40, 90))[way]
    assert oriented_like(LEVEL, [model]) == other_ways(LEVEL)[way]


@pytest.mark.parametrize("lean", [-20, 0, 20])
def test_a_line_that_runs_across_it_does_not_turn_it(lean):
    spine = Quad((400, 300), (400 + lean, 20), (430 + lean, 20 + lean / 9), (430, 300 + lean / 9))
    assert oriented_like(LEVEL, [spine]) == LEVEL
    assert oriented_like(LEVEL, [spine, other_ways(LEVEL)[0]]) == other_ways(LEVEL)[0]
