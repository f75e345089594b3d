"""Spaces between ideographs, or between symbols. No word tells a reader where those are, but the gaps in the ink do."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

import numpy as np

from streamtext.recognition.scripts import HAN, runs_leftwards, script_of
from streamtext.recognition.view import View
from streamtext.recognition.words import letter_places

NARROW, WIDE = 0.14, 0.25  # line heights
PLAUSIBLE = -3.0  # log ratio. Beside a slim character there is a wide gap too, and the readers know it


def respaced(text: str | None, views: Sequence[View]) -> str | None:
    view = views[0]
    letters = (text or "").replace(" ", "")
    kinds = list(map(kind_of, letters))
    if not text or runs_leftwards(text) or not any(a and a == b for a, b in pairwise(kinds)):
        return text
    inked, height = (view.mask == 0).any(0), view.quad.height
    places = letter_places(view, letters) + (len(inked) - view.quad.length) / 2
    indices = [index for index, character in enumerate(text) if character != " "]
    for at in reversed(range(len(letters) - 1)):
        if not kinds[at] or kinds[at] != kinds[at + 1]:
            continue
        between = inked[max(round(places[at]), 0) : max(round(places[at + 1]), 0)]
        gap = np.diff(np.flatnonzero([True, *between, True])).max() - 1
        before, after = text[: indices[at] + 1], text[indices[at + 1] :]
        if gap < NARROW * height and kinds[at] != HAN:  # a thick outline can close a space between ideographs
            text = before + after
        elif gap > WIDE * height and log_ratio(views, f"{before} {after}", text) > PLAUSIBLE:
            text = f"{before} {after}"
    return text


def kind_of(character: str) -> str:
    return HAN if script_of(character) == HAN else "symbol" if unicodedata.category(character) == "So" else ""


def log_ratio(views: Sequence[View], text: str, other: str) -> float:
    return fmean(
        hypothesis.support(text) - hypothesis.support(other) for view in views for hypothesis in view.hypotheses
    )
