"""Right-to-left rows stay in logical order, and are laid out properly even by a player that starts from the left."""

import pysubs2
import pytest
from bidi.algorithm import get_display

from streamtext import Box, Cue
from streamtext.jobs.subtitles.placement import Placement
from streamtext.jobs.subtitles.row import Row
from streamtext.outputs.subtitle_file import rendered

PLAIN, MIXED = "ذهب إلى المدرسة.", ["Tom ذهب إلى المدرسة.", "مرحبا يا Tom، كيف حالك!", "שלום Tom, מה שלומך?"]


def in_the_file(text, format_):
    cue = Cue((Row(text, 1.0, Placement(100, 300, 215, 30), 1, 2),), 1, 2)
    return pysubs2.SSAFile.from_string(rendered([cue], format_, Box(0, 0, 640, 360)))[0].plaintext


@pytest.mark.parametrize("format_", ["srt", "vtt", "ass"])
def test_rows_are_shown_from_the_right(format_):
    for row in MIXED if format_ == "srt" else [PLAIN, *MIXED]:
        written = in_the_file(row, format_)
        assert written.strip("\u202b\u202c") == row
        assert get_display(written, base_dir="L") == get_display(row, base_dir="R") != get_display(row, base_dir="L")


@pytest.mark.parametrize("text", [PLAIN, f"{PLAIN}\nHe went to school.", "The word שלום means peace."])
def test_subrip_rows_that_need_no_mark_get_none(text):
    assert in_the_file(text, "srt") == text
