"""Shapes that are no text, but that a reader of ideographs would take for 回, 田 or 三."""

import random
from random import randint, uniform

import cv2
import numpy as np

from models.synthesis import camera
from streamtext.geometry import Image

SIDE = 40


def picture_frame(photos: list[Image]) -> Image:
    ink = cv2.rectangle(np.zeros((SIDE, SIDE), np.uint8), (3, 2), (36, 37), 255, random.choice([-1, 1, 2, 4]))
    ink[9:31, 10:30] = camera.patch(photos, 20, 22, 0.7)
    return ink


def window() -> Image:
    """Square-cornered and even, as no character is."""
    panes, bar = (randint(1, 3), randint(1, 4)), randint(1, 4)
    pane = np.pad(np.zeros((randint(8, 20), randint(8, 20)), np.uint8), bar, constant_values=255)
    ink = np.pad(np.tile(pane, panes), randint(0, 3), constant_values=255)
    return cv2.resize(~ink if camera.chance(0.5) else ink, (randint(22, 50), SIDE), interpolation=cv2.INTER_AREA)


def block() -> Image:
    ink, inset = np.full((SIDE, randint(24, 50)), 255, np.uint8), randint(3, 12)
    ink[inset:-inset, inset:-inset] = random.choice([255, randint(60, 200)])
    return ink


def shard() -> Image:
    corners = np.array([(uniform(2, 38), uniform(2, 38)) for _ in range(randint(3, 6))], np.int32)
    return cv2.fillPoly(np.zeros((SIDE, SIDE), np.uint8), [corners], 255)


def arrow() -> Image:
    tip = random.choice([4, 20, 36]), 4
    ink = cv2.arrowedLine(np.zeros((SIDE, SIDE), np.uint8), (20, 36), tip, 255, randint(4, 7), tipLength=0.45)
    return np.rot90(ink, randint(0, 3))


def emblems(photos: list[Image]) -> Image:
    """The ink of one, or of a row of the same."""
    ink = random.choice([lambda: picture_frame(photos), window, window, block, shard, arrow])()
    return np.tile(np.pad(ink, ((0, 0), (0, randint(2, 14)))), random.choice([1, 1, 1, 2, 3, 5]))
