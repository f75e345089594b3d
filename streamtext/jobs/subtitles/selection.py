"""Tells subtitles from logos, watermarks, clocks, name captions, signs and screen text, with two fitted models.

The first judges a row by its own look and behaviour. The second adds the rows around it: subtitles come in a series of
one size, level and alignment, with ever new words, and other text stays on while they change.
"""

import math
import re
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from streamtext.fitted import Perceptron, sigmoid
from streamtext.geometry import Box, is_same_size
from streamtext.jobs.subtitles.row import TOGETHER_SECONDS, Row
from streamtext.jobs.subtitles.wording import has_same_words, is_clock, is_dots

ALONE = Perceptron("subtitles.npz", "alone")
IN_CONTEXT = Perceptron("subtitles.npz", "in_context")
NEIGHBOURS = 40  # rows to either side, in the order of their start, that are a row's context
FULL_SERIES = 5  # rows; more are no further evidence
MAX_SIZE_RATIO = 1.6  # of heights in one series; one line may have no tall letter, and the next many
ADDRESS = re.compile(r"(https?://|www\.|@)\S+")

Features = dict[str, float]


def subtitle_probabilities(rows: Sequence[Row], picture: Box) -> NDArray[np.float64]:
    """For each of the `rows`, which are in the order of their start."""
    if not rows:
        return np.zeros(0)
    own = [own_features(row, picture) for row in rows]
    context = context_features(rows, sigmoid(ALONE([list(each.values()) for each in own])))
    chances = sigmoid(IN_CONTEXT([[*a.values(), *b.values()] for a, b in zip(own, context, strict=True)]))
    # Rows that come and go as one paragraph are taken or left as one, since a part may mean something else.
    for at in [*range(len(rows)), *reversed(range(len(rows)))]:
        for to in range(max(at - 8, 0), min(at + 9, len(rows))):
            if is_next_row(rows[at], rows[to]):
                chances[at] = max(chances[at], min(chances[to], rows[at].probability))
    return np.array([among_neighbours(at, rows, chances) for at in range(len(rows))])


def probability_alone(row: Row, picture: Box) -> float:
    return float(sigmoid(ALONE([list(own_features(row, picture).values())]))[0])


def among_neighbours(at: int, rows: Sequence[Row], chances: NDArray[np.float64]) -> float:
    """The chance of a row, corrected for three kinds that are too rare in the training clips."""
    row, chance = rows[at], float(chances[at])
    near = [to for to in range(max(at - NEIGHBOURS, 0), min(at + NEIGHBOURS + 1, len(rows))) if to != at]

    def best(is_related: Callable[[Row], bool]) -> float:
        return max((chances[to] for to in near if is_related(rows[to])), default=0)

    if is_label(row):  # a time or an address is a subtitle only among others that are words
        return min(chance, best(lambda o: not is_label(o) and (takes_turns_with(row, o) or is_next_row(row, o))))
    if row.switched_on and len(row.text or "") == 1:  # a letter that fills the gap between two subtitles
        return max(chance, min(best(lambda other: succeeds(row, other)), best(lambda other: succeeds(other, row))))
    is_fixture = not row.switched and best(lambda other: stays_through(row, other)) > chance
    return 0 if is_fixture else chance


def own_features(row: Row, picture: Box) -> Features:
    text, (x, y), unit = row.text or "", row.box.centre, min(picture.width, picture.height)
    letters = sum(map(str.isalpha, text))
    return {
        "seconds": math.log(min(row.duration, 12) + 0.04),
        "switched_on": row.switched_on,
        "switched_off": row.switched_off,
        "drifting": row.drifting,
        "size": math.log(min(max(row.height / unit, 0.03), 0.1)),
        "off_centre": min(abs(x - picture.centre[0]) / row.height, 2),
        "is_low": y > picture.y0 + 2 / 3 * picture.height,
        "contrast": (sum(row.style.light) / 3 - row.style.dark) / 255,
        "text_probability": row.probability,
        "detector_score": row.score,
        "legibility": row.confidence ** min(6 / max(len(text), 1), 1),
        "unread": row.text is None,
        "letters": math.log1p(min(letters, 15)),
        "is_dots": is_dots(text),
        "unknown_script": row.unread == "script",
    }


