"""The networks and the fitted models together, on drawn text."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from streamtext.recognition.evidence import Evidence

import streamtext
from streamtext.errors import UsageError
from streamtext.frame import Frame
from streamtext.geometry import Box
from streamtext.pipeline.readers import create_recognizer
from streamtext.recognition.lattice import Lattice
from streamtext.recognition.text_probability import LIKELY, text_probability
from streamtext.settings import Settings
from tests.clips import blank, text_box, with_text

BUILTIN = Settings(reader="builtin")
SCRIPTS = [
    "Мы едем домой", "Καλή σας μέρα", "Tiếng Việt rất đẹp", "أين محطة القطار", "ערב טוב לכולם", "आज मौसम अच्छा है",
    "ขอบคุณมาก", "오늘 날씨가 좋다", "駅はどこですか", "我们明天见", "東京の天気予報",
]  # fmt: skip


@pytest.fixture(scope="module")
def sheet():
    """Drawn in Noto Sans (SIL Open Font License). The last text is a column."""
    return cv2.imread(str(Path(__file__).with_name("scripts.png")))


@pytest.fixture(scope="module")
def lines(sheet):
    return {line.text: line for line in streamtext.read_image(sheet, reader="builtin")}


def view_of(text, recognizer, *, before=0.0, after=0.0):
    """As if a detector had put the ends that many line heights further out."""
    x0, y0, x1, y1 = text_box(text, (120, 60))
    quad = Box(x0 - before * (y1 - y0), y0, x1 + after * (y1 - y0), y1).quad
    return recognizer.read(Frame.from_array(with_text(blank(640), text, (120, 60))), quad)


def test_every_script_is_read_with_the_networks_in_the_wheel(lines):
    assert sorted(lines) == sorted(SCRIPTS)


@pytest.mark.parametrize(("text", "way"), [("Мы едем домой", 1), ("أين محطة القطار", -1), ("ערב טוב לכולם", -1)])
def test_word_boxes_follow_the_order_of_reading(lines, text, way):
    words = lines[text].words
    assert [word.text for word in words] == text.split()
    assert (way * np.diff([word.box.centre[0] for word in words]) > 20).all()


def test_the_word_box_of_a_column_stands_upright(lines):
    (word,) = lines["東京の天気予報"].words
    assert word.box.height > 5 * word.box.width


def test_views_tell_their_own_text_from_another_in_every_script(sheet, lines):
    recognizer, frame = create_recognizer(BUILTIN), Frame.from_array(sheet)
    seen = [Evidence.of(recognizer, recognizer.read(frame, line.quad)) for line in lines.values()]
    ratios = np.array([[one.log_ratio(other) for other in seen] for one in seen])
    assert not ratios.diagonal().any()
    assert (ratios + 99 * np.eye(len(seen)) > 10).all()


@pytest.mark.parametrize("text", ["111", "000", "7", "0", "1111", "CHC 0", "1 MILE", "the AI model", "/dev/sda1"])
def test_repeated_digits_and_look_alikes_are_read_and_kept(text):
    assert [line.text for line in streamtext.read_image(with_text(blank(400), text), reader="builtin")] == [text]


@pytest.mark.parametrize(("before", "after"), [(-0.4, 0), (0, -0.4), (2.5, 0), (0, 2.5)])
def test_the_lattice_puts_the_ends_where_the_ink_ends(before, after):
    recognizer = create_recognizer(BUILTIN)
    view, (x0, _, x1, _) = (
        view_of("conditions", recognizer, before=before, after=after),
        text_box("conditions", (120, 60)),
    )
    assert recognizer.refine(view).reading.text == "conditions"
    assert (view.quad.box.x0, view.quad.box.x1) == pytest.approx((x0, x1), abs=7)


@pytest.mark.parametrize("seed", range(6))
def test_a_window_frame_is_no_ideograph(seed):
    pick, picture = np.random.default_rng(seed), blank(colour=(170, 180, 190))
    x1, y1 = pick.integers((140, 80), (170, 110))
    for inset, grey in ((0, 240), (5, 60), (12, 240), (15, 90)):
        cv2.rectangle(picture, (100 + inset, 40 + inset), (int(x1) - inset, int(y1) - inset), (grey,) * 3, -1)
    assert streamtext.read_image(picture, reader="builtin") == []


@pytest.mark.parametrize("size", [(1, 1), (300, 1), (2, 150), (40, 20)])
@pytest.mark.parametrize("corner", [(0, 0), (10, 10)])
def test_a_blank_quad_of_any_shape_is_no_text(size, corner):
    recognizer = create_recognizer(BUILTIN)
    view = recognizer.read(Frame.from_array(blank()), Box(0, 0, *size).moved(*corner).quad)
    assert text_probability(recognizer.refine(view).reading, 0.5) < LIKELY


def test_the_texts_before_belong_to_one_recognizer_and_to_later_views_only():
    recognizer = create_recognizer(BUILTIN)
    earlier = view_of("HET", recognizer)
    recognizer.remember("Ты идёшь с нами?")
    assert recognizer.refine(view_of("HET", recognizer)).reading.text == "НЕТ"
    assert (
        recognizer.refine(earlier).reading.text
        == recognizer.refine(view_of("HET", recognizer.fresh())).reading.text
        == "HET"
    )


class Answering:
    def __init__(self, answer):
        self.answer = answer

    def read(self, strip):
        assert strip.shape[2] == 3
        return self.answer


@pytest.mark.parametrize("text", ["Hel1o w0rld", "שלום 12 עולם", "გამარჯობა"])
@pytest.mark.parametrize("as_lattice", [False, True])
def test_a_reader_of_the_users_is_taken_at_its_word(text, as_lattice):
    placed = "םלוע 12 םולש" if text.startswith("ש") else text
    recognizer = create_recognizer(
        Settings(), reader=Answering(Lattice.of_text(placed, 0.8) if as_lattice else (text, 0.8))
    )
    reading = recognizer.refine(view_of("Exit", recognizer)).reading
    assert (reading.text, reading.confidence) == (text, pytest.approx(0.8, abs=0.01))
    assert text_probability(reading, 0.95) >= LIKELY


@pytest.mark.parametrize("answer", ["Exit", ("Exit", 80), (None, 0.5), None])
def test_a_wrong_answer_from_a_users_reader_is_named(answer):
    with pytest.raises(UsageError, match="must give"):
        view_of("Exit", create_recognizer(Settings(), reader=Answering(answer)))
