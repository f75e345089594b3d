"""Pictures in which one character is the message."""

import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import streamtext
from streamtext.errors import ModelError
from streamtext.inference import WEIGHTS
from streamtext.layout.blocks import blocks_of, text_of

FONT = Path(streamtext.__file__).parent / "outputs/fonts/european.ttf"


def page(*rows, size=26, pitch=170):
    """A row is a line, or a tuple of cells."""
    picture = Image.new("L", (620, 50 * len(rows) + 40), 255)
    for number, row in enumerate(rows):
        for column, text in enumerate([row] if isinstance(row, str) else row):
            place = 40 + pitch * column, 25 + 50 * number
            ImageDraw.Draw(picture).text(place, text, 0, ImageFont.truetype(FONT, size))
    return np.array(picture)


def rows_in(picture, **options):
    lines = streamtext.read_image(picture, **{"reader": "builtin", **options})
    return [text_of(row) for block in blocks_of(lines) for row in block.rows]


@pytest.mark.parametrize("reader", ["builtin", "auto"])
def test_currency_signs_and_superscripts_are_read(reader, ppocr_folder):
    rows = ["Bus fare ₹35.50", "Entry 480 ₽", "Garden of 72 m²", "About 3 × 10⁵ cells"]
    assert rows_in(page(*rows), reader=reader, models=ppocr_folder) == rows


def test_a_symbol_survives_in_another_script():
    rows = ["Площадь дома около 64 m²", "Билет стоит 480 ₽ в месяц"]
    assert rows_in(page(*rows)) == rows


def test_underscores_at_the_ends_of_a_line_are_read():
    rows = ["return thing.__name__", "__slots__ = 12"]
    assert rows_in(page(*rows)) == rows


def test_lone_signs_in_a_table_are_read():
    rows = [("Sample", "Growth", "Days"), ("First", "+", "12"), ("Second", "-", "30"), ("Third", "++", "45")]
    assert rows_in(page(*rows)) == [" ".join(row) for row in rows]


def test_specks_and_rules_in_a_table_are_no_signs():
    picture = page(("Sample", "Growth", "Days"), ("First", "", "12"), ("Second", "", "30"))
    cv2.circle(picture, (240, 95), 1, 0, -1)
    cv2.line(picture, (240, 120), (240, 175), 0, 2)
    assert sorted(" ".join(rows_in(picture)).split()) == ["12", "30", "Days", "First", "Growth", "Sample", "Second"]


def test_a_folder_of_models_may_hold_a_recognizer_alone(tmp_path):
    shutil.copy(WEIGHTS / "reader.onnx", tmp_path)
    assert rows_in(page("Gate 12"), reader="auto", models=tmp_path) == ["Gate 12"]


def test_another_network_in_place_of_the_recognizer_is_refused(tmp_path):
    shutil.copy(WEIGHTS / "locator.onnx", tmp_path / "reader.onnx")
    with pytest.raises(ModelError, match="is not a recognizer"):
        rows_in(page("Gate 12"), models=tmp_path)
