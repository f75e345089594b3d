"""Proposes a layout from one frame: finds the numbers, guesses their kinds, and names them by label or place."""

import re

import numpy as np

from streamtext.frame import Frame
from streamtext.geometry import Box
from streamtext.jobs.scoreboard.layout import MOST_FIELDS, Field, Kind, Layout
from streamtext.jobs.scoreboard.words import Token, words_in
from streamtext.settings import Settings

LABELS = {
    "home": "home|heim|local",
    "away": "away|guests?|visitors?|gast",
    "period": "period|per|qtr|quarter|half|set|inning",
    "fouls": "fouls?",
    "shots": "shots",
}
OTHER_GROUND = 25  # grey levels
ORDINAL = re.compile(r"[1-4](st|nd|rd|th)|[qp][1-4]", re.IGNORECASE)


def propose(frame: Frame, settings: Settings) -> Layout:
    words = words_in(frame, settings)
    clocks = [word for word in words if re.fullmatch(r"\d*:\d\d(\.\d)?|\d\d?\.\d", word.text)]
    numbers = [word for word in words if re.fullmatch(r"\d{1,4}", word.text)]
    found: dict[str, tuple[Kind, Token]] = {}

    def add(name: str, kind: Kind, word: Token) -> None:
        names = (name if count == 1 else f"{name}_{count}" for count in range(1, len(found) + 2))
        found[next(name for name in names if name not in found)] = kind, word

    for word in clocks:
        add("clock", "clock", word)
    labelled = {word: label_of(word, words) for word in numbers}
    unnamed = [word for word, label in labelled.items() if label in (None, "home", "away")]
    scores = pair_of_scores(unnamed)
    for side, word in zip(("home", "away"), scores, strict=False):
        opposite = labelled[scores[0]] == "away" or labelled[scores[1]] == "home"
        add({"home": "away", "away": "home"}[side] if opposite else side, "score", word)
    for word, label in labelled.items():
        if word not in scores:
            add(label or "number", "score" if label in ("home", "away") else "number", word)
    for word in words:
        if ORDINAL.fullmatch(word.text):
            add("period", "text", word)
    fields = {
        name: Field(kind, on_one_ground(with_room(word, kind, words).clipped(frame.box).snapped(), word.box, frame))
        for name, (kind, word) in list(found.items())[:MOST_FIELDS]
    }
    return Layout(fields, (int(frame.box.width), int(frame.box.height)))


def label_of(number: Token, words: list[Token]) -> str | None:
    """From a known word just above it, or just before it."""
    box, size = number.box, number.box.height
    near = Box(box.x0 - size, box.y0 - size, box.x1, box.y1)
    labels = (word.text for word in words if word.box.overlap(near))
    return next((name for text in labels for name, names in LABELS.items() if re.fullmatch(names, text, re.I)), None)


def pair_of_scores(numbers: list[Token]) -> list[Token]:
    """The tallest two of a size that stand in one row, or failing that in one column; the left or upper first."""
    for axis in (1, 0):
        for index, first in enumerate(numbers):
            size = first.box.height
            for second in numbers[index + 1 :]:
                if second.box.height > 0.75 * size and abs(first.box.centre[axis] - second.box.centre[axis]) < size / 2:
                    return sorted([first, second], key=lambda word: word.box.centre[1 - axis])
    return []


def with_room(word: Token, kind: Kind, words: list[Token]) -> Box:
    """A box with room for the digits still to come, as far as the neighbours allow."""
    box, size = word.box, word.box.height
    to_come = max({"score": 3, "clock": 5}.get(kind, 0) - sum(map(str.isdigit, word.text)), 0)
    room = box.grown(size * (0.3 + to_come), 0.15 * size)
    beside = [other.box for other in words if other != word and abs(other.box.centre[1] - box.centre[1]) < size / 2]
    left = max([room.x0, *((other.x1 + box.x0) / 2 for other in beside if other.centre[0] < box.x0)])
    right = min([room.x1, *((other.x0 + box.x1) / 2 for other in beside if other.centre[0] > box.x1)])
    return Box(min(left, box.x0), room.y0, max(right, box.x1), room.y1)


def on_one_ground(room: Box, word: Box, frame: Frame) -> Box:
    """`room`, ended at the first columns beside `word` that have none of its ground: a frame, or another panel."""
    pixels = frame.bgr[room.slices].astype(int)
    ground = np.median(frame.bgr[word.grown(0.15 * word.height, 0.15 * word.height).slices][[0, -1]], axis=(0, 1))
    share = (np.abs(pixels - ground).max(2) < OTHER_GROUND).mean(0)
    edges = (room.x0 + np.flatnonzero(share < 0.05)).tolist()
    left = max([room.x0, *(x + 2 for x in edges if x < word.x0 - 2)])
    right = min([room.x1, *(x - 1 for x in edges if x > word.x1 + 2)])
    return Box(left, room.y0, right, room.y1)
