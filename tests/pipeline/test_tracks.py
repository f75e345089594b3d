"""What a caller of `Pipeline` is told about each line, and when."""

import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from streamtext import Pipeline
from tests.clips import blank, captions, text_box, with_text
from tests.scenes import events_of, foliage, moved, results_of, stays

TICKER = "Storm warning for the north coast as ferries stay in port until Monday and schools close early in the hills"


def sign(text):
    picture = foliage(480, 270)
    picture[100:170, 90:390] = 235
    return with_text(picture, text, (120, 115), 34, (30, 30, 30))


@pytest.mark.parametrize("overlays", [False, True])
@pytest.mark.parametrize(
    ("before", "after"),
    [("Do not enter", "Do not"), ("Gate 125", "Gate 12"), ("Take 2.5 ml", "Take 2,5 ml")],
    ids=["word", "digit", "mark"],
)
def test_a_caption_that_loses_a_part_or_changes_a_mark_is_a_new_line(before, after, overlays):
    events = events_of(captions((before, 20), (after, 20)), overlays=overlays)
    assert stays(events) == [(before, 0, 20), (after, 20, 40)]


def test_a_good_reading_outlasts_a_blur():
    sharp = sign("Harbour Street")
    pictures = [sharp] * 10 + [cv2.GaussianBlur(sharp, (0, 0), min(0.5 + index / 5, 4)) for index in range(35)]
    assert {event.text for event in events_of(pictures)} == {"Harbour Street"}


def test_an_endless_ticker_gives_its_text_as_it_goes():
    tape = with_text(blank(2000, 80), TICKER, (200, 25), 26)
    results = results_of(tape[:, x : x + 400] for x in range(0, 900, 6))
    first, *later = (event for result in results for event in result.events)
    assert first.type == "appeared"
    assert {(event.type, event.id) for event in later} == {("changed", first.id)}
    times = [result.frame.time for result in results if result.events] + [results[-1].frame.time]
    assert np.diff(times).max() <= 1
    assert later[-1].text.startswith("Storm warning for the north coast as ferries stay in port until Monday")


@pytest.mark.parametrize(
    "turn",
    [np.fliplr, np.rot90, lambda picture: np.rot90(picture, 2), lambda picture: np.rot90(picture, 3)],
    ids=["mirrored", "upwards", "upside down", "downwards"],
)
def test_text_is_read_whichever_way_it_lies(turn):
    pictures = (turn(moved(sign("Harbour Street"), step, step / 2)) for step in range(12))
    assert stays(events_of(pictures)) == [("Harbour Street", 0, 12)]


@pytest.mark.parametrize("speed", [0, 1], ids=["still camera", "moving camera"])
def test_every_event_comes_within_a_second_of_its_time(speed):
    shown = [sign("")] * 8 + [sign("Gate 12")] * 22 + [sign("Gate 13")] * 22 + [sign("")] * 35
    pictures = (
        moved(picture, 30 * speed * np.sin(index / 8), 10 * speed * np.sin(index / 5))
        for index, picture in enumerate(shown)
    )
    told = [(event, result.frame.time) for result in results_of(pictures) for event in result.events]
    assert stays(event for event, _ in told) == [("Gate 12", 8, 30), ("Gate 13", 30, 52)]
    assert all(0 <= now - event.time <= 1 for event, now in told)


def test_a_line_at_rest_is_tracked_and_one_that_is_hidden_ends_as_lost():
    results = results_of(captions(("Gate 12", 10), ("", 32)))
    assert [track.state for result in results[2:] for track in result.tracks] == ["tracked"] * 8
    assert [event.state for result in results for event in result.events if event.type == "ended"] == ["lost"]


def test_a_line_whose_strokes_have_changed_says_so_until_it_is_read_again():
    with ThreadPoolExecutor(1) as executor:
        pipeline, may_read = Pipeline(reader="builtin", executor=executor), threading.Event()

        def shown_after(text, *, waits):
            for picture in captions((text, 8)):
                tracks = pipeline.process(picture).tracks
                if waits:
                    executor.submit(int).result()
            return [(track.text, track.state) for track in tracks]

        assert shown_after("Gate 12 is open", waits=True) == [("Gate 12 is open", "tracked")]
        executor.submit(may_read.wait, 60)
        meanwhile = shown_after("Gate 13 is open", waits=False)
        may_read.set()
        assert meanwhile == [("Gate 12 is open", "changed")]
        assert shown_after("Gate 13 is open", waits=True) == [("Gate 13 is open", "tracked")]


def test_a_line_that_is_partly_hidden_is_occluded_and_keeps_its_text():
    pictures, passer = [sign("Do not enter") for _ in range(45)], foliage(200, 270, seed=7)
    for index, picture in enumerate(pictures[5:]):
        left = max(380 - 8 * index, 265)
        picture[:, left : left + 200] = passer[:, : 480 - left]
    results = results_of(pictures)
    assert [(track.id, track.text, track.state) for track in results[-1].tracks] == [(1, "Do not enter", "occluded")]


def test_a_line_is_clipped_until_it_has_been_read_clear_of_the_edge():
    text, hidden = "Harbour Street", 60
    start = 320 - text_box(text, (0, 0))[2] + hidden
    places = [start] * 5 + list(range(start, start - 2 * hidden, -6)) + [start - 2 * hidden] * 12
    results = results_of(with_text(blank(), text, (x, 60)) for x in places)
    (cut,), (whole,) = results[4].tracks, results[-1].tracks
    assert cut.clipped and cut.text != text
    assert (whole.id, whole.text, whole.clipped) == (cut.id, text, False)


@pytest.mark.parametrize("covered", [False, True])
def test_an_ended_line_says_whether_it_was_erased_or_only_covered(covered):
    after = foliage(480, 270, seed=3) if covered else sign("")
    *_, ended = events_of([sign("Gate 12")] * 8 + [after] * 32)
    assert (ended.type, ended.text, ended.erased) == ("ended", "Gate 12", not covered)


def test_a_line_that_is_in_view_at_the_end_was_not_erased():
    assert [(event.type, event.erased) for event in events_of(captions(("Gate 12", 5)))] == [
        ("appeared", False),
        ("ended", False),
    ]


def test_doubtful_text_is_tentative_and_has_no_event_until_it_is_seen_again():
    reader = SimpleNamespace(read=lambda crop: ("7", 0.7))
    first, *later = results_of(captions(("7", 12)), reader=reader)
    assert [(track.id, track.text, track.state) for track in first.tentative] == [(0, "7", "tentative")]
    assert first.tracks == first.events == later[-1].tentative == ()
    assert [(event.type, event.text, event.time) for result in later for event in result.events] == [
        ("appeared", "7", 0)
    ]
