"""A part of a value never goes on air as the value: not from a box that is misplaced or narrow, nor behind a pole."""

import cv2
import numpy as np
import pytest
from msgspec.structs import replace

from streamtext.frame import Frame
from streamtext.jobs.scoreboard.job import Scoreboard
from streamtext.jobs.scoreboard.layout import Field, Layout
from streamtext.jobs.scoreboard.template import FieldTemplate
from streamtext.settings import Settings
from tests.boards import LAYOUT, TIP_OFF, WIDTH, Design, draw, moved
from tests.clips import blank, with_text
from tests.jobs.scoreboard.test_finding import pitch, with_bug

RATE = 10
SHOWN = TIP_OFF | {"home": "97", "away": "25"}
FACE = Design().ground


def play(pictures, layout=LAYOUT, job=None, rate=RATE):
    job, states = job or Scoreboard(layout, Settings(reader="builtin")), []
    for index, picture in enumerate(pictures):
        job.process(Frame.from_array(picture, index / rate))
        states.append(job.publisher.state)
    return states


def on_air(states, name):
    return {state.fields.get(name) for state in states} - {None}


@pytest.mark.parametrize("shift", [(38, -24), (30, 0), (-60, 30), (0, 45), (55, 55)])
def test_a_board_that_has_moved_between_runs_is_found_again(shift):
    states = play([moved(draw(SHOWN), *shift)] * 6)
    assert (states[-1].fields, states[-1].stale) == (SHOWN, [])
    assert {name: on_air(states, name) for name in SHOWN} == {name: {text} for name, text in SHOWN.items()}


@pytest.mark.parametrize("box", [(196, 170, 244, 242), (140, 170, 194, 242), (140, 170, 210, 242)])
@pytest.mark.parametrize("design", [Design(), Design("lamps", (30, 170, 255), unlit=0.2)], ids=["bars", "lamps"])
def test_a_box_around_a_part_of_a_number_gives_all_of_it(box, design):
    states = play([draw({"home": "20"}, design)] * 6, Layout({"home": Field("score", box)}))
    assert on_air(states, "home") == {"20"}


def test_a_score_may_outgrow_its_box():
    layout = replace(LAYOUT, fields=LAYOUT.fields | {"home": Field("score", (196, 170, 244, 242))})
    states = play([draw(SHOWN | {"home": text}) for text in ["9"] * 5 + ["11"] * 5 + ["20"] * 8], layout)
    assert on_air(states, "home") == {"9", "11", "20"}


def test_a_box_that_cuts_the_top_off_its_digits_gives_nothing(caplog):
    layout = replace(LAYOUT, fields=LAYOUT.fields | {"home": Field("score", (90, 196, 244, 256))})
    states = play([draw(SHOWN | {"home": "77"})] * 8, layout)
    assert on_air(states, "home") <= {"77"}
    assert states[-1].fields["home"] == "77" or "its box cuts through" in caplog.text


def test_a_name_is_not_cut_short():
    states = play(
        [with_text(blank(), "WARRIORS", (20, 60), 30)] * 6, Layout({"name": Field("text", (14, 58, 110, 98))})
    )
    assert on_air(states, "name") == {"WARRIORS"}


def test_fields_found_at_nil_nil_have_room_for_the_game():
    glare = sum(70 * np.exp(-(((np.arange(WIDTH) - x) / 25) ** 2)) for x in (165, 471)).astype(np.uint8)

    def board(score):
        picture = draw(SHOWN | {"home": score, "away": score}, Design(ink=(235, 235, 255), unlit=0.15))
        return cv2.add(picture, np.broadcast_to(glare[:, None], picture.shape).copy())

    finding = Scoreboard(Layout({}), Settings(reader="builtin"))
    play([board("0")], job=finding)
    layout = finding.propose().layout
    assert all(layout.fields[side].box[0] < LAYOUT.fields[side].box[0] + 56 for side in ("home", "away"))
    fields = play([board("20")] * 6, layout)[-1].fields
    assert (fields["home"], fields["away"]) == ("20", "20")


def test_a_cover_of_the_boards_colour_leaves_a_score_stale(caplog):
    covered = cv2.rectangle(draw(TIP_OFF), (196, 172), (244, 240), FACE, -1)
    states = play([draw(TIP_OFF)] * 5 + [covered] * 5 * RATE)
    assert (on_air(states, "home"), states[-1].stale) == ({"103"}, ["home"])
    assert "home seems to show 10, but may be partly hidden" in caplog.text


def test_a_cover_of_the_boards_colour_leaves_a_running_clock_stale():
    pictures = [draw(TIP_OFF | {"clock": f"12:{50 - index // RATE}"}) for index in range(6 * RATE)]
    for picture in pictures[25:]:
        picture[58:126, 217:268] = FACE
    states = play(pictures)
    assert (states[-1].fields["clock"], states[-1].stale) == ("12:48", ["clock"])


def test_a_tick_that_the_change_test_misses_is_read_all_the_same(monkeypatch):
    job, clocks = Scoreboard(LAYOUT, Settings(reader="builtin")), ("9:57", "9:58", "9:59")
    for index in range(2 * RATE + 3):
        if index == 2 * RATE:
            monkeypatch.setattr(FieldTemplate, "matches", lambda *_: True)
        job.process(Frame.from_array(draw(SHOWN | {"clock": clocks[index // RATE]}), index / RATE))
    assert job.publisher.state.fields["clock"] == "9:59"


def test_scores_that_are_both_reset_are_believed():
    before, after = (draw(TIP_OFF | {"home": home, "away": away}) for home, away in (("10", "18"), ("0", "0")))
    assert play([before] * 5 + [after] * 2 * RATE)[-1].fields == TIP_OFF | {"home": "0", "away": "0"}


def test_another_match_shown_during_a_break_is_not_taken_for_this_one(caplog):
    ours = [with_bug(pitch(index), 30, 20, "2", "1", "44:59") for index in range(5)]
    other = [with_bug(pitch(0), 170, 300, "5", "0", "12:00", names=("LEE", "BUR"))] * 4 * RATE
    states = play(ours + other, None)
    assert on_air(states, "home") == {"2"} and "home" in states[-1].stale
    assert "names other sides" in caplog.text


def test_a_board_with_no_labels_says_that_its_sides_are_a_guess(caplog):
    picture = draw(SHOWN)
    picture[136:168, 100:555] = FACE
    assert play([picture] * (RATE + 4), None)[-1].fields["home"] == "97"
    assert "no label says which side is at home" in caplog.text


def test_displays_with_neither_labels_nor_a_clock_are_no_scoreboard():
    picture = draw({"home": "21", "away": "18", "period": "2"})
    picture[136:168, 100:555] = FACE
    assert not play([picture] * (RATE + 4), None)[-1].fields
