"""The model of the game, fed with readings instead of pictures."""

import random
from itertools import groupby

import pytest

from streamtext.jobs.scoreboard.debouncer import Debouncer
from streamtext.jobs.scoreboard.rules import ClockRules, NumberRules, Rules, ScoreRules

RATE = 30


def published(rules, *runs):
    """The value at each frame, for runs of `(reading, frames)` or `(reading, frames, covered)`."""
    debouncer, values = Debouncer(rules), []
    for text, frames, *covered in runs:
        for _ in range(frames):
            debouncer.hear(text, len(values) / RATE, covered=bool(covered))
            values.append(debouncer.value)
    return values


def changes(values):
    return [value for value, _ in groupby(values) if value is not None]


def delay(rules, old, new, *covered):
    """Frames from the first sight of `new` until it is published."""
    return published(rules, (old, RATE), (new, 5 * RATE, *covered))[RATE:].index(new)


@pytest.mark.parametrize(
    "shown",
    [
        ["1:03", "1:02", "1:01", "1:00", *(f"{tenths / 10}" for tenths in range(599, 580, -1))],
        ["09:57", "09:58", "09:59", "10:00", "10:01"],
        ["59:57", "59:58", "59:59", "1:00:00", "1:00:01"],
        ["12", "11", "10", "9", "8", "7", "6", "5", "4.9", "4.8", "4.7", "4.6"],
    ],
)
def test_a_running_clock_is_published_at_the_frame_that_shows_it(shown):
    runs = [(text, 3 if "." in text else RATE) for text in shown]
    truth = [text for text, frames in runs for _ in range(frames)]
    values = published(ClockRules(), *runs)
    assert changes(values) == shown
    late = [true for value, true in zip(values, truth, strict=True) if value not in (None, true)]
    assert late[0] == shown[1] and len(late) <= 2  # one frame as it starts, and one as it turns to tenths


@pytest.mark.parametrize(
    ("rules", "old", "new", "frames"),
    [
        (ClockRules(), "0.0", "12:00", 2),
        (ClockRules(), "3", "24", 2),
        (ClockRules(), "4:31", "4:37", 9),
        (ScoreRules((1, 2, 3)), "99", "102", 2),
        (ScoreRules((1, 2, 3)), "18", "17", 9),
        (ScoreRules((1, 2, 3)), "0", "6", 9),
        (ScoreRules((1, 2, 3, 6)), "0", "6", 2),
        (ScoreRules((1, 2, 3)), "103", "0", 45),
        (NumberRules(), "1", "2", 2),
        (NumberRules(), "5", "", 45),
        (Rules(), "LIONS", "TIGERS", 9),
    ],
)
def test_the_stranger_a_change_the_longer_it_must_last(rules, old, new, frames):
    assert delay(rules, old, new) == pytest.approx(frames, abs=frames // 40)


def test_what_is_left_of_a_covered_score_is_never_believed():
    values = published(ScoreRules((1, 2, 3)), ("103", RATE), ("10", 20 * RATE, True), ("", 20 * RATE, True), ("105", 5))
    assert changes(values) == ["103", "105"]


@pytest.mark.parametrize("part", ["45", "5.9"])
def test_what_is_left_of_a_covered_clock_is_never_believed(part):
    assert changes(published(ClockRules(), ("45.9", RATE), (part, 60 * RATE, True))) == ["45.9"]


def test_a_field_whose_ground_has_changed_for_good_recovers():
    assert delay(ScoreRules((1, 2, 3)), "12", "20", True) <= 3 * RATE + 1


def test_a_clock_that_was_set_while_running_is_caught_up_with():
    values = published(ClockRules(), ("45.0", RATE), *((f"{tenths / 10}", 3) for tenths in range(300, 290, -1)))
    assert changes(values)[:2] == ["45.0", "29.7"]


def test_a_blinking_score_stays_on():
    assert changes(published(ScoreRules((1,)), *[("3", 15), ("", 15)] * 5)) == ["3"]


@pytest.mark.parametrize("seed", range(10))
def test_brief_misreadings_never_get_out(seed):
    pick, runs, truth = random.Random(seed), [], [0]
    for _ in range(30):
        truth.append(truth[-1] + pick.randint(1, 3))
        slip = str(pick.randint(0, 120)), pick.randint(1, 2)
        runs += [(str(truth[-1]), 12), slip, (str(truth[-1]), 4)]
    assert changes(published(ScoreRules((1, 2, 3)), *runs)) == list(map(str, truth[1:]))


def test_the_game_settles_a_doubtful_picture():
    debouncer = Debouncer(ClockRules())
    for index, text in enumerate(["45.9"] * 9 + ["45.8"] * 3):
        debouncer.hear(text, index / RATE)
    assert "45.7" in debouncer.expectations(0.4)
    assert debouncer.favourite({"45.1": 0.6, "45.7": 0.35}, 0.4) == "45.7"
    assert debouncer.favourite({"45.1": 0.4, "45.7": 0.01}, 0.4) is None


@pytest.mark.parametrize(
    ("digits", "marked", "texts"),
    [("1234", "1234", ["12:34"]), ("459", "45:9", ["45.9", "4:59"]), ("178", "1:78", ["17.8"]), ("1290", "1290", [])],
)
def test_a_clock_is_spelled_in_the_ways_that_its_digits_allow(digits, marked, texts):
    assert ClockRules().spellings(digits, marked) == texts


def test_the_blend_of_two_scores_in_a_held_picture_is_not_published():
    debouncer, values = Debouncer(ScoreRules((1, 2, 3))), []
    for index, text in enumerate(["106"] * RATE + ["108"] * 4 + ["107"] * 10):
        debouncer.hear(text, index / RATE, blended=5)
        values.append(debouncer.value)
    assert changes(values) == ["106", "107"]
