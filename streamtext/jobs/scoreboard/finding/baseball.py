"""The inning, the count and the outs, beside the scores of a baseball graphic."""

import re
from collections.abc import Iterable, Iterator
from itertools import filterfalse

import cv2
import numpy as np

from streamtext.geometry import Box, Image, resized
from streamtext.jobs.scoreboard.finding.relations import MAX_SIZE_RATIO, distance, in_rows, is_clear, is_level
from streamtext.jobs.scoreboard.finding.sighting import MAX_PAIRS, MIN_WHOLE, FieldChoice, Sighting, likeliest_scores
from streamtext.jobs.scoreboard.finding.tokens import Token
from streamtext.jobs.scoreboard.marks import is_triangle
from streamtext.jobs.scoreboard.sports import SIDES, SPORTS

INNING = r"\b(top|bot|bottom|mid|end) ?\d\d?( ?(st|nd|rd|th))?|\d\d? ?(st|nd|rd|th)\b"
COUNT = r"(?<![\d.-])[0-3] ?- ?[0-2](?![\d.-])"
OUTS = r"[0-3] ?outs?\b"
PLAYER = r"\b(?!outs|balls?|count)[a-z]{4,}"
STATE_EVIDENCE = 5  # multiplies the odds of a pair of scores, for each of inning, count and outs beside it
REACH = 16, 4  # in heights of the scores: how far from them marks are sought, across and down
MARK_HEIGHT = 36  # pixels, to which the scores' height is scaled for that
MARK_CONTRASTS = 30, 90  # grey levels
LAMPS_IN_A_ROW, MAX_LAMP_GAP = range(2, 5), 2  # the gap is in their heights


def baseball_fields(sighting: Sighting) -> FieldChoice:
    """Two names and two numbers with no clock could be any result on a ticker. The state of the game tells."""
    odds = sighting.odds_in(SPORTS["baseball"])
    states = {}
    for index in np.argsort(-odds, kind="stable")[:MAX_PAIRS]:
        if odds[index] * STATE_EVIDENCE**4 < odds.max():  # it cannot come close
            break
        states[index] = state_beside(sighting, [sighting.scene.tokens[at].box for at in sighting.pairs[index]])
        odds[index] *= STATE_EVIDENCE ** len(states[index].tokens.keys() - {"strikes"})
    choice = likeliest_scores(sighting, odds)
    if not choice.tokens:
        return choice
    state = states[odds.argmax()]
    taken = [token.box for token in state.tokens.values()]
    sides = {
        name: token
        for name, token in choice.tokens.items()
        if name in SIDES or (name.endswith("_name") and is_clear(token.box, taken))
    }
    return state._replace(tokens=sides | state.tokens, certainty=choice.certainty, rival=choice.rival)


def state_beside(sighting: Sighting, scores: list[Box]) -> FieldChoice:
    """The inning, the count and the outs."""
    unit = scores[0].height
    row = Box.around(scores)
    place = row._replace(y0=row.centre[1] - 0.7 * unit, y1=row.centre[1] + 0.7 * unit)
    arrows, discs = marks_near(sighting.picture, row, unit)

    def nearest(found: Iterable[Token], *others: Token | None) -> Token | None:
        """To the scores and the `others`, for its size."""
        hubs = [place, *(other.box for other in others if other)]
        apart = [token for token in found if is_clear(token.box, scores)]
        return min(apart, key=lambda t: (0.3 + sum(distance(hub, t.box) for hub in hubs)) / t.box.height, default=None)

    def written(pattern: str) -> list[Token]:
        return [token for _, token in sighting.matches(pattern, place)]

    def is_players_figure(figure: Token) -> bool:
        """A batter's "1-2" for the day follows his name, in a row of its own."""
        fields = *scores, *(token.box for token in (inning, outs) if token)
        is_among_fields = any(is_level(field, figure.box) for field in fields)
        words = (word.box for word in written(PLAYER) if word.box.x1 < figure.box.x0)
        return not is_among_fields and any(is_level(word, figure.box) for word in words)

    counts = [count.box for count in written(COUNT)]
    digits = [
        digit
        for digit in digits_beside(sighting, arrows)
        if is_clear(digit.box, counts) and digit.box.height < MAX_SIZE_RATIO * unit
    ]
    inning = nearest(written(INNING)) or nearest(digits)
    outs = nearest(written(OUTS))
    count = nearest(filterfalse(is_players_figure, written(COUNT)), inning, outs)
    found = {"period": (inning, (1, 1)), "outs": (outs, (1, 1)), "balls": (count, (1, 2)), "strikes": (count, (2, 2))}
    tokens = {name: token for name, (token, _) in found.items() if token}
    parts = {name: part for name, (token, part) in found.items() if token}
    rows = [box for box in lamp_rows(discs) if is_clear(box, [*scores, *(token.box for token in tokens.values())])]
    # Where the count is in lamps too, its rows stand above that of the outs.
    names = {1: ["outs"], 3: ["balls", "strikes", "outs"]}.get(len(rows), [])
    lamps = {name: Token(box, ()) for name, box in zip(names, rows, strict=False) if name not in tokens}
    return FieldChoice(tokens | lamps, parts=parts, lamps=frozenset(lamps))


def digits_beside(sighting: Sighting, arrows: list[Box]) -> Iterator[Token]:
    for token, whole in zip(sighting.scene.tokens, sighting.scene.wholes, strict=True):
        box = token.box
        if whole > MIN_WHOLE and re.fullmatch(r"[1-9]|1\d", token.number.text):
            reach = box.grown(0.9 * box.height, 0.9 * box.height)
            if any(is_clear(box, [arrow]) and not is_clear(reach, [arrow]) for arrow in arrows):
                yield token


def marks_near(picture: Image, scores: Box, unit: float) -> tuple[list[Box], list[Box]]:
    """The triangles and the circles, solid or hollow."""
    region = scores.grown(REACH[0] * unit, REACH[1] * unit).snapped().clipped(Box.of(picture))
    zoom = MARK_HEIGHT / unit
    crop = resized(picture[region.slices], zoom * region.width, zoom * region.height)
    window = np.ones((MARK_HEIGHT + 1,) * 2, np.uint8)
    arrows: list[Box] = []
    discs: list[Box] = []
    for operation, plane in ((cv2.MORPH_TOPHAT, crop.max(2)), (cv2.MORPH_BLACKHAT, crop.min(2))):
        contrast = cv2.morphologyEx(plane, operation, window)
        for level in MARK_CONTRASTS:
            outlines, _ = cv2.findContours((contrast > level).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
            for outline in outlines:
                x, y, width, height = cv2.boundingRect(outline)
                if min(width, height) > 0.22 * MARK_HEIGHT and max(width, height) < 1.1 * MARK_HEIGHT:
                    box = Box(x, y, x + width, y + height).scaled(1 / zoom).moved(region.x0, region.y0)
                    if is_round(outline):
                        discs.append(box)
                    elif is_triangle(outline):
                        arrows.append(box)
    return arrows, discs


def is_round(outline: np.ndarray) -> bool:
    return cv2.contourArea(outline) > 0.82 * np.pi * cv2.minEnclosingCircle(outline)[1] ** 2


def lamp_rows(discs: list[Box]) -> list[Box]:
    """Around each row of circles of one size, from the top."""
    outermost: list[Box] = []
    for disc in sorted(discs, key=lambda box: -box.area):
        if is_clear(disc, outermost):
            outermost.append(disc)
    rows = [Box.around(row) for row in in_rows(outermost, MAX_LAMP_GAP) if len(row) in LAMPS_IN_A_ROW]
    return sorted(rows, key=lambda box: box.y0)
