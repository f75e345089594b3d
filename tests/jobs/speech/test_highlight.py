"""A highlight that moves in a menu."""

import cv2
import numpy as np
import pytest

from tests.clips import with_text
from tests.listener import WALL, Listener

ITEMS = ("Picture", "Sound", "Network", "Timer")
MENU = " ".join(ITEMS)
WHITE, YELLOW = (255, 255, 255), (40, 210, 250)


def menu(chosen, style="bar"):
    picture = WALL.copy()
    for number, item in enumerate(ITEMS):
        top, is_chosen = 45 + 44 * number, number == chosen
        if is_chosen and style in ("bar", "outline"):
            cv2.rectangle(picture, (130, top - 4), (330, top + 37), YELLOW, -1 if style == "bar" else 3)
        if is_chosen and style == "pointer":
            cv2.circle(picture, (140, top + 17), 8, YELLOW, -1)
        ink = {"bar": (0, 0, 0), "colour": YELLOW}.get(style, WHITE) if is_chosen else WHITE
        picture = with_text(picture, item, (165, top), 28, ink)
    return picture


@pytest.mark.parametrize("style", ["bar", "outline", "pointer", "colour"])
def test_each_item_that_the_highlight_moves_to_is_said_once(style):
    listener = Listener(guidance=False)
    assert len(listener.sees(menu(0, style), 1, shake=2)) == 1
    said = [listener.sees(menu(number, style), 0.7, shake=2) for number in (1, 3, 1)]
    assert said == [["Sound"], ["Timer"], ["Sound"]]
    assert listener.sees(menu(1, style), 1.2, shake=2) == []
    assert listener.asks("spell") == ["S, O, U, N, D"]


def test_a_move_interrupts_the_menu_which_is_not_begun_again_and_none_is_said_while_paused():
    listener = Listener(lingers=True, guidance=False)
    assert listener.sees(menu(0), 1) + listener.sees(menu(1)) + listener.sees(menu(2)) == [MENU, "Sound", "Network"]
    listener.lingers = listener.busy = False
    assert listener.sees(menu(2)) == []
    assert listener.asks("pause") + listener.sees(menu(3)) + listener.asks("pause") == ["Paused.", "Reading."]


def test_a_change_of_light_a_shadow_and_a_passing_hand_are_no_moves():
    listener, picture, kinds = Listener(guidance=False), menu(0), set()
    listener.speaker.listeners.append(lambda utterance: kinds.add(utterance.kind))
    for light in 1, 0.5, (0.7, 0.9, 1):
        listener.sees((picture * np.array(light)).astype(np.uint8))
    for middle in range(-40, 320, 12):
        shadow = np.interp(np.abs(np.arange(len(picture)) - middle), [20, 40], [0.5, 1])
        listener.sees((picture * shadow[:, None, None]).astype(np.uint8), 0.07)
    for top in range(-60, 330, 20):
        listener.sees(cv2.ellipse(picture.copy(), (300, top), (130, 40), 20, 0, 360, (110, 145, 200), -1), 0.07)
    listener.sees(picture)
    assert kinds == {"text"}
