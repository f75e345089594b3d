import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streamtext.detection import locator
from streamtext.detection.bands import STRIDE, bands_in
from streamtext.detection.locator import Locator, small_print
from streamtext.frame import Frame
from streamtext.geometry import Box, overlaps
from tests.clips import blank, text_box, with_text

seeded = settings(derandomize=True, max_examples=50, deadline=None)


def maps_of(*marks, height):
    """As the network would draw them for lines of that `height` between pairs of points."""
    maps = np.zeros((3, 200, 200), np.float32)
    for start, end in marks:
        cv2.line(maps[0], start, end, 1, 2)
    maps[2] = np.log(height)
    return maps


@seeded
@given(st.floats(-1.5, 1.5), st.integers(25, 90))
def test_a_band_gives_a_quad_along_it_at_any_slope(angle, reach):
    x, y = round(reach * np.cos(angle)), round(reach * np.sin(angle))
    (band,) = bands_in(maps_of(((100 - x, 100 - y), (100 + x, 100 + y)), height=20), 1, Box(0, 0, 400, 400), 0)
    along = np.subtract(band.quad.top_right, band.quad.top_left)
    assert np.arctan2(*along[::-1]) == pytest.approx(angle, abs=0.05)
    assert band.quad.length == pytest.approx(2 * STRIDE * reach, abs=10)
    assert band.quad.box.centre == pytest.approx((201, 201), abs=2)


@seeded
@given(st.lists(st.tuples(*[st.tuples(st.integers(0, 199), st.integers(0, 199))] * 2), min_size=1, max_size=8))
def test_closer_looks_cover_all_small_print_and_no_pixel_twice(marks):
    maps, looks = maps_of(*marks, height=6), np.zeros((200, 200))
    for box in small_print(maps, 11):
        looks[box.scaled(1 / STRIDE).slices] += 1
    assert looks.max() == 1
    assert looks[maps[0] > 0].all()


def test_lines_that_cross_the_seams_of_tiles_are_found_whole(monkeypatch):
    monkeypatch.setattr(locator, "TILE", 256)
    picture, text = blank(640, 480), "Passengers must not cross the line at any time"
    places = [(20, 20 + 37 * row) for row in range(12)]
    for at in places:
        picture = with_text(picture, text, at, 26)
    found = [line.quad for line in Locator(still=True).detect(Frame.from_array(picture))]
    assert len(found) == len(places)
    assert overlaps([Box(*text_box(text, at, 26)).quad for at in places], found).max(1).min() > 0.85
    assert min(quad.length for quad in found) > 0.97 * Box(*text_box(text, size=26)).width


def test_small_print_over_large_letters_is_found_as_well_as_they_are():
    picture = with_text(blank(800, 400, (220, 220, 220)), "HOTEL", (60, 70), 220, (120, 120, 120))
    picture = with_text(picture, "We have no rooms left", (250, 200), 28, outline=2)
    small, large = sorted(line.quad.height for line in Locator(still=True).detect(Frame.from_array(picture)))
    assert small < 45 and large > 140
