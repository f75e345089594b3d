import random

import numpy as np
import pytest

from streamtext.frame import Frame
from streamtext.geometry import Box
from streamtext.tracking.stitching import stitched
from streamtext.tracking.template import Template
from tests.clips import blank, text_box, with_text
from tests.scenes import foliage, moved, noisy


def followed(before, after, text, size):
    appearance = Template(Frame.from_array(before), Box(*text_box(text, (60, 60), size)).quad)
    return appearance.follow(Frame.from_array(after), appearance.pose, (0.0, 0.0)).comparison


@pytest.mark.parametrize("size", [12, 16, 26, 60])
@pytest.mark.parametrize("outline", [0, 2])
def test_every_change_of_one_digit_is_seen(size, outline):
    grounds = (foliage(seed=1), foliage(seed=2)) if outline else (blank(640, 360),) * 2
    missed = [
        (old, new)
        for old in range(10)
        for new in range(10)
        if old != new
        and followed(
            with_text(grounds[0], f"Gate 1{old} is open", (60, 60), size, outline=outline),
            with_text(grounds[1], f"Gate 1{new} is open", (60, 60), size, outline=outline),
            f"Gate 1{old} is open",
            size,
        ).held
    ]
    assert missed == []


@pytest.mark.parametrize("seed", range(12))
def test_noise_light_and_a_small_move_are_no_change(seed):
    chance = random.Random(seed)
    size = chance.choice([16, 26, 60])
    before = with_text(blank(640, 360), "Gate 12 is open", (60, 60), size)
    after = moved(before, chance.uniform(-12, 12), chance.uniform(-12, 12), chance.uniform(-0.6, 0.6))
    after = (after * chance.uniform(0.5, 0.9) + chance.uniform(0, 25)).astype(np.uint8)
    assert followed(noisy(before, 99), noisy(after, seed), "Gate 12 is open", size).held


@pytest.mark.parametrize(
    ("known", "view", "whole"),
    [
        ("Storm warning fo", "m warning for the coast", "Storm warning for the coast"),
        ("Storm warning for the coast", "r the coast", "Storm warning for the coast"),
        ("warning for the", "Storm warning", "Storm warning for the"),
        ("Storm warning for tl", "ning for the coast", "Storm warning for the coast"),
        ("Storm warning", "Markets close higher", None),
    ],
)
def test_stitching(known, view, whole):
    assert stitched(known, view) == whole
