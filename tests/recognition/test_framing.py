"""The reader corrects where a detector took a line to end."""

import pytest

from streamtext.geometry import Box
from streamtext.recognition.framing import completed
from streamtext.recognition.view import View
from tests.clips import blank
from tests.recognition.test_lattice import hypothesis

QUAD = Box(100, 0, 300, 20).quad


def view_of(text, quad=QUAD, *, sure):
    return View(quad, blank(), hypothesis({text[0]: sure, "": 1 - sure}, *text[1:]))


@pytest.mark.parametrize(
    ("stump", "whole", "span"),
    [("ditions apply", "conditions apply", (64, 300)), ("Lord Gladsto", "Lord Gladstone", (100, 336))],
)
def test_a_doubtful_stump_is_completed_at_its_own_end(stump, whole, span):
    view = completed(view_of(stump, sure=0.6), lambda quad: view_of(whole, quad, sure=0.9))
    assert view.hypothesis.text == whole
    assert (view.quad.box.x0, view.quad.box.x1) == pytest.approx(span)


@pytest.mark.parametrize(
    ("text", "sure", "wider"),
    [
        ("Qorvex", 0.6, "IQorvex"),
        ("read", 0.6, "bread"),
        ("ditions", 0.99, "conditions"),
        ("Qorvex", 0.6, "the Qorvex"),
    ],
    ids=["no word either", "a word already", "sure", "another word"],
)
def test_nothing_else_is_lengthened(text, sure, wider):
    view = view_of(text, sure=sure)
    assert completed(view, lambda quad: view_of(wider, quad, sure=0.999)) is view
