import cv2
import numpy as np
import pytest

from streamtext.binarisation.clutter import without_clutter
from tests.lettering import ink_of

SHAPE = 56, 300
LINE = ink_of("Gate 12 is closing", 34, SHAPE, (12, 7)) > 127


def block(rows, columns, shape=SHAPE):
    strokes = np.zeros(shape, bool)
    strokes[slice(*rows), slice(*columns)] = True
    return strokes


@pytest.mark.parametrize(
    "clutter",
    [
        pytest.param(ink_of("THE LINE ABOVE IT", 34, SHAPE, (2, -27)) > 127, id="line above"),
        pytest.param(block((53, 56), (40, 120)), id="rule below"),
        pytest.param(block((10, 50), (0, 1)), id="sliver at the side"),
        pytest.param(block((5, 6), (150, 151)), id="speck"),
    ],
)
def test_clutter_goes_and_the_line_stays(clutter):
    assert clutter.any()
    assert np.array_equal(without_clutter(LINE | clutter), LINE)


@pytest.mark.parametrize("text", ["-12.5", "(mini)", "in a minor, rainy era...", '"so"', "1:0", "a_n", "I"])
@pytest.mark.parametrize("size", [20, 34, 70])
def test_a_crop_with_no_margin_keeps_its_marks(text, size):
    ink = (ink_of(text, size, (120, 900), (10, 10)) > 127).view(np.uint8)
    x, y, width, height = cv2.boundingRect(ink)
    tight = ink[y : y + height, x : x + width] > 0
    assert np.array_equal(without_clutter(tight), tight)


def test_the_lower_part_of_a_stacked_syllable_stays():
    parts = [((0, 22), (6, 11)), ((0, 22), (22, 26)), ((27, 32), (2, 26))]
    syllable = np.any([block(rows, columns, (32, 26)) for rows, columns in parts], axis=0)
    assert np.array_equal(without_clutter(syllable), syllable)
