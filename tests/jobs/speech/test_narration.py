"""What is said of signs, and the listener's controls."""

from importlib.resources import files

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from streamtext.jobs.speech import guidance
from streamtext.jobs.speech.legibility import wrong_way
from streamtext.jobs.speech.speaker import HELP
from tests.clips import blank, with_text
from tests.listener import AWAY, RATE, WALL, Listener, sign
from tests.scenes import foliage, moved, noisy


def test_a_sign_is_said_once_through_shake_and_looking_away():
    listener, picture = Listener(), sign("Fire exit", "Keep clear")
    assert listener.sees(picture, 1.5, shake=12) == ["Fire exit Keep clear"]
    for seed, scale in enumerate((0.8, 1.25)):
        assert listener.sees(AWAY, 1.5) == []
        assert listener.sees(noisy(moved(picture, 20, -10, 4, scale), seed), shake=6) == []


def test_a_change_is_said_at_once_and_so_is_a_change_back():
    listener = Listener(lingers=True)
    assert listener.sees(sign("Gate 12")) == ["Gate 12"]
    assert listener.sees(sign("Gate 13"), 0.2) == ["Gate 13"]
    listener.sees(sign("Gate 13"), 3)
    assert listener.sees(sign("Gate 12"), 0.2) == ["Gate 12"]


@pytest.mark.parametrize(("before", "after"), [("खुला", "खाली"), ("$5", "£5"), ("bán", "bàn")])
def test_a_change_of_one_mark_or_symbol_is_said(before, after):
    listener = Listener(guidance=False)
    assert listener.is_told(before, 0.99, shows="Open") == [before]
    assert listener.is_told(after, 0.99, shows="Shut", id=2) == [after]


def test_a_word_that_is_added_or_taken_away_is_a_change():
    listener, plain = Listener(), with_text(WALL, "boarding", (190, 70), 36)
    assert listener.sees(plain) == ["boarding"]
    assert listener.sees(with_text(plain, "Not", (120, 70), 36), 1.5) == ["Not boarding"]
    assert listener.sees(plain, 2) == ["boarding"]


def test_a_change_made_while_looking_away_is_said():
    listener = Listener()
    for text in ("Gate 12", "Gate 13", "Gate 12", "Now boarding", "Not boarding"):
        assert listener.sees(sign(text)) + listener.sees(AWAY, 1.3) == [text]


@pytest.mark.parametrize("text", ["Gate 12", "NO ENTRY", "Open daily until six"])
def test_a_sign_in_a_mirror_or_upside_down_is_read(text):
    assert Listener().sees(sign(text)[:, ::-1]) == Listener().sees(sign(text)[::-1, ::-1]) == [text]


@pytest.mark.parametrize("text", ["EXIT", "TAXI", "WAIT"])
def test_a_short_word_in_a_mirror_is_not_given_as_a_sure_code(text):
    *said, last = Listener().sees(sign(text)[:, ::-1], 2)
    assert all(each.startswith("probably") for each in said)
    assert last in (text, guidance.MIRRORED)


@pytest.mark.parametrize("word", ["ИСТОРИЯ", "АРМИЯ", "АНАТОМИЯ", "ТИХО", "ΕΞΟΔΟΣ", "ΑΝΟΙΧΤΑ"])
def test_upright_words_in_other_alphabets_are_not_taken_for_flipped_latin(word):
    font = ImageFont.truetype(str(files("streamtext.outputs") / "fonts/european.ttf"), 32)
    x0, y0, x1, y1 = font.getbbox(word)
    crop = Image.new("L", (x1 - x0 + 16, y1 - y0 + 10), 220)
    ImageDraw.Draw(crop).text((8 - x0, 5 - y0), word, 30, font)
    assert wrong_way(np.array(crop)) is None


def test_a_number_that_loses_a_figure_while_looking_away_is_said():
    listener = Listener()
    for text in ("Gate 12", "Gate 1"):
        assert listener.sees(with_text(WALL, text, (120, 70), 36), 1.5) + listener.sees(AWAY, 1.3) == [text]


@pytest.mark.parametrize("way", [1, -1])
def test_no_part_of_a_line_is_said_while_something_passes_over_it(way):
    listener, picture = Listener(), sign("UNSAFE WATER")
    assert listener.sees(picture) == ["UNSAFE WATER"]
    for start in range(0, picture.shape[1], 12)[::way]:
        (hidden := picture.copy())[:, start : start + 90] = 70, 80, 110
        assert all(len(text) >= len("UNSAFE WATER") for text in listener.sees(hidden, 2 / RATE))


def test_two_signs_with_the_same_words_are_two_texts():
    listener, both = Listener(), sign("Toilets", "", "", "Toilets")
    assert listener.sees(sign("Toilets")) + listener.sees(both) == ["Toilets", "Toilets"]
    assert listener.sees(AWAY, 1.5) + listener.sees(both) == []


