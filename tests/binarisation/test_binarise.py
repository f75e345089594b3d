import subprocess
import sys
import tracemalloc
from typing import get_args

import cv2
import numpy as np
import pytest

from streamtext.binarisation import MethodName, binarise, quick_mask
from streamtext.errors import UsageError
from tests.lettering import ink_of, paint, plain
from tests.scenes import foliage, noisy

METHODS = get_args(MethodName)
REFINED = ["auto", "channel-cut", "colour-clusters"]
INK = ink_of("Gate 12 is closing", 36, (52, 320), (10, 3))


def agreement(mask, ink=INK):
    """F over the pixels."""
    found, true = mask == 0, ink > 127
    return 2 * (found & true).sum() / (found.sum() + true.sum())


def line(ground, colour):
    picture = plain(*INK.shape[::-1], ground)
    paint(picture, INK, colour)
    return noisy(picture, seed=0)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("ground", "colour"), [(225, 30), (30, 225), ((140, 40, 20), (60, 230, 250))])
def test_strokes_are_black_in_either_polarity(method, ground, colour):
    assert agreement(binarise(line(ground, colour), method)) > 0.88


@pytest.mark.parametrize("method", REFINED)
def test_colours_of_one_brightness(method):
    assert agreement(binarise(line((0, 170, 0), (0, 53, 230)), method)) > 0.85


@pytest.mark.parametrize("brightness", [0.4, 1, 1.8])
def test_auto_takes_the_fill_of_an_outlined_subtitle(brightness):
    picture = cv2.convertScaleAbs(foliage(*INK.shape[::-1]), alpha=brightness)
    paint(picture, cv2.dilate(INK, np.ones((5, 5), np.uint8)), 10)
    paint(picture, INK, 245)
    assert agreement(binarise(picture)) > 0.88


@pytest.mark.parametrize("method", REFINED)
@pytest.mark.parametrize(("ground", "colour"), [(230, 90), (90, 230)])
def test_uneven_light_is_followed(method, ground, colour):
    picture = (line(ground, colour) * np.linspace(0.25, 1, INK.shape[1])[:, None]).astype(np.uint8)
    assert agreement(binarise(picture, method)) > 0.8 > agreement(binarise(picture, "otsu"))


@pytest.mark.parametrize("method", REFINED)
def test_blur_does_not_join_the_letters(method):
    def pieces(mask):
        return cv2.connectedComponents(~mask)[0]

    picture = cv2.GaussianBlur(line(225, 30), (0, 0), 2)
    assert pieces(binarise(picture, method)) > pieces(binarise(picture, "otsu"))


@pytest.mark.parametrize("method", REFINED)
def test_a_frame_does_not_turn_the_polarity(method):
    picture = line(225, 30)
    picture[:2] = picture[-2:, :100] = 30
    assert agreement(binarise(picture, method)) > 0.8 > agreement(binarise(picture, "otsu"))


def test_auto_finds_coloured_letters_among_stronger_shadows():
    shadows = np.random.default_rng(0).uniform(-70, 70, (13, 80)).repeat(4, 0).repeat(4, 1)
    picture = (line((120, 135, 110), (120, 105, 150)) + shadows[..., None]).astype(np.uint8)
    assert agreement(binarise(picture)) > 0.85 > agreement(quick_mask(picture))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("level", [0, 128, 255])
def test_a_blank_crop_is_all_ground(method, level):
    assert binarise(plain(90, 30, level), method).min() == 255


@pytest.mark.parametrize("method", METHODS)
def test_any_shape_gives_a_two_level_mask_of_that_shape(method):
    random = np.random.default_rng(0)
    for shape in [(1, 1), (1, 5000), (5000, 1), (2, 2), *random.integers(1, 150, (15, 2)).tolist()]:
        noise = random.integers(0, 256, (*shape, 3), dtype=np.uint8)
        for crop in (noise, noise[..., 1]):
            mask = binarise(crop, method)
            assert (mask.shape, mask.dtype) == (tuple(shape), np.uint8)
            assert set(np.unique(mask)) <= {0, 255}


@pytest.mark.parametrize("method", METHODS)
def test_8k_takes_bounded_memory(method):
    ink = ink_of("Exit", 40, (54, 96), (12, 3))
    crop = cv2.cvtColor(cv2.resize(~ink, (7680, 4320)), cv2.COLOR_GRAY2BGR)
    tracemalloc.start()
    mask = binarise(crop, method)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert agreement(mask[40::80, 40::80], ink) > 0.85
    assert peak < 400e6


def test_an_unknown_method_lists_the_known():
    with pytest.raises(UsageError, match="channel-cut"):
        binarise(INK, "niblack")


def test_auto_waits_for_no_heavy_library():
    program = """
import sys, numpy
from streamtext.binarisation import binarise
binarise(numpy.zeros((9, 9), "uint8"))
print(*{"numba", "scipy", "skimage"} & set(sys.modules), end="")
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout == b""
