"""Whole lives of tracks: what keeps an id, what gets a new one, and that nothing outstays its time."""

import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from streamtext import Pipeline
from tests.clips import blank, captions, text_box, with_text
from tests.scenes import RATE, events_of, foliage, moved, noisy, stays


def board(*rows):
    picture = foliage()
    picture[90:270, 150:490] = 235
    for number, row in enumerate(rows):
        picture = with_text(picture, row, (175, 105 + 50 * number), 32, (30, 30, 30))
    return picture


def shaken(pictures):
    for index, picture in enumerate(pictures):
        yield noisy(moved(picture, 25 * np.sin(index / 6), 12 * np.sin(index / 5), 2 * np.sin(index / 9)), index)


@pytest.mark.parametrize(
    ("before", "after"),
    [("Gate 12", "Gate 13"), ("Bus 16 to town", "Bus 18 to town"), ("Dock 4", "Dock 45"), ("Lift not open", "Lift")],
)
def test_a_change_is_caught_through_a_shaking_camera(before, after):
    events = events_of(shaken([board("Platform 7", before)] * 25 + [board("Platform 7", after)] * 25))
    assert sorted(stays(events)) == sorted([("Platform 7", 0, 50), (before, 0, 25), (after, 25, 50)])


@pytest.mark.parametrize("pace", [6, 9])
def test_a_line_keeps_its_id_and_its_words_while_something_passes_over_it(pace):
    pictures, passer = [board("Do not enter here") for _ in range(75)], foliage(90, 360, seed=7)
    for index, picture in enumerate(pictures[10:65]):
        picture[:, 520 - pace * index :][:, :90] = passer
    assert stays(events_of(pictures)) == [("Do not enter here", 0, 75)]


def test_a_short_word_in_the_place_of_a_long_one_is_no_piece_of_it():
    pictures = [board("PLEASE")] * 25 + [board("")] * 10 + [board("  NO")] * 25
    assert stays(events_of(pictures)) == [("PLEASE", 0, 25), ("NO", 35, 60)]


def test_look_alike_neighbours_keep_their_own_ids_in_a_quick_pan():
    wide, doors = foliage(1500, 360), [f"Room 20{number}" for number in (3, 8, 6, 9, 5)]
    for number, text in enumerate(doors):
        wide[150:200, 190 + 230 * number :][:, :170] = 235
        wide = with_text(wide, text, (205 + 230 * number, 158), 30, (30, 30, 30))
    assert sorted(text for text, *_ in stays(events_of(wide[:, x : x + 640] for x in range(0, 850, 14)))) == sorted(
        doors
    )


@pytest.mark.parametrize("way", [(0, -7), (0, 7), (-14, 0), (14, 0)])
def test_a_sign_that_leaves_the_picture_leaves_the_tracks(way):
    pipeline, wide = Pipeline(reader="builtin"), np.pad(board("Platform 9"), [(300, 300), (600, 600), (0, 0)], "edge")
    steps = [*range(42), *[42] * 40]  # it is out of view by the end of the pan
    views = (wide[300 + way[1] * step :, 600 + way[0] * step :][:360, :640] for step in steps)
    results = [pipeline.process(view, index / RATE) for index, view in enumerate(views)]
    assert results[5].tracks and not any(result.tracks for result in results[42:])
    assert all(track.box.area for result in results for track in result.tracks)
    assert pipeline.finish() == ()


@pytest.mark.parametrize("live", [False, True])
def test_no_text_outstays_on_a_board_that_changes_every_second(live):
    chance, pictures, shown = random.Random(0), [], []
    for _ in range(4):
        picture, rows = blank(640, 360), [f"{name} {chance.randint(100, 999)}" for name in ("Gate", "Dock") * 9]
        for number, row in enumerate(rows):
            picture = with_text(picture, row, (60 + 300 * (number % 2), 10 + 38 * (number // 2)), 24)
        pictures += [picture] * RATE
        shown += [set(rows)] * RATE
    with ThreadPoolExecutor(1) as executor:
        pipeline = Pipeline(reader="builtin", executor=executor if live else None)
        for index, picture in enumerate(pictures):
            texts = {track.text for track in pipeline.process(picture, index / RATE).tracks}
            if index % 4 == 0:
                executor.submit(int).result()
            if index % RATE == RATE - 1:
                assert texts == shown[index]


def test_an_overlay_that_is_away_for_half_a_second_is_a_new_one():
    pictures = captions(("Exit 4", 15), ("", 18), ("Exit 4", 15))
    assert stays(events_of(pictures)) == [("Exit 4", 0, 48)]
    assert stays(events_of(pictures, overlays=True)) == [("Exit 4", 0, 15), ("Exit 4", 33, 48)]


def test_a_line_keeps_its_id_through_a_flash():
    pictures = [board("Platform 9")] * 20 + [np.full_like(board(""), 255)] * 2 + [board("Platform 9")] * 40
    assert stays(events_of(pictures)) == [("Platform 9", 0, 62)]


@pytest.mark.parametrize("gap", [11, 13, 15, 18])
def test_every_tick_is_seen_of_a_clock_that_is_found_now_with_its_neighbour_and_now_alone(gap):
    pipeline, ground = Pipeline(reader="builtin"), foliage(760, 360)
    for index in range(4 * RATE):
        clock, picture = f"04:{22 + index // RATE}", ground[:, index // 2 :][:, :640].copy()
        picture[30:68, 40:210] = 20
        picture = with_text(
            with_text(picture, clock, (50, 36), 19), "Lions", (text_box("04:00", (50, 36), 19)[2] + gap, 36), 19
        )
        tracks = pipeline.process(picture, index / RATE).tracks
        assert index % RATE < RATE - 1 or any(clock in (track.text or "") for track in tracks)


def test_the_lines_of_a_page_keep_their_ids_when_it_scrolls_by_leaps():
    page, rows = blank(640, 800), ["Harbour Street", "Opening hours", "Tickets and fares", "Lost property"]
    for number, row in enumerate(rows):
        page = with_text(page, row, (60, 230 + 30 * number), 20)
    tops = [0] * 10 + [90] * 5 + [200] * 10
    assert stays(events_of(page[top : top + 360] for top in tops)) == [(row, 0, len(tops)) for row in rows]
