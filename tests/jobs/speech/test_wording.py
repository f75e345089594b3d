import pytest

from streamtext import Box
from streamtext.jobs.speech.wording import contains, keys, sayable, spelled, whereabouts


def test_readings_sound_the_same_unless_a_letter_or_a_number_differs():
    assert keys("Café, Il-Lido!") == keys("cafe llLID0")
    assert len({keys(number)[0] for number in ("15", "1.5", "-15", "1:5", "16")}) == 5


def test_a_phrase_is_found_by_whole_words():
    assert contains("Fire EXIT →", "exit") and contains("Go to Gate 12.", "gate 12") and contains("紧急出口", "出口")
    assert not contains("Exiting", "exit") and not contains("Gate 125", "gate 12")


@pytest.mark.parametrize(
    ("sure", "cut", "said"),
    [
        (True, [], "3 for 12 50"),
        (False, [], "uncertain number for uncertain number"),
        (True, ["left"], "uncertain number for 12 50"),
        (True, ["right"], "3 for 12 uncertain number"),
        (True, ["bottom"], "uncertain number for uncertain number"),
    ],
)
def test_a_number_in_doubt_or_at_an_edge_is_not_given(sure, cut, said):
    assert " ".join(sayable("3 for 12 50", sure=sure, cut=cut)) == said


def test_a_word_that_runs_into_a_doubtful_number_is_still_said():
    assert sayable("Platform9 seat 12B", sure=False, cut=[]) == [
        "Platform",
        "uncertain number",
        "seat",
        "uncertain number",
    ]


def test_spelling_and_directions():
    assert spelled("Row 4b.") == "R, O, W, space, 4, B, dot"
    assert spelled("€ uncertain number") == "euro sign, uncertain number"
    places = [whereabouts(Box(x, y, x + 2, y + 2), Box(0, 0, 90, 90)) for x, y in ((0, 0), (44, 44), (88, 44))]
    assert places == ["top left", "straight ahead", "right"]
