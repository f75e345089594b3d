"""Parting an overlay from fainter lettering in its row."""

from streamtext import Box, Frame
from streamtext.detection.layers import Known, top_layer
from tests.clips import blank, text_box, with_text

FAINT, BOLD = ("behind", (40, 100)), ("THE CAPTION ON TOP", (140, 100))
ROW = Box.around(Box(*text_box(*text, 26)) for text in (FAINT, BOLD)).quad
NOTHING_KNOWN = Known([], [], [])

GROUND = blank() * 0
BEHIND = with_text(GROUND, *FAINT, 26, (120, 120, 120))
BOTH = Frame.from_array(with_text(BEHIND, *BOLD, 26, (255, 255, 255)))


def test_faint_lettering_that_stayed_while_the_caption_came_is_trimmed_off():
    assert top_layer(ROW, BOTH, [Frame.from_array(BEHIND)] * 2, NOTHING_KNOWN).box.x0 > 125


def test_a_faint_end_that_went_and_came_back_with_the_caption_is_kept():
    assert top_layer(ROW, BOTH, [Frame.from_array(BEHIND), Frame.from_array(GROUND)], NOTHING_KNOWN) == ROW
