"""A short letter, as a camera sees it on a desk."""

import textwrap

import cv2

from tests.clips import blank, with_text
from tests.scenes import moved

PARAGRAPHS = (
    "Your appointment with the eye clinic has been moved to the morning of Tuesday 14 March.",
    "Please do not drive home after the visit, because the drops will blur your sight.",
    "Bring this letter and your glasses with you, and report to the desk on the ground floor.",
)


def on_a_desk(x=0, y=0, scale=1.0):
    picture = cv2.rectangle(blank(800, 560, (50, 70, 95)), (140, 50), (660, 510), (232, 236, 238), -1)
    for number, paragraph in enumerate(PARAGRAPHS):
        for row, text in enumerate(textwrap.wrap(paragraph, 48)):
            picture = with_text(picture, text, (180, 130 + 120 * number + 27 * row), 20, (30, 30, 30))
    return moved(picture, x, y, 1.5, scale)
