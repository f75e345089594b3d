"""Pictures in, cues out. Times are in frames."""

import random
from itertools import chain, islice
from pathlib import Path

import cv2
import numpy as np
import pytest

import streamtext
from streamtext.detection.locator import Locator
from streamtext.frame import Frame
from streamtext.jobs.subtitles.capture import Capture
from streamtext.settings import Settings
from tests.clips import blank, text_box, with_text, write_clip
from tests.scenes import RATE, foliage, moved, panning

SIZE = 26


def subtitled(picture, text, top=300, **style):
    for row, line in enumerate(text.splitlines()):
        left = (picture.shape[1] - text_box(line, (0, 0), SIZE)[2]) // 2
        picture = with_text(picture, line, (left, top - 32 * (text.count("\n") - row)), SIZE, **{"outline": 2, **style})
    return picture


def film(*cues, grounds=None, **style):
    texts = [text for text, count in cues for _ in range(count)]
    return [
        subtitled(ground, text, **style)
        for ground, text in zip(grounds or panning(len(texts), speed=1), texts, strict=True)
    ]


def captured(pictures, times=None, *, live=False, **options):
    capture, cues = Capture(Settings.load(**{"reader": "builtin", **options})), []
    for index, picture in enumerate(pictures):
        capture.process(Frame.from_array(picture, times[index] if times else index / RATE))
        cues += capture.take_cues(final=False) if live else []
    capture.finish()
    return cues + capture.take_cues(final=True), capture.left_out


def cues_in(pictures, **options):
    return [(cue.text, round(cue.start * RATE), round(cue.end * RATE)) for cue in captured(pictures, **options)[0]]


@pytest.mark.parametrize("live", [False, True])
def test_each_cue_has_its_first_and_last_frame_and_its_line_break(live):
    pictures = film(("", 5), ("Where are you going?", 25), ("", 50), ("To the station,\nand then home.", 30), ("", 4))
    assert cues_in(pictures, live=live) == [
        ("Where are you going?", 5, 30),
        ("To the station,\nand then home.", 80, 110),
    ]


@pytest.mark.parametrize(
    ("first", "second"),
    [("You really did it.", "You really did it?"), ("She sold the old red car.", "He sold the old red car.")],
)
def test_a_cue_that_differs_at_one_end_begins_at_its_own_first_frame(first, second):
    assert cues_in(film(("", 5), (first, 30), (second, 30), ("", 5))) == [(first, 5, 35), (second, 35, 65)]


def test_a_cue_that_is_repeated_after_a_cut_is_two_cues():
    grounds = [foliage(seed=1)] * 25 + [foliage(seed=2)] * 37
    pictures = film(("", 5), ("Keep going!", 20), ("", 12), ("Keep going!", 20), ("", 5), grounds=grounds)
    assert cues_in(pictures) == [("Keep going!", 5, 25), ("Keep going!", 37, 57)]


@pytest.mark.parametrize("seed", range(8))
def test_any_run_of_cues_over_any_cuts_comes_back_frame_for_frame(seed):
    chance, cues, wanted = random.Random(seed), [("", 5)], []
    for _ in range(3):
        for text in chance.choice([["Here.", "There."], ["Gate 6 is open", "Gate 8 is open"], ["No."], ["Why not?"]]):
            start, count = sum(count for _, count in cues), chance.randint(18, 30)
            cues.append((text, count))
            wanted.append((text, start, start + count))
        cues.append(("", chance.randint(7, 12)))
    shots = (panning(chance.randint(30, 70), seed=seed + shot, speed=chance.randint(0, 2)) for shot in range(9))
    grounds = list(islice(chain.from_iterable(shots), sum(count for _, count in cues)))
    assert cues_in(film(*cues, grounds=grounds)) == wanted


def test_a_scene_cut_does_not_split_a_cue():
    pictures = film(("", 5), ("Look out below", 40), ("", 5), grounds=[foliage(seed=1)] * 24 + [foliage(seed=2)] * 26)
    assert cues_in(pictures) == [("Look out below", 5, 45)]


@pytest.mark.parametrize(
    ("spoil", "count"),
    [(lambda picture: np.full_like(picture, 255), 3), (lambda picture: cv2.blur(picture, (25, 25)), 9)],
    ids=["flash", "blur"],
)
def test_unreadable_frames_do_not_split_a_cue(spoil, count):
    pictures = film(("", 5), ("Look out below", 45), ("", 5))
    pictures[20 : 20 + count] = map(spoil, pictures[20 : 20 + count])
    assert cues_in(pictures) == [("Look out below", 5, 50)]


