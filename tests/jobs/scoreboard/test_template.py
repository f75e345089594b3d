from itertools import permutations

import pytest

from streamtext.frame import Frame
from streamtext.geometry import Box
from streamtext.jobs.scoreboard.ink import Ink, cut, strip_width
from streamtext.jobs.scoreboard.stabiliser import UNMOVED
from streamtext.jobs.scoreboard.template import FieldTemplate
from tests.boards import LAYOUT, Design, draw, moved

BOX = Box(*LAYOUT.fields["home"].box)


def frame(text, design, time=0.0, slip=0.0):
    return Frame.from_array(moved(draw({"home": text}, design, time), slip, slip))


@pytest.mark.parametrize("seed", range(8))
def test_any_change_of_one_digit_is_noticed_and_flicker_is_not(seed):
    design = Design.random(seed)
    frames = [frame(f"18{digit}", design) for digit in range(10)]
    templates = [
        FieldTemplate(each, BOX.quad, UNMOVED, Ink(cut(each.bgr, BOX.quad, strip_width(BOX)))) for each in frames
    ]
    assert [(old, new) for old, new in permutations(range(10), 2) if templates[old].matches(frames[new], UNMOVED)] == []
    assert templates[3].matches(frame("183", design, time=0.05, slip=0.4), UNMOVED)
