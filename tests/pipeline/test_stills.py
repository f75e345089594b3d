import logging
from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import streamtext
from streamtext.recognition.recognizer import Recognizer
from streamtext.recognition.scripts import LATIN
from tests.clips import blank, text_box, with_text
from tests.scenes import foliage, moved


def texts(picture, **options):
    return [line.text for line in streamtext.read_image(picture, **{"reader": "builtin", **options})]


def test_lines_come_in_reading_order_with_their_words():
    picture = with_text(with_text(blank(500, 200), "Second row", (30, 110)), "First row here", (60, 30))
    first, second = streamtext.read_image(picture, reader="builtin")
    assert (first.text, second.text) == ("First row here", "Second row")
    assert [word.text for word in first.words] == ["First", "row", "here"]
    assert first.words[0].box == pytest.approx(text_box("First", (60, 30)), abs=6)


@pytest.mark.parametrize("size", [11, 30, 120, 400])
def test_text_is_found_from_eight_pixels_high_to_frame_filling(size):
    assert texts(with_text(blank(1280, 720), "EXIT 24" if size < 400 else "EXIT", (150, 130), size)) == [
        "EXIT 24" if size < 400 else "EXIT"
    ]


@pytest.mark.parametrize("angle", [-35, 15, 90, -90])
def test_turned_lines_are_straightened(angle):
    assert texts(moved(with_text(blank(400, 400), "Loading bay", (110, 180)), angle=angle)) == ["Loading bay"]


def test_a_single_character_is_found():
    assert texts(with_text(blank(), "7", (140, 50), 70)) == ["7"]


def test_pictures_without_text_give_no_lines():
    noise = np.random.default_rng(0).integers(0, 256, (600, 800), np.uint8)
    assert texts(foliage()) == texts(noise) == texts(blank(1, 1)) == texts(blank(7680, 4320)) == []


def test_known_labels_are_spelled_as_listed_and_others_left_out():
    picture = with_text(with_text(blank(400, 200), "DOCK A", (30, 30)), "Canteen", (30, 110))
    assert texts(picture, words=["Dock A", "Dock B"]) == ["Dock A"]
    assert texts(picture, pattern=r"C\w+") == ["Canteen"]


def test_a_charset_turns_look_alikes_into_its_own_characters():
    assert texts(with_text(blank(), "2O48"), charset="0123456789") == ["2048"]


@pytest.fixture
def chinese():
    """Drawn in Noto Sans CJK (SIL Open Font License)."""
    return cv2.imread(str(Path(__file__).with_name("chinese.png")))


def test_another_script_is_reported_as_unread_with_one_hint(caplog):
    georgian = cv2.imread(str(Path(__file__).with_name("georgian.png")))  # Noto Sans (SIL Open Font License)
    with caplog.at_level(logging.WARNING):
        lines = streamtext.read_image(np.vstack([georgian, georgian]), reader="builtin")
    assert [(line.text, line.unread) for line in lines] == [(None, "script")] * 2
    assert len(caplog.messages) == 1
    assert "no reader knows" in caplog.text


@pytest.mark.parametrize("reader", ["builtin", "auto", "ppocr"])
def test_every_reader_reads_chinese(chinese, ppocr_folder, reader):
    assert texts(chinese, reader=reader, models=ppocr_folder) == ["今天的天气很好"]


def test_the_first_lines_of_a_picture_tell_the_next_which_script_to_expect(monkeypatch):
    expected, first_reading = [], Recognizer.first_reading

    def noting(recognizer, quick, strip, before):
        expected.append(set(before))
        return first_reading(recognizer, quick, strip, before)

    monkeypatch.setattr(Recognizer, "first_reading", noting)
    picture = with_text(with_text(blank(500, 200), "A12", (30, 110)), "Great Yarmouth", (30, 30))
    assert texts(picture) == ["Great Yarmouth", "A12"]
    assert (expected[0], expected[-1]) == (set(), {LATIN})


def test_an_upright_cyrillic_word_is_not_read_as_its_mirror_image():
    picture = Image.new("RGB", (240, 135), (90, 50, 20))
    font = ImageFont.truetype(str(files("streamtext.outputs") / "fonts/european.ttf"), 30)
    ImageDraw.Draw(picture).text((40, 30), "МОЯ", "white", font)
    assert [text.upper() for text in texts(np.array(picture))] == ["МОЯ"]