def context_features(rows: Sequence[Row], chances: NDArray[np.float64]) -> list[Features]:
    """`chances` are those that the rows have alone."""
    near = [range(max(at - NEIGHBOURS, 0), min(at + NEIGHBOURS + 1, len(rows))) for at in range(len(rows))]
    kin = [[to for to in near[at] if to != at and looks_like(row, rows[to])] for at, row in enumerate(rows)]
    in_place = [[to for to in kin[at] if takes_turns_with(row, rows[to])] for at, row in enumerate(rows)]
    repeats = [[to for to in in_place[at] if has_same_words(row.text, rows[to].text)] for at, row in enumerate(rows)]

    def total(indices: Sequence[int]) -> float:
        return min(float(chances[list(indices)].sum()), FULL_SERIES) / FULL_SERIES

    series = [total([at, *set(in_place[at]).difference(repeats[at])]) for at in range(len(rows))]
    features = []
    for at, row in enumerate(rows):
        shown = [to for to in near[at] if to != at and row.shared_time(rows[to]) > 0]
        stacked = [to for to in shown if row.placement.is_stacked_with(rows[to].placement)]
        fellows = [to for to in stacked if abs(rows[to].end - row.end) < 2 * TOGETHER_SECONDS]
        others = [to for to in shown if to not in fellows]
        leader = max(near[at], key=series.__getitem__)
        features.append({
            "series": series[at],
            "share_of_best_series": series[at] / max(series[leader], 0.01),
            "size_against_best_series": math.tanh(math.log(row.height / rows[leader].height)),
            "repeats": len(repeats[at]) / (len(in_place[at]) + 1),
            "follows_series": max((chances[to] for to in kin[at] if succeeds(row, rows[to])), default=0),
            "precedes_series": max((chances[to] for to in kin[at] if succeeds(rows[to], row)), default=0),
            "kin_at_other_times": total([to for to in kin[at] if to not in shown]),
            "fellow_series": max((series[to] for to in fellows), default=0),
            "continues_fellow": max((chances[to] for to in fellows if continues(row, rows[to])), default=0),
            "fellow_chance": max((chances[to] for to in fellows if row.is_timed_with(rows[to])), default=0),
            "outlasts_series": max((series[to] for to in others if outlasts(row, rows[to])), default=0),
            "beside_series": max((series[to] * row.shared_time(rows[to]) / row.duration for to in others), default=0),
            "crowd": math.log1p(min(sum(to in kin[at] for to in shown), 8)),
            "centred_stack": any(
                abs(rows[to].placement.centre - row.placement.centre) < row.height / 3 for to in fellows
            ),
        })  # fmt: skip
    return features


def looks_like(row: Row, other: Row) -> bool:
    return is_same_size(row.height, other.height, MAX_SIZE_RATIO) and row.style.is_like(other.style)


def is_next_row(row: Row, other: Row) -> bool:
    is_beside = row.placement.is_stacked_with(other.placement) and row.placement.is_aligned_with(other.placement)
    offset = max(abs(row.start - other.start), abs(row.end - other.end))
    return is_beside and offset < min(2 * TOGETHER_SECONDS, row.shared_time(other))


def takes_turns_with(row: Row, other: Row) -> bool:
    """Whether the two stand in one place at different times."""
    is_in_place = row.placement.is_level_with(other.placement) and row.placement.is_aligned_with(other.placement)
    return is_in_place and row.shared_time(other) < TOGETHER_SECONDS


def succeeds(row: Row, other: Row) -> bool:
    """Whether `row` takes the place of `other` as that goes."""
    return abs(row.start - other.end) < TOGETHER_SECONDS and takes_turns_with(row, other)


def continues(row: Row, other: Row) -> bool:
    """Whether `row` is the next line of a paragraph that is being typed."""
    is_below = row.placement.middle > other.placement.middle and row.placement.is_aligned_with(other.placement)
    return is_below and row.start > other.start and looks_like(row, other)


def outlasts(row: Row, other: Row) -> bool:
    """Whether `row` stays on while `other` comes or goes."""
    margin = 2 * TOGETHER_SECONDS
    return any(row.start + margin < moment < row.end - margin for moment in (other.start, other.end))


def stays_through(row: Row, other: Row) -> bool:
    """Whether `other` is switched on and off elsewhere in the picture, while `row` stays."""
    is_within = row.start + TOGETHER_SECONDS < other.start and other.end < row.end - TOGETHER_SECONDS
    return is_within and other.switched_on and other.switched_off and not row.placement.is_stacked_with(other.placement)


def is_label(row: Row) -> bool:
    return is_clock(row.text) or bool(ADDRESS.fullmatch(row.text or ""))
