"""Drawn boards through the real reader."""

from itertools import groupby

import cv2
import numpy as np
import pytest

from streamtext.frame import Frame
from streamtext.geometry import Box
from streamtext.jobs.scoreboard.board import Board, Readers
from streamtext.jobs.scoreboard.ink import Ink, cut, strip_width
from streamtext.jobs.scoreboard.job import Scoreboard
from streamtext.jobs.scoreboard.layout import Field, Layout
from streamtext.jobs.scoreboard.proposals import propose
from streamtext.jobs.scoreboard.segments import mended
from streamtext.settings import Settings
from tests.boards import HEIGHT, LAYOUT, RATE, TIP_OFF, WIDTH, Design, draw, game, moved, shaken, with_passer_by
from tests.clips import blank, with_text

SETTINGS = Settings(reader="builtin")
DESIGNS = {
    "bars with unlit cells": Design(unlit=0.22, slant=0.1),
    "lamps with bloom and flicker": Design("lamps", (30, 170, 255), bloom=0.6, flicker=0.35),
    "dim red": Design(ink=(25, 25, 90)),
    "lcd": Design("bars", (50, 55, 45), (140, 165, 150)),
    "print": Design("print", (250, 250, 250), (30, 20, 170)),
}
BUG = Layout({"team": Field("text", (44, 24, 126, 56)), "home": Field("score", (134, 24, 196, 56))})


def watch(pictures, layout=LAYOUT):
    frames = [Frame.from_array(picture, index / RATE) for index, picture in enumerate(pictures)]
    board = Board(layout, frames[0], Readers.of(SETTINGS))
    return [board.read(frame) for frame in frames]


def changes(results, name):
    return [text for text, _ in groupby(result.fields[name] for result in results) if text is not None]


def match(index, bug=None):
    """A frame of a panning camera, with a score bug on it if there is a score."""
    crowd = cv2.resize(np.random.default_rng(1).integers(0, 255, (30, 100, 3), np.uint8), (1000, 300))
    picture = crowd[:180, 2 * index : 2 * index + 320].copy()
    if bug:
        picture[20:60, 40:200] = 90, 30, 20
        picture = with_text(with_text(picture, "LIONS", (50, 26), 24), bug, (148, 26), 24)
    return picture


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_a_game_is_read_from_a_shaking_camera(design):
    truth = list(game(3))
    results = watch(shaken(draw(values, design, i / RATE), i / RATE) for i, values in enumerate(truth))
    for index, (fields, stale) in list(enumerate(results))[RATE // 2 :]:
        assert not stale
        assert all(text in [values[name] for values in truth[index - 4 : index + 1]] for name, text in fields.items())


def test_fields_are_found_again_after_a_knock():
    after = moved(draw(TIP_OFF | {"away": "10"}), -55, 40, degrees=3, zoom=1.03)
    results = watch([draw(TIP_OFF)] * 10 + [after] * 12)
    assert results[-1] == (TIP_OFF | {"away": "10"}, [])
    assert changes(results, "home") == ["103"]


@pytest.mark.parametrize("coat", [(70, 75, 110), (230, 230, 230), (60, 60, 60), (0, 0, 0)])
def test_a_half_hidden_score_is_held_and_marked_stale(coat):
    board = draw(TIP_OFF, Design(ground=(30, 30, 30)))
    walking_in = [with_passer_by(board, x, coat) for x in range(400, 268, -12)] + [with_passer_by(board, 268, coat)]
    results = watch([board] * 10 + walking_in + walking_in[-1:] * 4 * RATE + [board] * 5)
    assert {name: changes(results, name) for name in TIP_OFF} == {name: [text] for name, text in TIP_OFF.items()}
    assert "home" in results[-6].stale and "away" not in results[-6].stale
    assert results[-1].stale == []


def test_a_score_that_drifts_half_out_of_the_picture_is_held():
    board = draw(TIP_OFF | {"home": "42", "away": "42"})
    results = watch([board] * 10 + [moved(board, min(4 * step, 148), 0) for step in range(100)])
    assert changes(results, "away") == ["42"]
    assert results[-1].stale == ["away"]


def test_unlit_cells_are_blank_and_zeros_are_template():
    shown = {"clock": "04:07", "home": "007", "away": "", "period": "8"}
    results = watch([draw(shown, Design(unlit=0.2))] * 10 + [draw(shown | {"period": ""}, Design(unlit=0.2))] * 55)
    assert results[9] == (shown, [])
    assert results[-1] == (shown | {"period": ""}, [])


def test_a_clock_with_a_dead_segment_is_read_by_the_segments_that_are_left():
    picture = draw({"clock": "23:04"})
    picture[96:112, 323:333] = Design().ground  # the lower left of the 0
    assert watch([picture] * 10, Layout({"clock": LAYOUT.fields["clock"]}))[-1].fields == {"clock": "23:04"}
    box = Box(*LAYOUT.fields["clock"].box)
    assert mended(Ink(cut(picture, box.quad, strip_width(box))).mask) == ("23?4", ["0", "9"])


def test_a_number_keeps_its_decimal_point():
    layout = Layout({"speed": Field("number", LAYOUT.fields["clock"].box)})
    assert watch([draw({"clock": "27.4"})] * 10, layout)[-1].fields == {"speed": "27.4"}


def test_a_bug_that_comes_and_goes_is_read_only_while_it_is_there():
    scores = [None] * 20 + ["7"] * 30 + [None] * 60 + ["9"] * 20
    results = watch((match(index, score) for index, score in enumerate(scores)), BUG)
    assert results[19] == ({"team": None, "home": None}, ["team", "home"])
    assert results[109] == ({"team": "LIONS", "home": "7"}, ["team", "home"])
    assert results[-1] == ({"team": "LIONS", "home": "9"}, [])
    assert changes(results, "home") == ["7", "9"]


def test_a_board_that_goes_dark_holds_its_values():
    assert watch([draw(TIP_OFF)] * 10 + [blank(WIDTH, HEIGHT, (20, 20, 20))] * 2 * RATE)[-1] == (TIP_OFF, [*TIP_OFF])


def test_a_stream_that_changes_size_is_read_on_without_going_blank():
    job, states = Scoreboard(LAYOUT, SETTINGS), []
    job.publisher.outputs.append(states.append)
    larger = cv2.resize(draw(TIP_OFF | {"away": "9"}), (960, 540))
    for index, picture in enumerate([draw(TIP_OFF)] * 10 + [larger] * 10):
        job.process(Frame.from_array(picture, index / RATE))
    assert changes(states, "away") == ["8", "9"]
    assert all(all(state.fields.values()) for state in states[1:])


@pytest.mark.parametrize("name", ["bars with unlit cells", "print"])
def test_proposed_fields_are_named_and_leave_room_for_more_digits(name):
    shown = TIP_OFF | {"home": "21", "away": "18"}
    layout = propose(Frame.from_array(draw(shown, DESIGNS[name])), SETTINGS)
    for field in ("clock", "home", "away"):
        assert layout.fields[field].kind == LAYOUT.fields[field].kind
        assert Box(*layout.fields[field].box).overlap(Box(*LAYOUT.fields[field].box)) > 0.6
    fields = watch([draw(shown | {"home": "120"}, DESIGNS[name])] * 10, layout)[-1].fields
    assert (fields["clock"], fields["home"], fields["away"]) == ("1:02", "120", "18")