def test_text_that_has_left_is_not_said_until_it_is_back():
    listener, both = Listener(lingers=True), sign("Bakery", "", "", "Toilets")
    assert listener.sees(both) == ["Bakery"]
    listener.sees(AWAY, 0.3)
    listener.stop()
    assert listener.sees(AWAY, 1.2) == []
    assert listener.sees(both) == ["Toilets"]


def test_a_clock_does_not_drown_out_the_rest():
    listener = Listener(lingers=True)
    for second in range(4):
        listener.sees(sign(f"12:4{second}", "", "", "Bakery"))
        listener.stop()
    assert "Bakery" in listener.heard


def test_a_doubtful_number_is_hedged_and_its_correction_names_it():
    listener = Listener(guidance=False)
    assert listener.is_told("Gate 72", 0.5, shows="Gate 12") == ["Gate probably 72"]
    assert listener.is_told("Gate 42", 0.5, shows="Gate 12") == []
    assert listener.is_told("Gate 12", 0.99) == ["Correction: 12 instead of 72."]
    assert listener.asks("repeat") == ["Gate 12"]


def test_a_word_that_is_put_right_has_the_whole_sign_said():
    listener = Listener(guidance=False)
    assert listener.is_told("Now boarding", 0.5, shows="Not boarding") == ["Now boarding"]
    assert listener.is_told("Not boarding", 0.99) == ["Correction: Not boarding"]


def test_doubt_about_the_letters_does_not_hedge_a_plain_number_and_noise_is_not_said():
    assert Listener().is_told("Cate 12", 0.5, shows="Gate 12") == ["Cate 12"]
    assert Listener(guidance=False).is_told("Gqtc", 0.2, shows="Gate") == []


def test_strokes_not_strings_tell_a_misreading_from_another_text():
    listener = Listener(guidance=False)
    listener.is_told("Now boarding", 0.99)
    assert listener.is_told("Mow hoarding", 0.5, shows="Now boarding", id=2) == []
    assert listener.is_told("Now hoarding", 0.5, id=3) == ["Now hoarding"]


def test_a_line_that_has_grown_is_said_whole_even_if_it_is_read_less_well():
    listener = Listener(guidance=False)
    listener.is_told("Gate", 0.99)
    assert listener.is_told("Gate is closed", 0.5) == ["Gate is closed"]


def test_a_sign_that_shares_a_line_with_an_earlier_one_is_said_whole_and_repeated_whole():
    listener = Listener()
    for rows in ("DO NOT", "TOUCH"), ("DO NOT", "ENTER"), ("ENTER",):
        assert listener.sees(sign(*rows), 1.2) + listener.sees(AWAY, 1.5) == [" ".join(rows)] == listener.asks("repeat")


def test_typed_dialogue_is_said_once_it_stands():
    listener, text = Listener(), "Do not open it"
    for count in range(1, len(text)):
        listener.sees(sign(text[:count]), 0.5 if text[:count] == "Do not" else 1 / RATE)
    listener.sees(sign(text), 2)
    assert listener.heard == [text]


def test_a_line_that_cannot_be_read_is_named_in_its_place():
    picture = sign("DO NOT", "ENTER")
    picture[66:112, 115:260] = np.hstack(np.hsplit(picture[66:112, 115:260], 29)[::-1])
    heard = Listener(guidance=False).sees(picture, 2.5)
    assert len(heard) == 1 and heard[0].endswith(" ENTER")


def test_a_sign_that_is_cut_off_is_said_only_on_request_and_then_as_a_part():
    listener, picture = Listener(), sign("Way out", "Keep left", x=350)
    assert listener.sees(picture, 3) == ["Text cut off at the right. Move right."]
    (part,) = listener.asks("all")
    assert part.startswith("Part of a text, cut off: Way out Keep")


def test_of_a_long_board_only_the_row_that_changes_is_said():
    def board(gate):
        picture = blank(640, 400)
        for row, town in enumerate(("London", "Madrid", "Berlin", "Vienna", "Lisbon", "Dublin", "Geneva")):
            picture = with_text(
                picture, f"Flight to {town} boards at gate {gate if row == 2 else 40 + row}", (90, 80 + 34 * row), 24
            )
        return picture

    listener = Listener()
    assert len(listener.sees(board(12), 1.5)) == 1
    assert listener.sees(board(35)) == ["Changed row: Flight to Berlin boards at gate 35"]


def glaring(picture):
    spot = cv2.GaussianBlur(cv2.circle(np.zeros_like(picture), (230, 110), 95, (255,) * 3, -1), (0, 0), 9)
    return cv2.add(picture, spot)


