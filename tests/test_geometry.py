import cmath

import cv2
import numpy as np
import pytest

from streamtext.geometry import Box, Quad, between_centres, straightened
from streamtext.polygons import shared_area


def lines(count, spread):
    """Level ones, nearly level ones and tilted ones; half of them mirrored."""
    random = np.random.default_rng(0)
    for _ in range(count):
        origin, length, height = complex(*random.uniform(0, spread, 2)), random.uniform(20, 200), random.uniform(8, 60)
        axis, down = cmath.rect(1, random.normal(0, random.choice([0, 0.001, 0.5]))), random.choice([-1j, 1j]) * height
        corners = (origin + corner * axis for corner in (0, length, length + down, down))
        yield Quad(*((corner.real, corner.imag) for corner in corners))


def test_a_line_overlaps_wholly_with_what_shares_its_edges():
    for line in lines(1000, spread=1000):
        for other in line, line.part(0, 0.5), line.part(0, 1, 0.25, 0.75), line.padded(1, 0), line.moved(1e-5, 1e-5):
            assert (line.overlap(other), other.overlap(line)) == pytest.approx((1, 1), abs=1e-4)
        assert line.overlap(line.part(1, 2)) == pytest.approx(0, abs=1e-6)


def test_the_shared_area_of_any_two_lines_is_what_opencv_finds():
    quads = list(lines(600, spread=100))
    pairs = list(zip(quads[::2], quads[1::2], strict=True))
    areas = [shared_area(*pair) for pair in pairs]
    assert areas == pytest.approx([cv2.intersectConvexConvex(*np.float32(pair))[0] for pair in pairs], abs=0.1)
    assert 50 < np.count_nonzero(areas) < 250


def test_a_box_of_whole_pixels_is_copied_and_not_resampled():
    picture = np.random.default_rng(0).integers(0, 256, (40, 60), np.uint8)
    box = Box(7, 3, 52, 21)
    assert np.array_equal(straightened(picture, box.quad), picture[box.slices])


def test_the_centre_of_a_halved_pixel_lies_between_four_whole_ones():
    assert between_centres([(2, 0, 0), (0, 2, 0)]) @ (0, 0, 1) == pytest.approx((0.5, 0.5))
