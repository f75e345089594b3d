import random
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from streamtext.errors import UsageError
from streamtext.pipeline.core import Pipeline
from tests.clips import blank, captions, text_box, with_text
from tests.scenes import RATE, events_of, foliage, moved, noisy, panning, stays


def sign(text="Platform 9"):
    picture = foliage()
    picture[140:215, 170:470] = 235
    return with_text(picture, text, (200, 155), 40, (30, 30, 30))


@pytest.mark.parametrize("stride", [None, 1, 25])
def test_events_are_dated_to_the_frame_whatever_the_stride(stride):
    events = events_of(captions(("", 7), ("Gate 12", 31), ("", 5)), stride=stride)
    assert stays(events) == [("Gate 12", 7, 38)]


@pytest.mark.parametrize(
    ("before", "after"),
    [("Gate 12", "Gate 13"), ("Score 8", "Score 9"), ("Lane 3", "Lane 8"), ("Bus 16 to town", "Bus 18 to town")],
)
def test_one_changed_character_is_a_new_text(before, after):
    pictures = [noisy(picture, seed) for seed, picture in enumerate(captions((before, 14), (after, 14)))]
    events = events_of(pictures)
    assert stays(events) == [(before, 0, 14), (after, 14, 28)]
    assert [event.replaces for event in events if event.type == "appeared"] == [None, 1]


def test_a_change_is_caught_over_a_moving_background():
    texts = ["Take platform 12"] * 20 + ["Take platform 13"] * 20
    pictures = [
        with_text(ground, text, (180, 290), 30, outline=2) for ground, text in zip(panning(40), texts, strict=True)
    ]
    assert stays(events_of(pictures)) == [("Take platform 12", 0, 20), ("Take platform 13", 20, 40)]


@pytest.mark.parametrize("seed", range(3))
def test_a_shaken_and_blurred_sign_keeps_one_id(seed):
    chance, picture, pictures = random.Random(seed), sign(), []
    for index in range(50):
        view = moved(
            picture,
            40 * np.sin(index / 7) + chance.gauss(0, 2),
            chance.gauss(0, 3),
            4 * np.sin(index / 9),
            1 + index / 250,
        )
        pictures.append(noisy(cv2.blur(view, (9, 3)) if chance.random() < 0.2 else view, index))
    assert [text for text, _, _ in stays(events_of(pictures))] == ["Platform 9"]


def test_boxes_follow_the_picture_between_searches():
    pipeline, picture = Pipeline(reader="builtin", stride=100), sign()
    boxes = [pipeline.process(moved(picture, 5 * step, -2 * step)).tracks[0].box for step in range(15)]
    settled = boxes[2:]  # its second look frames the line anew
    for step, box in enumerate(settled):
        assert box.centre == pytest.approx(settled[0].moved(5 * step, -2 * step).centre, abs=1.5)


def test_a_text_hidden_for_a_moment_keeps_its_id():
    hidden = sign()
    hidden[120:240, 150:500] = 90
    assert stays(events_of([sign()] * 15 + [hidden] * 12 + [sign()] * 15)) == [("Platform 9", 0, 42)]


def test_a_cut_ends_scene_text_but_not_a_caption():
    pictures = [with_text(ground, "Good evening", (220, 300), 30, outline=2) for ground in (sign(), foliage(seed=5))]
    assert stays(events_of([pictures[0]] * 15 + [pictures[1]] * 15)) == [("Platform 9", 0, 15), ("Good evening", 0, 30)]


def test_a_blurred_first_view_gives_way_to_a_sharp_one():
    sharp = sign("Harbour Street")
    pictures = [cv2.GaussianBlur(sharp, (0, 0), 0.3 + max(25 - index, 0) / 6) for index in range(45)]
    assert [text for text, _, _ in stays(events_of(pictures))] == ["Harbour Street"]


def test_a_ticker_gives_its_text_once():
    text = "Storm warning for the north coast as ferries stay in port until Monday"
    tape = with_text(blank(2400, 120), text, (640, 50), 28)
    last = text_box(text, (640, 50), 28)[2] + 30
    assert [text for text, _, _ in stays(events_of(tape[:, x : x + 640] for x in range(0, last, 8)))] == [text]


def test_a_busy_picture_without_text_says_nothing():
    assert events_of(panning(45, seed=3)) == []


def test_a_region_restricts_the_search():
    picture = with_text(with_text(blank(640, 360), "Upper", (40, 40)), "Lower", (40, 260))
    (appeared, _) = events_of([picture] * 3, region=(0, 200, 640, 360))
    assert appeared.text == "Lower"
    assert appeared.box == pytest.approx(text_box("Lower", (40, 260)), abs=5)


def test_without_a_reader_changes_are_still_told_from_the_strokes():
    assert stays(events_of(captions(("Gate 12", 14), ("Gate 13", 14)), reader="none")) == [
        (None, 0, 14),
        (None, 14, 28),
    ]


@pytest.mark.parametrize("seed", range(4))
def test_every_id_appears_once_and_ends_once_the_same_way_on_each_replay(seed):
    chance = random.Random(seed)
    pictures = captions(
        *[(chance.choice(["", "Exit", "Exit 4", "Stop", "42"]), chance.randint(1, 14)) for _ in range(12)]
    )
    events = events_of(pictures)
    assert events
    assert events == events_of(pictures)
    for id_ in {event.id for event in events}:
        first, *middle, last = (event for event in events if event.id == id_)
        assert [first.type, *{event.type for event in middle} - {"changed"}, last.type] == ["appeared", "ended"]
        assert first.time == last.start < last.time


def test_a_change_of_size_ends_the_old_picture_and_goes_on():
    pictures = captions(("Exit 4", 10)) + captions(("Exit 5", 10), width=400, height=200)
    assert stays(events_of(pictures)) == [("Exit 4", 0, 10), ("Exit 5", 10, 20)]


def test_with_an_executor_a_late_search_is_dated_back():
    pictures = captions(("", 4), ("Gate 12", 20))
    with ThreadPoolExecutor(1) as executor:
        pipeline, events = Pipeline(reader="builtin", executor=executor), []
        for index, picture in enumerate(pictures):
            events += pipeline.process(picture, index / RATE).events
            if index % 5 == 0:
                executor.submit(int).result()
        assert stays([*events, *pipeline.finish()]) == [("Gate 12", 4, 24)]


def test_the_caller_may_reuse_its_buffer_and_pass_grey_or_read_only_views():
    buffer, pipeline, events = np.zeros((180, 640), np.uint8), Pipeline(reader="builtin"), []
    for picture in captions(("Exit 4", 8), ("Exit 5", 8)):
        buffer[:, ::2] = picture[..., 1]
        view = buffer[:, ::2]
        view.flags.writeable = False
        events += pipeline.process(view).events
    assert stays([*events, *pipeline.finish()]) == [("Exit 4", 0, 8), ("Exit 5", 8, 16)]


@pytest.mark.parametrize(
    ("picture", "message"),
    [
        (np.zeros((9, 9), np.float32), "uint8, got dtype float32"),
        (np.zeros((9, 9, 4), np.uint8), r"got \(9, 9, 4\)"),
        ([], "got list"),
    ],
)
def test_a_wrong_array_is_named(picture, message):
    with pytest.raises(UsageError, match=message):
        Pipeline(reader="none").process(picture)


@pytest.mark.parametrize("shape", [(1, 1), (3, 500), (500, 3), (121, 161)])
def test_any_size_of_noise_is_harmless(shape):
    noise = np.random.default_rng(0).integers(0, 256, (4, *shape), np.uint8)
    assert events_of(noise) == []