@pytest.mark.parametrize(
    ("picture", "advice"),
    [
        (sign("Departures", x=-30), "Text cut off at the left. Move left."),
        (sign("Departures", x=340), "Text cut off at the right. Move right."),
        (with_text(WALL, "Departures", (120, 238), 36), "Text cut off at the bottom. Move down."),
        (sign("Departures and arrivals hall", x=-20, size=44), "Text cut off on both sides. Move back."),
        (WALL // 6, guidance.TOO_DARK),
        (glaring(WALL), guidance.GLARE),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_advice_comes_first_and_is_not_nagged(picture, advice):
    listener = Listener()
    assert listener.sees(picture, 1.3) == [advice]
    assert advice not in listener.sees(picture, 2)
    assert advice not in Listener(guidance=False).sees(picture, 1.3)


def test_text_on_the_verge_of_being_read_is_too_far():
    far = (cv2.blur(sign("Departures and arrivals", size=size), (2, 2)) for size in (6, 7, 8))
    assert any(guidance.TOO_FAR in Listener().sees(picture, 1.3) for picture in far)


def test_what_glare_hides_is_not_passed_over():
    heard = Listener().sees(glaring(sign("Departures")), 2)
    assert guidance.GLARE in heard and all(text == guidance.GLARE or "(unreadable)" in text for text in heard)


def test_a_swinging_camera_is_told_to_hold_still_and_a_calm_one_is_left_in_peace():
    listener, wide = Listener(), cv2.blur(foliage(1500, 270), (15, 1))
    for x in range(0, 1000, 50):
        listener.sees(wide[:, x : x + 480], 1 / RATE)
    assert listener.heard == [guidance.HOLD_STILL]
    assert listener.sees(AWAY, 2, shake=3) + listener.sees(blank(480, 270, (255,) * 3), 2) == []


@pytest.mark.parametrize("seed", range(3))
def test_texture_is_not_taken_for_text_to_aim_at(seed):
    railings = foliage(480, 270, seed)
    for x in range(0, 480, 9 + 3 * seed):
        cv2.line(railings, (x, 240), (x + seed, 270), (20, 20, 20), 2)
    assert Listener().sees(railings, 1.2) == []


def test_a_text_that_was_cut_off_is_said_whole_once_the_camera_moves():
    listener, wide = Listener(), with_text(blank(800, 270, (90, 50, 20)), "Room 125", (335, 70), 36)
    listener.sees(wide[:, :480], 0.7)
    for x in range(0, 120, 12):
        listener.sees(wide[:, x : x + 480], 1 / RATE)
    listener.sees(wide[:, 120:600])
    assert listener.heard == ["Text cut off at the right. Move right.", "Room 125"]


def test_the_controls():
    listener = Listener()
    assert listener.asks("repeat") + listener.asks("all") == ["Nothing has been read yet.", "No text in view."]
    assert listener.asks("pause") + listener.sees(sign("Gate 12")) == ["Paused."]
    assert listener.asks("p") == ["Reading.", "Gate 12"]
    assert listener.asks("") == listener.asks("all") == ["Gate 12"]
    assert listener.asks("s") == ["G, A, T, E, space, 1, 2"]
    assert (listener.asks("faster"), listener.rate) == (["Speed 1.25."], 1.25)
    assert [listener.asks("-") for _ in range(5)][-1] == ["Speed 0.5."]
    assert listener.asks("what") == [HELP]


def test_a_sign_that_a_change_of_speed_cuts_off_is_finished_though_it_has_left_the_view():
    listener = Listener(lingers=True)
    assert listener.sees(sign("Mind the gap")) + listener.sees(AWAY, 1.5) == ["Mind the gap"]
    assert listener.asks("faster") + listener.asks("faster") == ["Speed 1.25.", "Speed 1.5."]
    listener.lingers = listener.busy = False
    assert (listener.sees(AWAY, 0.2), listener.rate) == (["Mind the gap"], 1.5)
    assert listener.asks("slower") + listener.sees(sign("Mind the gap")) == ["Speed 1.25."]


def test_a_word_that_is_looked_for_interrupts_and_is_said_even_while_paused():
    listener, both = Listener(lingers=True, find=["exit"]), sign("Bakery", "", "", "Fire exit")
    assert listener.sees(sign("Bakery")) + listener.sees(both) == ["Bakery", "Found Fire exit, bottom."]
    listener.lingers = listener.busy = False
    assert listener.sees(both) == ["Bakery"]  # it was cut short
    listener.asks("pause")
    assert listener.sees(AWAY, 3.5) + listener.sees(both) == ["Found Fire exit, bottom."]
    assert listener.asks("find lift, bakery") == ["Looking for lift or bakery."]
    assert listener.sees(both) == ["Found Bakery, straight ahead."]


@pytest.mark.parametrize(
    ("phrase", "rows"),
    [
        ("keep", ["DO NOT", "KEEP LEFT"]),
        ("fire exit", ["FIRE", "EXIT"]),
        ("toilet", ["TOILETS"]),
        ("check in", ["CHECK-IN"]),
    ],
)
def test_what_is_found_is_the_whole_sign(phrase, rows):
    (heard,) = Listener(find=[phrase]).sees(sign(*rows), 1.5)
    assert heard.startswith(f"Found {' '.join(rows)}, ")
