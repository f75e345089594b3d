"""Drawn boards through the real reader."""

from itertools import groupby

import cv2
import numpy as np
import pytest
from msgspec.structs import replace

from streamtext.frame import Frame
from streamtext.geometry import Box
from streamtext.jobs.scoreboard.board import Board, Readers
from streamtext.jobs.scoreboard.ink import Ink, cut, strip_width
from streamtext.jobs.scoreboard.job import Scoreboard
from streamtext.jobs.scoreboard.layout import Field, Layout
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
CLOCK = Layout({"clock": LAYOUT.fields["clock"]})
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


def test_a_lone_clock_is_followed_while_all_its_digits_change():
    truth = [f"{tenths / 10}" for tenths in range(215, 170, -1) for _ in range(3)]
    results = watch((shaken(draw({"clock": text}), i / RATE, knock=2.05) for i, text in enumerate(truth)), CLOCK)
    assert sum(bool(result.stale) for result in results[RATE // 2 :]) < RATE / 3
    assert all(results[index].fields["clock"] in truth[index - 1 : index + 1] for index in range(-RATE, -1))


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


def test_unlit_cells_are_blank_and_zeros_are_kept():
    shown = {"clock": "04:07", "home": "007", "away": "", "period": "8"}
    results = watch([draw(shown, Design(unlit=0.2))] * 10 + [draw(shown | {"period": ""}, Design(unlit=0.2))] * 55)
    assert results[9] == (shown, [])
    assert results[-1] == (shown | {"period": ""}, [])


def test_a_clock_with_a_dead_segment_is_read_by_the_segments_that_are_left():
    picture = draw({"clock": "23:04"})
    picture[96:112, 323:333] = Design().ground  # the lower left of the 0
    assert watch([picture] * 10, CLOCK)[-1].fields == {"clock": "23:04"}
    box = Box(*LAYOUT.fields["clock"].box)
    assert mended(Ink(cut(picture, box.quad, strip_width(box))).mask) == ("23?4", ["0", "9"])


@pytest.mark.parametrize("ink", [(40, 50, 255), (25, 25, 110)], ids=["bright", "dim"])
def test_a_box_may_take_in_a_white_frame_and_the_foot_of_a_label(ink):
    picture = draw({"home": "47"}, Design(ink=ink))
    cv2.rectangle(picture, (134, 172), (246, 240), (235, 235, 235), 2)
    layout = Layout({"home": Field("score", (126, 156, 254, 248))})
    assert watch([picture] * 8, layout)[-1].fields == {"home": "47"}


def test_coloured_digits_are_read_where_a_white_frame_touches_them():
    picture = cv2.rectangle(draw({"home": "20"}), (140, 177), (246, 235), (235, 235, 235), 3)
    layout = Layout({"home": Field("score", (132, 170, 254, 242))})
    assert watch([picture] * 8, layout)[-1].fields == {"home": "20"}


def test_dim_digits_are_read_in_a_small_window_on_a_light_board():
    picture = np.full((HEIGHT, WIDTH, 3), (110, 160, 70), np.uint8)
    picture[172:240, 140:244] = draw({"home": "47"}, Design(ink=(30, 110, 130)))[172:240, 140:244]
    layout = Layout({"home": Field("score", (100, 150, 284, 262))})
    assert watch([picture] * 15, layout)[-1].fields == {"home": "47"}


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


@pytest.mark.parametrize("shown", ["45.87", "9.03"])
def test_a_clock_may_show_hundredths(shown):
    assert watch([draw({"clock": shown})] * 8, CLOCK)[-1].fields == {"clock": shown}


def test_a_colon_that_loses_a_dot_is_still_a_colon():
    results = watch([draw({"clock": "17:38"})] * 15 + [draw({"clock": "17.37"})] * 15, CLOCK)
    assert changes(results, "clock") == ["17:38", "17:37"]


def test_a_colon_stands_for_a_point_in_the_last_minute():
    assert watch([draw({"clock": "14:5"})] * 8, CLOCK)[-1].fields == {"clock": "14.5"}
    truth = [f"{13 - index / RATE:.2f}" for index in range(1, 2 * RATE)]
    results = watch([draw({"clock": text.replace(".", ":")}) for text in truth], CLOCK)
    assert set(changes(results, "clock")) <= set(truth)
    assert results[-1].fields == {"clock": truth[-1]}


@pytest.mark.parametrize(
    ("kind", "shown", "value"),
    [("text", "1ST", "1ST"), ("text", "IST", "1ST"), ("text", "4TH QTR", "4TH QTR"), ("number", "1ST", "1")],
)
def test_a_period_in_words_needs_no_charset(kind, shown, value):
    layout = Layout({"period": Field(kind, (14, 60, 170, 100))})
    assert watch([with_text(blank(), shown)] * 10, layout)[-1].fields == {"period": value}


@pytest.mark.parametrize(("mirrored", "upside_down"), [(True, False), (False, True), (True, True)])
def test_a_board_is_read_in_a_mirror_and_upside_down(mirrored, upside_down):
    picture, fields = draw(TIP_OFF), dict(LAYOUT.fields)
    for axis, flipped, side in ((1, mirrored != upside_down, WIDTH), (0, upside_down, HEIGHT)):
        picture = np.flip(picture, axis) if flipped else picture
        for name, field in fields.items() if flipped else ():
            box = list(field.box)
            box[1 - axis], box[3 - axis] = side - box[3 - axis], side - box[1 - axis]
            fields[name] = replace(field, box=tuple(box))
    assert watch([picture] * 8, Layout(fields, mirrored=mirrored, upside_down=upside_down))[-1] == (TIP_OFF, [])


def slanted(picture, tilt):
    """The picture, and the quad of each field in it."""
    slope = np.tan(np.radians(tilt))
    shear = np.array([[1, 0, 0], [slope, 1, 100 - slope * WIDTH / 2]])
    quads = {name: Box(*field.box).quad.transformed(shear) for name, field in LAYOUT.fields.items()}
    return cv2.warpAffine(picture, shear, (WIDTH, HEIGHT + 200)), quads


@pytest.mark.parametrize("tilt", [-20, 14])
def test_a_board_at_a_slant_is_read_from_tilted_boxes(tilt):
    picture, quads = slanted(draw(TIP_OFF), tilt)
    rises = {name: quads[name].box.centre[1] - Box(*field.box).centre[1] for name, field in LAYOUT.fields.items()}
    fields = {name: replace(field, box=Box(*field.box).moved(0, rises[name])) for name, field in LAYOUT.fields.items()}
    assert watch([picture] * 8, Layout(fields, tilt=tilt))[-1] == (TIP_OFF, [])


def test_a_slanted_row_is_levelled_in_an_upright_box():
    picture, quads = slanted(draw({"clock": "23:04"}), 10)
    layout = Layout({"clock": Field("clock", quads["clock"].box)})
    assert watch([picture] * 8, layout)[-1].fields == {"clock": "23:04"}
