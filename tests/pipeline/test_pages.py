"""Whole pages, any way up."""

import random
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw
from rapidfuzz.distance import Levenshtein

import streamtext
from streamtext import Box
from streamtext.geometry import overlaps
from tests.clips import blank, font, text_box, with_text

WORDS = "the train leaves from platform seven and stops at every station on the way to the coast before noon".split()  # noqa: SIM905


def prose(seed, rows, words=7):
    rng = random.Random(seed)
    return [" ".join(rng.choices(WORDS, k=words)) for _ in range(rows)]


def page(width, height, placed, size):
    """Grey, from `(text, x, y)`."""
    sheet = Image.new("L", (width, height), 235)
    for text, *at in placed:
        ImageDraw.Draw(sheet).text(at, text, 20, font(size))
    return np.array(sheet)


def paragraph(rows, x, y, size):
    return [(text, x, y + 1.4 * size * row) for row, text in enumerate(rows)]


def read(picture, **options):
    return streamtext.read_image(picture, **{"reader": "builtin", **options})


def errors(lines, rows):
    return Levenshtein.normalized_distance(" ".join(line.text for line in lines), " ".join(rows))


@pytest.mark.parametrize("seed", range(8))
def test_two_columns_are_read_in_order_at_any_angle_and_in_a_mirror(seed):
    rows = prose(seed, 8, words=5)
    sheet = Image.fromarray(page(900, 240, paragraph(rows[:4], 40, 60, 22) + paragraph(rows[4:], 480, 60, 22), 22))
    turned = np.array(sheet.rotate(45 * seed + random.Random(seed).uniform(-20, 20), Image.BICUBIC, expand=True))
    assert errors(read(turned[:, ::-1] if seed % 3 == 1 else turned), rows) < 0.01


@pytest.mark.parametrize("flip", [0, 1, -1])
def test_boxes_lie_where_the_text_is_in_the_file(flip):
    picture = with_text(with_text(blank(420, 200), "Keep the gate shut", (30, 30)), "69", (30, 80))
    first, second = read(cv2.flip(picture, flip), region=(0, 0, 420, 200))
    assert (first.text, second.text) == ("Keep the gate shut", "69")
    marked = np.zeros((200, 420), np.uint8)
    marked[Box(*text_box("Keep", (30, 30))).slices] = 1
    x, y, width, height = cv2.boundingRect(cv2.flip(marked, flip))
    assert first.words[0].box == pytest.approx((x, y, x + width, y + height), abs=7)


@pytest.mark.parametrize("rows", [["END"], ["DC 31", "CELL"], ["ARE NOT 70"]])
def test_a_short_sign_is_read_in_a_mirror(rows):
    assert [line.text for line in read(page(400, 200, paragraph(rows, 40, 40, 36), 36)[:, ::-1])] == rows


def test_one_line_upside_down_among_upright_ones_is_read_too():
    upright = page(500, 120, paragraph(prose(1, 2, words=5), 30, 20, 24), 24)
    lines = read(np.vstack([upright, page(500, 80, [("Handle with care", 30, 20)], 24)[::-1, ::-1]]))
    assert [line.text for line in lines] == [*prose(1, 2, words=5), "Handle with care"]


def test_no_line_of_a_large_page_of_small_print_is_left_out():
    rows = prose(2, 110, words=3)
    placed = [(text, 30 + 1450 * (place % 2), 20 + 70 * (place // 2)) for place, text in enumerate(rows)]
    lines = read(page(3000, 4000, placed, 15))
    found = [line.quad for line in lines if line.text]
    assert overlaps([Box(*text_box(text, at, 15)).quad for text, *at in placed], found).max(1).min() > 0.5


def test_cells_stay_apart_and_lone_digits_are_found():
    cells = "BOS", "21", "4", "DEN", "7"
    picture = blank(640, 360)
    for place, text in enumerate(cells):
        picture[290:330, 100 + 70 * place : 170 + 70 * place] = 110 * (place % 2)
        picture = with_text(picture, text, (135 + 70 * place - 8 * len(text), 294), 26)
    assert tuple(line.text for line in read(picture)) == cells
    pipeline = streamtext.Pipeline(reader="builtin")
    results = [pipeline.process(picture, number / 25) for number in range(30)]
    assert sorted(track.text for track in results[-1].tracks) == sorted(cells)


def test_a_detector_and_a_reader_of_the_user_s_own_stand_in_for_ours():
    box = Box(*text_box("Gate 22"))
    detector = SimpleNamespace(detect=lambda frame: [box])
    reader = SimpleNamespace(read=lambda strip: (f"{len(strip)} high", 0.99))
    (line,) = read(with_text(blank(), "Gate 22"), detector=detector)
    assert line.text == "Gate 22"
    (line,) = read(with_text(blank(), "Gate 22"), detector=detector, reader=reader)
    assert line.box == box
    assert box.height <= int(line.words[0].text) < 1.5 * box.height


@pytest.mark.parametrize("flip", [1, -1])
def test_other_scripts_are_read_upside_down_and_in_a_mirror(flip):
    picture = cv2.imread(str(Path(__file__).with_name("chinese.png")))
    assert [line.text for line in read(cv2.flip(picture, flip))] == ["今天的天气很好"]


@pytest.mark.parametrize("code", ["HXU", "NAHH", "TETOT", "6089"])
def test_a_code_that_would_read_another_way_up_is_left_as_it_stands(code):
    (line,) = read(with_text(blank(240, 80), code, (20, 20), 24))
    assert line.quad.top_left < line.quad.top_right and line.quad.top_left[1] < line.quad.bottom_left[1]
