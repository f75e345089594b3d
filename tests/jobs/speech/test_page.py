"""Reading a page with a camera."""

import cv2
import numpy as np
import pytest

from streamtext import Box, Frame, Line, Result
from streamtext.jobs.speech import guidance, page
from streamtext.jobs.speech.document import END
from streamtext.jobs.speech.sign import Sign, SpokenLine
from tests.letters import PARAGRAPHS, on_a_desk
from tests.listener import WALL, Listener, sign
from tests.mediamtx import wait_until


def reads(listener):
    """Once the page has been read, which takes another thread."""
    wait_until(lambda: listener.speaker.speak() or listener.speaker.narrator.scan is None)


@pytest.mark.parametrize(
    ("picture", "advice"),
    [
        (on_a_desk(y=-150), "Page cut off at the top. Move up."),
        (on_a_desk(x=330), "Page cut off at the right. Move right."),
        (on_a_desk(y=210), "Page cut off at the bottom. Move down."),  # the edge falls between two paragraphs
        (on_a_desk(scale=2.2), "Page cut off on both sides. Move back."),
        (on_a_desk(scale=0.4), guidance.TOO_FAR),
        (cv2.GaussianBlur(on_a_desk(), (0, 0), 2.2), page.BLURRED),
        (cv2.blur(on_a_desk(), (9, 1)), page.BLURRED),
        (on_a_desk() // 8, guidance.TOO_DARK),
        (np.full_like(on_a_desk(), 120), page.NO_TEXT),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_page_is_not_read_until_it_is_whole_and_sharp(picture, advice):
    listener = Listener()
    listener.asks("page")
    assert listener.sees(picture, 1.4) == [advice]


def test_a_page_is_read_once_and_stepped_through():
    listener = Listener()
    assert listener.asks("next") + listener.asks("page") == ["No page is open.", "Hold the camera over the page."]
    listener.heard.clear()
    listener.sees(on_a_desk(), 1.2, shake=3)
    reads(listener)
    listener.sees(on_a_desk(), 1)
    assert listener.heard == ["Got it. Reading.", "3 paragraphs.", *PARAGRAPHS, END]

    listener.lingers = True
    steps = ("back", "back", "repeat", "back", "back", "next")
    assert [PARAGRAPHS.index(*listener.asks(step)) for step in steps] == [2, 1, 1, 0, 0, 1]
    assert listener.asks("pause") == ["Paused."]
    listener.lingers = False
    assert listener.asks("pause") == ["Reading.", *PARAGRAPHS[1:], END]
    assert listener.asks("close") + listener.sees(sign("Way out"), 1.5) == ["Page closed. Reading signs.", "Way out"]


@pytest.mark.parametrize(
    ("commands", "number"),
    [
        ("pause back", 1), ("pause next", 3), ("faster back", 1), ("faster next", 3), ("pause pause", 2),
        ("repeat pause pause", 2), ("pause next pause", 3), ("next next next back", 4),
    ],
)  # fmt: skip
def test_steps_count_from_the_paragraph_that_was_interrupted(commands, number):
    listener = Listener(lingers=True, stills=True)
    listener.speaker(Result(Frame.from_array(WALL), (), ()))
    lines = (SpokenLine(Box(0, 0, 90, 9).quad, f"Part {n}", sure=True, likely=True) for n in range(5))
    listener.speaker.narrator.document.paragraphs += [Sign(((line,),)) for line in lines]
    for command in ("next", "next", "next", *commands.split()):
        listener.asks(command)
    if not listener.heard[-1].startswith("Part"):
        listener.stop()
        listener.speaker.speak()
    assert listener.heard[-1] == f"Part {number}"


def test_find_says_what_is_not_on_the_page_and_reads_what_is_even_while_paused():
    listener = Listener(stills=True)
    listener.speaker(Result(Frame.from_array(WALL), (), ()))
    listener.asks("pause")
    line = SpokenLine(Box(0, 0, 90, 9).quad, "Bring your card", sure=True, likely=True)
    listener.speaker.narrator.document.paragraphs.append(Sign(((line,),)))
    found = "Found Bring your card, top left."
    assert listener.asks("find refund") == ["Not found on this page: refund."]
    assert listener.asks("find card") == ["Looking for card.", found]
    assert listener.asks("find refund, card") == ["Not found on this page: refund.", found]
    assert listener.asks("find") == ["Not looking for anything."]


def test_small_print_is_read_if_the_page_already_fills_the_picture():
    listener = Listener()
    listener.asks("page")
    assert (
        listener.sees(cv2.resize(on_a_desk(), (400, 280), interpolation=cv2.INTER_AREA), 1.1)[0] == "Got it. Reading."
    )
    reads(listener)


def test_a_page_that_is_taken_as_it_is_says_what_is_cut_off():
    listener = Listener()
    listener.asks("page")
    listener.sees(on_a_desk(x=330), 0.3)
    listener.asks("page")
    reads(listener)
    assert any(text.startswith("Part of a text, cut off: Your appointment") for text in listener.heard)


def test_a_doubtful_line_is_taken_from_a_frame_that_reads_it_better_but_not_a_piece_of_it():
    def line(text, confidence, x1):
        return Line(quad=Box(0, 0, x1, 20).quad, text=text, confidence=confidence)

    others = [line("Do not", 0.99, 90), line("Do not drive", 0.9, 205)]
    assert page.bettered([line("Do not dnve", 0.4, 200)], others) == [line("Do not drive", 0.9, 200)]