@pytest.mark.parametrize(
    ("first", "second"), [("Meet me at gate 25", "Meet me at gate 26"), ("She has the money", "He has the money")]
)
def test_neighbours_that_differ_little_stay_apart(first, second):
    assert cues_in(film(("", 3), (first, 25), (second, 25), ("", 3))) == [(first, 3, 28), (second, 28, 53)]


def test_the_same_words_twice_are_two_cues():
    assert cues_in(film(("", 3), ("Come here", 20), ("", 4), ("Come here", 20), ("", 3))) == [
        ("Come here", 3, 23),
        ("Come here", 27, 47),
    ]


def test_very_short_cues_and_one_that_runs_to_the_end_are_kept():
    assert cues_in(film(("", 3), ("Hi", 12), ("", 6), ("A", 15), ("", 6), ("The end", 20))) == [
        ("Hi", 3, 15),
        ("A", 21, 36),
        ("The end", 42, 62),
    ]


def test_a_fade_counts_from_its_first_trace_to_its_last():
    grounds = panning(50, speed=1)
    shares = np.interp(range(50), [5, 11, 38, 44], [0, 1, 1, 0])
    pictures = [
        cv2.addWeighted(subtitled(g, "Good night"), share, g, 1 - share, 0)
        for g, share in zip(grounds, shares, strict=True)
    ]
    assert cues_in(pictures) == [("Good night", pytest.approx(6, abs=1), pytest.approx(44, abs=1))]


def test_subtitles_at_the_top_in_colour_and_mid_frame_in_portrait():
    cues = ("", 4), ("Over here", 20), ("", 4)
    assert cues_in(film(*cues, top=25, colour=(0, 230, 255))) == [("Over here", 4, 24)]
    assert cues_in(film(*cues, grounds=panning(28, 360, 640, speed=1), top=330)) == [("Over here", 4, 24)]


def test_logos_clocks_tickers_watermarks_and_signs_are_left_out():
    pictures = film(("", 10), ("Only this is spoken", 50), ("", 10), top=270)
    for index, picture in enumerate(pictures):
        picture[322:] = 20
        picture = with_text(
            picture, "Markets close higher after a quiet day of trading in town", (200 - 4 * index, 328), 22
        )
        picture = with_text(picture, "NEWS 24", (20, 15), 22, outline=2)
        picture = with_text(picture, f"18:41:{10 + index // RATE}", (520, 15), 22, outline=2)
        picture = with_text(picture, "sample copy", (220 + 2 * index, 60 + index), 22, outline=1)
        pictures[index] = with_text(picture, "BAKERY", (265, 190), 30, outline=2)
    assert cues_in(pictures) == [("Only this is spoken", 10, 60)]


def test_a_region_takes_whatever_stands_in_it_and_nothing_else():
    pictures = [with_text(p, "Side note", (30, 150), SIZE, outline=2) for p in film(("", 20), ("Hello", 30), ("", 20))]
    assert cues_in(pictures) == [("Hello", 20, 50)]
    assert cues_in(pictures, region=(0, 120, 300, 220)) == [("Side note", 0, 70)]


@pytest.mark.parametrize("centred", [False, True])
def test_a_word_by_word_caption_gives_its_line_once(centred):
    words, ground = ["These", "words", "come", "slowly"], foliage()
    left = (640 - text_box(" ".join(words), (0, 0), SIZE)[2]) // 2
    steps = [" ".join(words[:count]) for count in range(1, 5)]
    shown = [
        subtitled(ground, text) if centred else with_text(ground, text, (left, 300), SIZE, outline=2) for text in steps
    ]
    pictures = [ground] * 4 + [picture for picture in shown for _ in range(12)] + [ground] * 4
    assert cues_in(pictures) == [("These words come slowly", 4, 52)]


def test_roll_up_captions_give_each_line_once():
    lines, ground = ["the first line is here", "and another follows", "before we move on", "to the weather"], foliage()
    pictures = [ground] * 4
    for count in range(1, 5):
        picture = ground
        for row, line in enumerate(reversed(lines[:count][-2:])):
            picture = with_text(picture, line, (90, 300 - 32 * row), SIZE, outline=2)
        pictures += [picture] * 25
    assert [(text, start) for text, start, _ in cues_in(pictures)] == list(zip(lines, (4, 29, 54, 79), strict=True))


def test_moving_scenery_is_hardly_searched(monkeypatch):
    searched, detect = [], Locator.detect
    monkeypatch.setattr(Locator, "detect", lambda self, frame: searched.append(frame.luma.size) or detect(self, frame))
    pictures = panning(150)
    assert cues_in(pictures) == []
    assert sum(searched) < 0.06 * sum(picture[..., 0].size for picture in pictures)


