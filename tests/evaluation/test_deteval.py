import pytest

from streamtext.detection import Detection
from streamtext.evaluation.deteval import Tally, match, reported_boxes
from streamtext.geometry import Box

WORD, NEXT = Box(0, 0, 100, 10), Box(110, 0, 200, 10)


@pytest.mark.parametrize(
    ("words", "found", "credits"),
    [
        ([WORD], [Box(0, 0, 80, 10)], (1, 1)),
        ([WORD], [Box(0, 0, 79, 10)], (0, 0)),
        ([WORD], [Box(0, 0, 100, 25)], (1, 1)),
        ([WORD], [Box(0, 0, 100, 26)], (0, 0)),
        ([WORD], [WORD, WORD], (1, 1)),
        ([WORD], [Box(0, 0, 45, 10), Box(55, 0, 100, 10)], (0.8, 1.6)),
        ([WORD, NEXT, NEXT.moved(100, 0)], [Box(0, 0, 300, 10)], (3, 1)),
        ([WORD], [], (0, 0)),
        ([], [WORD], (0, 0)),
    ],
)
def test_credit(words, found, credits):
    assert match(words, found) == pytest.approx((len(words), len(found), *credits))


def test_figures_are_over_all_boxes_not_pictures():
    total = Tally.total([Tally(1, 1, 1, 1), Tally(3, 1, 0, 0)])
    assert (total.recall, total.precision, total.f) == pytest.approx((1 / 4, 1 / 2, 1 / 3))
    assert Tally.total([]).f == 0


def test_words_stand_in_for_their_line():
    lines = [Detection(Box(0, 0, 200, 10).quad, 1, (WORD, NEXT)), Detection(Box(0.4, 20, 9.6, 30).quad, 1)]
    assert reported_boxes(lines) == [Box(0, 0, 101, 11), Box(110, 0, 201, 11), Box(0, 20, 11, 31)]
