import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streamtext import Box, Quad, Track
from streamtext.jobs.speech.layout import blocks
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


def lines(*placed, slope=0):
    """From `(text, x, y, length)`, twenty pixels high."""
    return [
        Track(id=0, start=0, text=text, confidence=1, crop=None, mask=None, quad=Quad(*corners))
        for text, x, y, length in placed
        for corners in [[(x - slope * y, y + slope * x) for x, y in Box(x, y, x + length, y + 20).quad]]
    ]


def read(tracks):
    return [" ".join(track.text for track in block) for block in blocks(tracks)]


NOTICE = [
    ("Heading", 0, 0, 500),
    *((f"left{row}", 0, 60 + 26 * row + 30 * (row > 1), 220) for row in range(4)),
    *((f"right{row}", 280, 60 + 26 * row + 30 * (row > 1), 220) for row in range(4)),
    ("Footer", 0, 280, 500),
]


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.permutations(NOTICE), st.floats(-0.3, 0.3))
def test_columns_are_read_one_after_the_other_however_the_camera_is_tilted(placed, slope):
    order = ["Heading", "left0 left1", "left2 left3", "right0 right1", "right2 right3", "Footer"]
    assert read(lines(*placed, slope=slope)) == order


def test_figures_stay_with_their_rows_and_separate_signs_go_from_the_top():
    board = lines(("Tea", 0, 0, 60), ("2.50", 300, 0, 60), ("Coffee", 0, 30, 90), ("3.10", 300, 30, 60))
    assert " ".join(read(board)) == "Tea 2.50 Coffee 3.10"
    assert read(lines(("Low", 0, 200, 60), ("High", 300, 0, 60))) == ["High", "Low"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 300), st.integers(0, 150), st.integers(5, 200)), max_size=12))
def test_every_line_is_read_once_in_any_arrangement(places):
    placed = [(f"{'line' * (index % 2)}{index}", *place) for index, place in enumerate(places)]
    assert sorted(" ".join(read(lines(*placed))).split()) == sorted(text for text, *_ in placed)