def test_a_line_that_trembles_as_on_film_is_still_found():
    shifts = np.random.default_rng(0).uniform(-1, 1, (70, 2))
    pictures = film(("", 5), ("An old print of the film", 60), ("", 5))
    assert cues_in([moved(picture, *shift) for picture, shift in zip(pictures, shifts, strict=True)]) == [
        ("An old print of the film", pytest.approx(5, abs=2), pytest.approx(65, abs=2))
    ]


def test_a_web_address_that_stands_alone_is_a_watermark():
    assert cues_in(film(("", 5), ("www.example.org", 30), ("", 5))) == []


@pytest.mark.parametrize("times", [(0, 1, 2, 3, 4, 5), (0, 0.5, 3, 3.3, 6, 9)], ids=["slow", "variable"])
def test_cues_of_a_single_long_frame_are_kept(times):
    texts = "", "Only one frame", "", "Meet me at gate 25", "Meet me at gate 26", ""
    cues, _ = captured([subtitled(foliage(), text) for text in texts], times)
    expected = [cue for cue in zip(texts, times, times[1:], strict=False) if cue[0]]
    assert [(cue.text, cue.start, cue.end) for cue in cues] == expected


def test_a_cue_that_fades_in_as_another_of_its_width_fades_out_is_kept():
    grounds, texts = panning(90, speed=1), ["Not a master after all"] * 45 + ["An American criminal"] * 45
    shares = np.interp(range(90), [2, 9, 37, 44, 45, 52, 80, 87], [0, 1, 1, 0, 0, 1, 1, 0])
    pictures = [
        cv2.addWeighted(subtitled(ground, text), share, ground, 1 - share, 0)
        for ground, text, share in zip(grounds, texts, shares, strict=True)
    ]
    assert [text for text, _, _ in cues_in(pictures)] == [texts[0], texts[-1]]


@pytest.mark.parametrize("seed", range(3))
def test_captions_anywhere_in_the_picture_are_found_and_a_logo_is_listed_as_left_out(seed):
    chance, texts = random.Random(seed), ["Over here", "Behind you", "Up there", "Too late"]
    pictures = []
    ground = with_text(foliage(seed=seed), "NEWS 24", (20, 10), 18, outline=1)
    for text in texts:
        place = chance.randint(0, 480), chance.randint(50, 320)
        pictures += [ground] * 6 + [with_text(ground, text, place, SIZE, outline=2)] * 24
    cues, left_out = captured(pictures)
    assert [(cue.text, round(cue.start * RATE)) for cue in cues] == list(zip(texts, (6, 36, 66, 96), strict=True))
    assert [cue.text for cue in left_out] == ["NEWS 24"]


def test_a_video_that_is_cropped_to_the_subtitles():
    pictures = [picture[290:340] for picture in film(("", 5), ("Only the band", 25), ("And no more", 25), ("", 5))]
    assert cues_in(pictures) == [("Only the band", 5, 30), ("And no more", 30, 55)]


def test_a_letter_that_changes_and_changes_back_makes_three_cues():
    texts = "Take exit B", "Take exit C", "Take exit B"
    cues = cues_in(film(("", 5), *((text, 25) for text in texts), ("", 5)))
    assert cues == [(text, 5 + 25 * n, 30 + 25 * n) for n, text in enumerate(texts)]


def test_a_line_that_is_typed_out_is_one_cue_from_its_first_letters_to_its_last_mark():
    text, ground = "You found a rusty key.", foliage()
    shown = [""] * 5 + [text[:count] for count in range(2, len(text), 2)] + [text] * 25 + [""] * 5
    pictures = [with_text(ground, part, (30, 300), SIZE, outline=2) for part in shown]
    assert cues_in(pictures) == [(text, pytest.approx(5, abs=1), 40)]


def test_karaoke_is_one_cue():
    grounds, text = panning(55, speed=1), "Row me over the bay"
    pictures = film(("", 5), (text, 45), ("", 5), grounds=grounds)
    for index in range(5, 50):
        sung = 190 + 6 * (index - 5)
        pictures[index][:, :sung] = subtitled(grounds[index], text, colour=(255, 170, 90))[:, :sung]
    assert cues_in(pictures) == [(text, 5, 50)]


def test_a_logo_that_drifts_into_the_row_stays_out_of_the_cue():
    grounds = [
        with_text(ground, "ReelTV", (90 + 2 * n, 300), 22, (200,) * 3) for n, ground in enumerate([foliage()] * 55)
    ]
    assert cues_in(film(("", 5), ("Nobody locked the door.", 45), ("", 5), grounds=grounds)) == [
        ("Nobody locked the door.", 5, 50)
    ]


