"""Drawn scenes through the real pipeline, to a voice that notes what it is given."""

import cv2
import numpy as np
import pytest

from streamtext import Box, Event, Frame, Pipeline, Result, Track
from streamtext.geometry import straightened
from streamtext.jobs.speech import guidance
from streamtext.jobs.speech.likeness import likeness
from streamtext.jobs.speech.memory import ALIKE, IDENTICAL
from streamtext.jobs.speech.narrator import Narrator
from streamtext.jobs.speech.speaker import HELP, Speaker
from streamtext.recognition.view import MARGINS
from tests.clips import blank, text_box, with_text
from tests.scenes import foliage, moved, noisy

RATE = 15
WALL = blank(480, 270, (90, 50, 20))
AWAY = foliage(480, 270)


def sign(*rows, x=120, size=36):
    picture = WALL
    for number, row in enumerate(rows):
        picture = with_text(picture, row, (x, 70 + 44 * number), size)
    return picture


class Listener:
    """A voice. One that `lingers` stays busy until the test says that it has finished."""

    def __init__(self, lingers=False, **options):
        self.heard, self.busy, self.lingers, self.time, self.id = [], False, lingers, 0, None
        self.pipeline, self.speaker = Pipeline(reader="builtin"), Speaker(Narrator(**options), self)

    def say(self, text, rate):
        self.heard.append(text)
        self.busy, self.rate = self.lingers, rate

    def stop(self):
        self.busy = False

    def sees(self, picture, seconds=0.8, shake=0):
        """Gives what is said meanwhile."""
        before = len(self.heard)
        for _ in range(round(seconds * RATE)):
            self.time += 1 / RATE
            x, y = shake * np.sin(9 * self.time), shake * np.sin(13 * self.time) / 2
            self.speaker(self.pipeline.process(moved(picture, x, y, y / 4), self.time))
        return self.heard[before:]

    def is_told(self, text, confidence, picture=None, id=1):
        """Half a second of a reading that the test chooses, of the sign "Gate 12" unless given another."""
        picture, quad = sign("Gate 12") if picture is None else picture, Box(*text_box("Gate 12", (120, 70), 36)).quad
        crop, before = straightened(picture, quad.padded(*MARGINS)), len(self.heard)
        fields = {"id": id, "start": self.time, "quad": quad, "text": text, "confidence": confidence}
        fields |= {"crop": crop, "mask": crop}
        events = () if id == self.id else (Event(type="appeared", source="", time=0, **fields),)
        for _ in range(8):
            self.time, self.id = self.time + 1 / RATE, id
            self.speaker(Result(Frame.from_array(picture, self.time), (Track(**fields),), events))
            events = ()
        return self.heard[before:]

    def asks(self, command):
        before = len(self.heard)
        self.speaker.command(command)
        return self.heard[before:]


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


def test_a_word_that_is_added_or_taken_away_is_a_change():
    listener, plain = Listener(), with_text(WALL, "boarding", (190, 70), 36)
    assert listener.sees(plain) == ["boarding"]
    assert listener.sees(with_text(plain, "Not", (120, 70), 36), 1.5) == ["Not boarding"]
    assert listener.sees(plain, 2) == ["boarding"]


def test_a_change_made_while_looking_away_is_said():
    listener = Listener()
    for text in ("Gate 12", "Gate 13", "Gate 12", "Now boarding", "Not boarding"):
        assert listener.sees(sign(text)) + listener.sees(AWAY, 1.3) == [text]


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


def test_a_doubtful_number_is_called_uncertain_until_it_is_read_better():
    listener = Listener(guidance=False)
    assert listener.is_told("Gate 72", 0.5) == ["Gate uncertain number"]
    assert listener.asks("spell") == ["G, A, T, E, uncertain number"]
    assert listener.is_told("Gate 12", 0.99) == ["Correction: 12"]
    assert listener.asks("repeat") == ["Gate 12"]


def test_doubt_about_the_letters_does_not_hide_a_plain_number_and_noise_is_not_said():
    assert Listener().is_told("Cate 12", 0.5) == ["Cate 12"]
    assert Listener(guidance=False).is_told("Gqtc", 0.2) == []


def test_strokes_not_strings_tell_a_misreading_from_another_text():
    listener = Listener(guidance=False)
    listener.is_told("Gate 12", 0.99)
    assert listener.is_told("Cafe 12", 0.5, cv2.blur(sign("Gate 12"), (5, 3)), id=2) == []
    assert listener.is_told("Hall 12", 0.5, sign("Hall 12"), id=3) == ["Hall 12"]


def test_the_rest_of_a_line_is_said_even_if_it_is_read_less_well():
    listener = Listener(guidance=False)
    listener.is_told("Gate", 0.99)
    assert listener.is_told("Gate is closed", 0.5) == ["is closed"]


@pytest.mark.parametrize(("text", "again"), [("Gate", []), ("12", ["B 12"])])
def test_a_lone_letter_in_front_is_news_only_before_a_number(text, again):
    listener = Listener(guidance=False)
    listener.is_told(text, 0.99)
    assert listener.is_told(f"B {text}", 0.99) == again


@pytest.mark.parametrize("seed", range(4))
def test_likeness_bears_a_new_view_and_catches_one_letter(seed):
    random = np.random.default_rng(seed)
    quad = Box(*text_box("Now boarding", (120, 70), 36)).quad
    crop, scale = straightened(sign("Now boarding"), quad.padded(*MARGINS)), random.uniform(0.6, 1.3)

    def score(text):
        view = noisy(cv2.resize(sign(text), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) // 2, seed)
        return likeness(crop, Frame.from_array(view), quad.scaled(scale).padded(0, random.uniform(-0.06, 0.1)))

    assert score("Now boarding") > IDENTICAL > score("Now hoarding")
    assert score("Bus stand 4") < ALIKE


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
        (glaring(sign("Departures")), guidance.GLARE),
        (cv2.blur(sign("Departures and arrivals", size=8), (2, 2)), guidance.TOO_FAR),
        (sign("Departures")[::-1, ::-1], guidance.UPSIDE_DOWN),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_advice_comes_first_and_is_not_nagged(picture, advice):
    listener = Listener()
    assert listener.sees(picture, 1.3) == [advice]
    assert advice not in listener.sees(picture, 2)
    assert advice not in Listener(guidance=False).sees(picture, 1.3)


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


def test_a_word_that_is_looked_for_interrupts_and_is_said_even_while_paused():
    listener, both = Listener(lingers=True, find=["exit"]), sign("Bakery", "", "", "Fire exit")
    assert listener.sees(sign("Bakery")) + listener.sees(both) == ["Bakery", "Found Fire exit, bottom."]
    listener.lingers = listener.busy = False
    assert listener.sees(both) == ["Bakery"]  # it was cut short
    listener.asks("pause")
    assert listener.sees(AWAY, 3.5) + listener.sees(both) == ["Found Fire exit, bottom."]
    assert listener.asks("find lift, bakery") == ["Looking for lift or bakery."]
    assert listener.sees(both) == ["Found Bakery, straight ahead."]
