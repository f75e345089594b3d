"""`--auto` on boards and bugs that share no code with those it was fitted on."""

import re

import cv2
import numpy as np
import pytest

from streamtext.frame import Frame
from streamtext.jobs.scoreboard.finding import finder
from streamtext.jobs.scoreboard.finding.proposal import Proposal
from streamtext.jobs.scoreboard.job import Scoreboard
from streamtext.jobs.scoreboard.labels import meaning_of
from streamtext.jobs.scoreboard.layout import Field, Layout
from streamtext.settings import Settings
from tests.boards import HEIGHT, TIP_OFF, WIDTH, Design, draw
from tests.clips import with_text

RATE = 10
SHOWN = TIP_OFF | {"home": "21", "away": "18"}


def follow(pictures, **settings):
    """The job, and its state at each frame."""
    job, states = Scoreboard(None, Settings(reader="builtin", **settings)), []
    for index, picture in enumerate(pictures):
        job.process(Frame.from_array(picture, index / RATE))
        states.append(job.publisher.state)
    return job, states


def pitch(index):
    """Under a panning camera, with two players."""
    grass = np.random.default_rng(0).uniform(0.8, 1.2, (9, 30, 1)) * (50, 130, 60)
    picture = cv2.resize(grass.astype(np.uint8), (1200, HEIGHT))
    for number, x in (("10", 300), ("7", 480)):
        picture = with_text(
            cv2.rectangle(picture, (x - 8, 150), (x + 64, 230), (40, 40, 190), -1), number, (x, 158), 48
        )
    return picture[:, 2 * index :][:, :WIDTH].copy()


def with_bug(picture, x, y, home, away, clock, names=("RIV", "OAK")):
    cells = ((names[0], 70, 20), (home, 46, 24), (names[1], 70, 20), (away, 46, 24), (clock, 76, 20))
    for number, (text, width, size) in enumerate(cells):
        cv2.rectangle(picture, (x, y), (x + width, y + 36), (70, 30, 20) if number % 2 else (25, 25, 25), -1)
        picture, x = with_text(picture, text, (x + 10, y + 16 - size // 2), size), x + width
    return picture


@pytest.mark.parametrize("design", [Design(unlit=0.22, slant=0.1), Design("print", (250, 250, 250), (30, 20, 170))])
def test_fields_are_named_and_leave_room_for_more_digits(design):
    _, states = follow([draw(SHOWN, design)] * 4 + [draw(SHOWN | {"home": "120"}, design)] * 5)
    assert states[3].fields == SHOWN
    assert states[-1].fields == SHOWN | {"home": "120"}


@pytest.mark.parametrize(
    "turn",
    [
        np.fliplr,
        lambda picture: np.rot90(picture, 2),
        lambda picture: cv2.warpAffine(picture, np.array([[0.8, 0, 60], [0.2, 1, 0]]), (WIDTH, HEIGHT + 130)),
    ],
    ids=["mirrored", "upside down", "at a slant"],
)
def test_a_board_is_found_however_it_lies(turn):
    assert (
        follow([turn(draw(SHOWN))] * 4)[1][-1].fields.items()
        >= {n: SHOWN[n] for n in ("clock", "home", "away")}.items()
    )


def test_labels_say_which_side_is_at_home():
    picture = draw(SHOWN)
    picture[136:168, 100:250], picture[136:168, 405:555] = (
        picture[136:168, 405:555].copy(),
        picture[136:168, 100:250].copy(),
    )
    assert follow([picture] * 4)[1][-1].fields == SHOWN | {"home": "18", "away": "21"}


@pytest.mark.parametrize(
    ("text", "meaning"),
    [("H0ME", "home"), ("VISITEURS", "away"), ("VISITQR", "away"), ("Гости", "away"), ("主队", "home"), ("ROME", None)],
)
def test_labels_are_known_in_other_languages_and_with_a_slip(text, meaning):
    assert meaning_of(text) == meaning


def test_a_bug_is_found_again_after_a_break_and_a_change_of_graphic():
    before = [with_bug(pitch(index), 30, 20, "2", "1", "44:59") for index in range(10)]
    after = [with_bug(pitch(index), 170, 300, "3", "1", "45:00") for index in range(30, 70)]
    _, states = follow([*before, *map(pitch, range(10, 30)), *after])
    first = {"clock": "44:59", "home": "2", "away": "1", "home_name": "RIV", "away_name": "OAK"}
    assert (states[9].fields, states[9].stale) == (first, [])
    assert (states[29].fields, states[29].stale) == (first, [*first])
    assert (states[-1].fields, states[-1].stale) == (first | {"clock": "45:00", "home": "3"}, [])
    assert {state.fields["home"] for state in states} == {None, "2", "3"}


@pytest.mark.parametrize("scores", ["3-1", "21 - 18", "2 : 0"])
def test_two_scores_may_share_a_cell(scores):
    picture = cv2.rectangle(pitch(0), (30, 20), (400, 56), (25, 25, 25), -1)
    for text, x in (("RIV", 44), (scores, 120), ("OAK", 225), ("44:59", 320)):
        picture = with_text(picture, text, (x, 24), 24)
    fields = follow([picture] * (RATE + 4))[1][-1].fields
    assert [fields["home"], fields["away"]] == re.findall(r"\d+", scores)


def test_a_board_in_doubt_goes_on_air_only_when_found_twice_running(monkeypatch):
    places = iter([0, 200, 200])

    def propose(*_):
        x = next(places)
        fields = {side: Field("score", (x + at, 0, x + at + 40, 30)) for side, at in (("home", 0), ("away", 60))}
        return Proposal(Layout(fields), certainty=0.5)

    monkeypatch.setattr(finder, "propose", propose)
    _, states = follow([pitch(0)] * (2 * RATE + 1))
    assert [bool(state.fields) for state in states[::RATE]] == [False, False, True]


def test_shirt_numbers_are_not_scores_and_the_reason_is_given(caplog):
    job, states = follow(map(pitch, range(35)))
    assert not any(state.fields for state in states)
    assert job.finder.doubt in caplog.text


def test_a_region_picks_one_of_two_bugs():
    picture = with_bug(with_bug(pitch(0), 30, 20, "2", "1", "44:59"), 170, 300, "5", "7", "12:30")
    fields = follow([picture] * 4, region=(100, 250, WIDTH, HEIGHT))[1][-1].fields
    assert (fields["home"], fields["away"]) == ("5", "7")


@pytest.mark.parametrize("size", [(1, 1), (9, 400), (120, 160)])
def test_noise_of_any_shape_is_no_board(size):
    noise = np.random.default_rng(0).integers(0, 256, (*size, 3), np.uint8)
    assert not follow([noise] * (RATE + 2))[1][-1].fields