def test_a_cue_in_a_script_that_no_reader_knows_keeps_its_times():
    line, ground = (
        cv2.imread(str(Path(__file__).parents[1] / "pipeline/georgian.png")),
        np.full((360, 640, 3), 255, np.uint8),
    )
    shown = ground.copy()
    shown[250 : 250 + len(line), 60 : 60 + line.shape[1]] = line
    assert cues_in([ground] * 5 + [shown] * 25 + [ground] * 5) == [("[unread]", 5, 30)]


@pytest.mark.parametrize("marks", ["...", "?", "!"])
def test_a_cue_of_marks_alone_is_kept(marks):
    cues = ("", 5), ("Are you coming or not?", 25), ("", 5), (marks, 25), ("Very well, then.", 25), ("", 5)
    assert cues_in(film(*cues)) == [("Are you coming or not?", 5, 30), (marks, 35, 60), ("Very well, then.", 60, 85)]


@pytest.mark.parametrize("count", range(25, 30))
def test_a_gap_of_two_frames_parts_two_cues_wherever_it_falls(count):
    assert cues_in(film(("", 3), ("Come here", count), ("", 2), ("Come here", 20), ("", 1))) == [
        ("Come here", 3, 3 + count),
        ("Come here", 5 + count, 25 + count),
    ]


@pytest.mark.parametrize("seed", range(2))
def test_captions_of_one_word_at_three_a_second_lose_no_word(seed):
    words = ["I", "do", "not", "want", "a", "bigger", "house", "or", "no", "car"]
    random.Random(seed).shuffle(words)
    shown = [""] * 5 + [word for word in words for _ in range(10)] + [""] * 5
    pictures = [
        with_text(ground, word, (135 - text_box(word, (0, 0), 40)[2] // 2, 300), 40, outline=3)
        for ground, word in zip(panning(len(shown), 270, 480, seed, speed=1), shown, strict=True)
    ]
    assert cues_in(pictures) == [(word, 5 + 10 * n, 15 + 10 * n) for n, word in enumerate(words)]


@pytest.mark.parametrize(
    ("first", "second"),
    [("Please do not enter", "Please do not"), ("Go to gate 125", "Go to gate 12"), ("Take 2.5 ml", "Take 2,5 ml")],
    ids=["word", "digit", "mark"],
)
def test_a_cue_that_loses_a_part_or_changes_a_mark_is_a_new_cue(first, second):
    shown = [""] * 4 + [first] * 25 + [second] * 25 + [""] * 4
    pictures = [
        with_text(ground, text, (220, 300), SIZE, outline=2)
        for ground, text in zip(panning(len(shown), speed=1), shown, strict=True)
    ]
    assert cues_in(pictures) == [(first, 4, 29), (second, 29, 54)]


def test_live_cues_come_in_time_order_though_an_earlier_text_ends_after_them():
    texts, ground = ["Good morning", "Who is there?", "Only a friend", "Come in, then"], foliage()
    marked = with_text(ground, "Chapter one", (245, 30), SIZE, outline=2)
    pictures = [ground] * 5 + [marked] * 10
    for text in texts:
        pictures += [subtitled(marked, text)] * 30 + [marked] * 15
    pictures += [marked] * 45 + [ground] * 45
    cues = cues_in(pictures, live=True)
    assert cues == sorted(cues, key=lambda cue: cue[1])
    assert [text for text, _, _ in cues if text != "Chapter one"] == texts


@pytest.mark.parametrize("band", [slice(22, 70), slice(560, 608)], ids=["Russian", "Chinese"])
def test_a_language_picks_its_own_rows_of_a_bilingual_film(band, tmp_path):
    sheet, ground = cv2.imread(str(Path(__file__).parents[1] / "recognition/scripts.png")), blank(640, 360, (20,) * 3)
    ink = (255 - sheet[band, :300]).clip(20)
    left, _, width, _ = cv2.boundingRect(cv2.inRange(ink, (128,) * 3, (255,) * 3))
    foreign = ground.copy()
    foreign[245:293, 320 - left - width // 2 :][:, :300] = ink
    texts = "We are going home", "See you tomorrow"
    pictures = [picture for text in texts for picture in [ground] * 5 + [subtitled(foreign, text)] * 15]
    clip = write_clip(tmp_path / "film.mp4", [*pictures, ground], 10)
    both, english = (list(streamtext.subtitles(clip, reader="builtin", language=code)) for code in (None, "en"))
    assert [len(cue.rows) for cue in both] == [2, 2]
    assert [cue.text for cue in english] == list(texts)
