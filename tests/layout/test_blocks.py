import math
import random
from typing import NamedTuple

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streamtext.geometry import Box, Quad
from streamtext.layout import blocks_of

seeded = settings(derandomize=True, max_examples=60, deadline=None)


class Placed(NamedTuple):
    text: str | None
    quad: Quad


def at(text, x, y, length, height=20):
    return Placed(text, Box(x, y, x + length, y + height).quad)


def read(lines):
    return [block.text for block in blocks_of(lines)]


def photographed(lines, seed, *, keystone=0.06):
    """Shuffled, and seen at any rotation, from an angle, perhaps in a mirror, by a detector that errs a little."""
    rng = np.random.default_rng(seed)
    page = Box.around(line.quad.box for line in lines)
    corners = np.float32(page.quad)
    seen = corners + rng.uniform(-keystone, keystone, (4, 2)) * min(page.width, page.height)
    angle = rng.uniform(0, 2 * math.pi)
    seen = seen @ [[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]] * (rng.choice([1, -1]), 1)
    matrix = cv2.getPerspectiveTransform(corners, np.float32(seen))
    quads = cv2.perspectiveTransform(np.array([line.quad for line in lines], float), matrix)
    quads += rng.normal(0, 1, (len(lines), 1, 2))
    return [Placed(lines[index].text, Quad.of(quads[index])) for index in rng.permutation(len(lines))]


def article(rng, word="word"):
    """A heading, columns of paragraphs and a footer, as a list of blocks."""
    columns, blocks = rng.randint(1, 3), []
    for column in range(columns):
        y = 90
        for paragraph in range(rng.randint(1, 3)):
            rows = rng.randint(3, 8)
            lengths = [*(rng.uniform(340, 400) for _ in range(rows - 1)), rng.uniform(80, 400)]
            names = [f"{word}{column}{paragraph}{row}{'.' * (row == rows - 1)}" for row in range(rows)]
            blocks.append([at(names[row], 450 * column, y + 26 * row, lengths[row]) for row in range(rows)])
            y += 26 * (rows + 1)
    bottom, width = max(block[-1].quad.box.y1 for block in blocks), 450 * columns - 50
    return [[at(word, 0, 0, width, 30)], *blocks, [at(word * 2, 0, bottom + 60, width)]]


def flat(blocks):
    return [line for block in blocks for line in block]


def texts(blocks):
    return [" ".join(line.text for line in block) for block in blocks]


@seeded
@given(st.integers(0, 10**6))
def test_columns_and_paragraphs_are_read_in_order_however_the_page_is_held(seed):
    blocks = article(random.Random(seed))
    assert read(photographed(flat(blocks), seed)) == texts(blocks)


@seeded
@given(st.integers(0, 10**6))
def test_hebrew_columns_are_read_from_the_right(seed):
    blocks = article(random.Random(seed), "מילים")
    lines = [at(text, -quad.box.x1, quad.box.y0, quad.length, quad.height) for text, quad in flat(blocks)]
    assert read(photographed(lines, seed)) == texts(blocks)


@seeded
@given(st.integers(0, 10**6), st.integers(4, 20), st.integers(2, 5), st.sampled_from([28, 40, 70]))
def test_tables_are_read_by_row(seed, rows, columns, pitch):
    rng = random.Random(seed)
    kinds = [rng.choice(["name{}x{}", "{}.{}0"]) for _ in range(columns)]
    cells = [
        [
            at(kind.format(row, column), 220 * column, pitch * row, rng.uniform(50, 160))
            for column, kind in enumerate(kinds)
        ]
        for row in range(rows)
    ]
    found = [row for block in blocks_of(photographed(flat(cells), seed, keystone=0.03)) for row in block.rows]
    assert texts(found) == texts(cells)


@seeded
@given(
    st.lists(st.tuples(st.integers(0, 300), st.integers(0, 150), st.integers(0, 200), st.integers(0, 60)), max_size=12)
)
def test_every_line_is_in_one_block_whatever_the_order_given(places):
    lines = [at(f"{'line' * (index % 2)}{index}", *place) for index, place in enumerate(dict.fromkeys(places))]
    assert sorted(line for block in blocks_of(lines) for line in block.lines) == sorted(lines)
    assert read(lines[::-1]) == read(lines)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([at("DO NOT", 0, 0, 90), at("KEEP", -20, 30, 55), at("LEFT", 55, 30, 55)], ["DO NOT KEEP LEFT"]),
        ([at("NO", 20, 0, 100, 70), at("parking", 30, 110, 80)], ["NO parking"]),
        ([at("NO", 0, 0, 70, 50), at("PARKING", 80, 0, 120), at("ANY TIME", 80, 30, 120)], ["NO PARKING ANY TIME"]),
        (
            [at("DO NOT", 0, 0, 90), at("ENTER", 5, 30, 80), at("KEEP", 200, 0, 60), at("LEFT", 200, 30, 60)],
            ["DO NOT ENTER", "KEEP LEFT"],
        ),
        (
            [at("Tea", 0, 0, 60), at("2.50", 300, 0, 60), at("Coffee", 0, 30, 90), at("3.10", 300, 30, 60)],
            ["Tea 2.50 Coffee 3.10"],
        ),
        ([at("Low", 0, 200, 60), at("High", 300, 0, 60)], ["High", "Low"]),
        ([at("Way", 0, 0, 60), at(None, 0, 25, 60), at("out", 0, 50, 60)], ["Way out"]),
    ],
)
def test_a_sign_is_one_block(lines, expected):
    assert read(lines) == expected


def test_an_indent_opens_a_paragraph():
    lines = [at("one", 0, 0, 400), at("two.", 0, 26, 300), at("three", 30, 52, 370), at("four", 0, 78, 400)]
    assert read(lines) == ["one two.", "three four"]


def test_vertical_text_is_read_from_the_right_and_joined_without_spaces():
    columns = [
        Placed(text, Quad((x + 20, 0), (x + 20, 120), (x, 120), (x, 0)))
        for text, x in (("海へ行く", 0), ("夏には", 30))
    ]
    assert read([*columns, at("12", 0, 200, 20)]) == ["夏には海へ行く", "12"]


@pytest.mark.parametrize("drop", [0, 25, 50], ids=["top", "middle", "foot"])
def test_small_labels_stay_with_their_tall_values(drop):
    rows = {"TOTAL": "66.96", "LITRES": "41.67", "PRICE": "1.607"}
    labels = [at(label, 0, 110 * row + drop, 100) for row, label in enumerate(rows)]
    values = [at(value, 190, 110 * row, 230, 70) for row, value in enumerate(rows.values())]
    assert " ".join(read(labels + values)) == "TOTAL 66.96 LITRES 41.67 PRICE 1.607"


def test_a_tall_figure_does_not_split_the_lines_beside_it():
    lines = [at("50%", 0, 0, 150, 80), at("off all", 200, 10, 120), at("shoes", 190, 45, 120)]
    assert " ".join(read(lines)) == "50% off all shoes"
