"""From a picture to a layout, or to the reason why there is none."""

from typing import NamedTuple

import numpy as np

from streamtext.frame import Frame
from streamtext.geometry import Box, Image, quantile
from streamtext.jobs.scoreboard.finding.choice import FieldChoice, choose
from streamtext.jobs.scoreboard.finding.tokens import Token, strip_of
from streamtext.jobs.scoreboard.finding.views import LevelledPicture, views_of
from streamtext.jobs.scoreboard.labels import meaning_of
from streamtext.jobs.scoreboard.layout import SMALLEST_SIDE, Field, Kind, Layout
from streamtext.jobs.scoreboard.rules import digits_of
from streamtext.recognition.recognizer import Recognizer

POSSIBLE, LIKELY = 0.05, 0.3  # that two numbers are the scores
CLEARLY = 1.5  # times as likely as the next pair
UNSURE = "the likeliest numbers may not be scores"
KINDS: dict[str, Kind] = {
    "clock": "clock",
    "home": "score",
    "away": "score",
    "period": "number",
    "shot_clock": "clock",
    "home_name": "text",
    "away_name": "text",
}
MOST_DIGITS = {"clock": 4, "home": 3, "away": 3, "shot_clock": 2}
SLACK, HEADROOM = 0.4, 0.17  # in heights: beside a field that is full, and above and below any
OTHER_INK, OTHER_GROUND = 0.45, 0.12  # of a token's contrast


class Proposal(NamedTuple):
    layout: Layout
    inks: dict[str, Box] = {}  # noqa: RUF012
    """Where each field's writing lies within its box."""
    doubt: str | None = None
    """Why it has no fields."""
    certainty: float = 0
    """That its scores are the scores."""


def propose(frame: Frame, region: Box, recognizer: Recognizer, earlier: Frame | None = None) -> Proposal:
    """An `earlier` frame, by about a second, shows what stays put and what ticks. `recognizer` reads the labels."""
    part = region.slices
    history = (earlier.bgr[part], frame.time - earlier.time) if earlier else ()
    choices = [(choose(view.tokens(*history)), view) for view in views_of(frame.bgr[part])]
    choice, view = max(choices, key=lambda pair: pair[0].certainty, default=(FieldChoice({}), None))
    size = int(frame.box.width), int(frame.box.height)
    doubt = doubt_about(choice) if view else "no writing is in view"
    if doubt or view is None:
        return Proposal(Layout({}, size), doubt=doubt)
    tokens = named(choice, view, recognizer)

    def placed(box: Box) -> Box:
        return view.in_layout(box).moved(region.x0, region.y0).snapped().clipped(frame.box)

    fields = {
        name: Field("text" if name == "period" and is_in_words(token) else KINDS[name], box)
        for name, token in tokens.items()
        if min((box := placed(with_room(token, MOST_DIGITS.get(name, 0), view.picture))).width, box.height)
        >= SMALLEST_SIDE
    }
    inks = {name: placed(tokens[name].box) for name in fields}
    return Proposal(
        Layout(fields, size, *view.viewpoint),
        inks,
        certainty=choice.certainty,
    )


def doubt_about(choice: FieldChoice) -> str | None:
    if choice.certainty < POSSIBLE:
        return "no pair of scores is in view"
    if choice.certainty < CLEARLY * choice.rival:
        return "more than one pair of numbers could be the scores"
    is_bare = len(choice.tokens) == 2  # with no other field, they could be on two shirts
    return UNSURE if choice.certainty < LIKELY or is_bare else None


def is_in_words(period: Token) -> bool:
    return len(period.word.text) > 1


def named(choice: FieldChoice, view: LevelledPicture, recognizer: Recognizer) -> dict[str, Token]:
    """The first side is at home unless a label says otherwise.

    A label such as GUEST is no name, and nor is a word for which the other side has no counterpart.
    """
    tokens, meanings = dict(choice.tokens), {}
    for place in ("first", "second"):
        if label := tokens.get(f"{place}_name"):
            text = (
                recognizer.refine(recognizer.read_crop(strip_of(label.box, view.picture), label.box.quad)).reading.text
                or ""
            )
            meanings[place] = meaning_of(text) or meaning_of(label.word.text)
            is_one_of_two = {"first_name", "second_name"} <= choice.tokens.keys()
            if meanings[place] in ("home", "away") or not (is_one_of_two and any(map(str.isalpha, text))):
                del tokens[f"{place}_name"]
    swapped = meanings.get("first") == "away" or meanings.get("second") == "home"
    sides = dict(zip(("away", "home") if swapped else ("home", "away"), ("first", "second"), strict=True))
    roles = sides | {f"{side}_name": f"{place}_name" for side, place in sides.items()}
    return {name: tokens[role] for name in KINDS if (role := roles.get(name, name)) in tokens}


def with_room(token: Token, most_digits: int, picture: Image) -> Box:
    """Its box, with room for the digits still to come as far as its own ground is free."""
    box, height = token.box.snapped(), token.box.height
    to_come = max(most_digits - len(digits_of(token.number.text)), 0)
    room = box.grown(height * (SLACK + 0.9 * to_come), HEADROOM * height).snapped().clipped(Box.of(picture))
    ink, ground = np.reshape(token.colours, (2, 3))
    contrast = max(float(np.linalg.norm(ink - ground)), 1)
    pixels = (picture[room.slices] - ground) / contrast
    own_rows = pixels[int(box.y0 - room.y0) : int(box.y1 - room.y0)]
    is_inked = (own_rows @ (ink - ground) / contrast).max(0) > OTHER_INK
    is_other_panel = np.array([quantile(column, 0.1) for column in np.linalg.norm(pixels, axis=2).T]) > OTHER_GROUND
    start, end, glow = int(box.x0 - room.x0), int(box.x1 - room.x0), round(0.1 * height)

    def free(columns: slice) -> float:
        """A neighbour may grow too, so it keeps a part of the gap."""
        blocked = np.r_[(is_inked | is_other_panel)[columns], True]
        count = glow + int(blocked[glow:].argmax()) if len(blocked) > glow else len(blocked) - 1
        return count if count == len(blocked) - 1 else max(0.75 * count, 1)

    left, right = free(slice(start - 1, None, -1)) if start else 0, free(slice(end, None))
    return Box(box.x0 - left, room.y0, box.x1 + right, room.y1)
