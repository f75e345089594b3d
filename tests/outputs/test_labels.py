"""The labels of the annotated picture, in every script that is read."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streamtext import read_image
from streamtext.inference import WEIGHTS, shared_network
from streamtext.outputs.annotation import READ, drawable, label
from streamtext.outputs.typesetting import font_for, ink_of


def test_some_font_has_every_character_that_the_wide_reader_knows():
    known = shared_network(WEIGHTS / "wide-reader.onnx").metadata["character"].split("\n")
    assert [character for character in known[:-1] if not font_for(character)] == []


@pytest.mark.parametrize(
    "text",
    [
        "Tiếng Việt ♪",
        "Добрый вечер",
        "Καλημέρα σας",
        "القطار رقم 25 وصل.",
        "שלום לכולם!",
        "हिन्दी की किताब",
        "สวัสดีครับ",
        "安全出口在前面",
        "안녕하세요",
    ],
)
def test_a_label_reads_as_its_text(text):
    picture = np.pad(~ink_of(text, 36), 40, constant_values=255)
    assert [line.text for line in read_image(picture, reader="builtin")] == [text]


def test_arabic_letters_join_unless_a_half_space_parts_them():
    def pieces(text):
        inked = ink_of(text, 80).max(0) > 60
        return int(inked[0]) + np.count_nonzero(inked[1:] & ~inked[:-1])

    assert (pieces("میبینم"), pieces("می\u200cبینم")) == (1, 2)


@pytest.mark.parametrize(
    ("text", "shown"), [("გამარჯობა ყველას Exit", "… Exit"), ("a\x07b", "a…b"), ("x" * 99, "x" * 60 + "…")]
)
def test_what_no_font_has_is_an_ellipsis(text, shown):
    assert drawable(text) == shown


@settings(derandomize=True, deadline=None)
@given(st.text() | st.text("aש ع1٢(ًि่.\u200c\u202e\u2067"))
def test_any_text_has_a_label(text):
    assert label(7, text, 12, READ).shape[::2] == (18, 3)


def test_an_arabic_vowel_stays_over_its_letter():
    """The last letter is the leftmost."""
    bare, first, last = (ink_of(text, 80).astype(int) for text in ("درس", "دَرس", "درسَ"))
    first_at, last_at = (np.argmax((marked - bare).sum(0)) / bare.shape[1] for marked in (first, last))
    assert last_at < 0.6 < 0.8 < first_at
