"""From a picture to a layout, or to the reason why there is none."""

from typing import NamedTuple

import numpy as np

from streamtext.frame import Frame
from streamtext.geometry import Box, Image
from streamtext.jobs.scoreboard.finding.choice import FieldChoice, arranged, choose
from streamtext.jobs.scoreboard.finding.tokens import Token, strip_of
from streamtext.jobs.scoreboard.finding.views import LevelledPicture, views_of
from streamtext.jobs.scoreboard.labels import meaning_of
from streamtext.jobs.scoreboard.layout import SMALLEST_SIDE, Field, Kind, Layout
from streamtext.jobs.scoreboard.rules import CLOCK, digits_of
from streamtext.jobs.scoreboard.viewpoint import Viewpoint
from streamtext.recognition.cascade import Cascade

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
OTHER_INK, OTHER_GROUND = 0.3, 0.1  # of a token's contrast
EDGE_PIXELS = 3


class Proposal(NamedTuple):
    layout: Layout
    inks: dict[str, Box] = {}  # noqa: RUF012
    """Where each field's writing lies within its box."""
    doubt: str | None = None
    """Why it has no fields."""
    certainty: float = 0
    """That its scores are the scores."""
    names: tuple[str, ...] = ()
    """Of the sides, where the board gives them."""
    is_labelled: bool = True
    """Whether names or labels tell its sides apart."""


def propose(frame: Frame, region: Box, cascade: Cascade, earlier: Frame | None = None) -> Proposal:
    """An `earlier` frame, by about a second, shows what stays put and what ticks. `cascade` reads the sides' labels."""
    part = region.slices
    history = (earlier.bgr[part], frame.time - earlier.time) if earlier else ()
    choices = [(choose(view.tokens(*history)), view) for view in views_of(frame.bgr[part])]
    choice, view = max(choices, key=lambda pair: pair[0].certainty, default=(FieldChoice({}), None))
    size = int(frame.box.width), int(frame.box.height)
    doubt = doubt_about(choice) if view else "no writing is in view"
    if doubt or view is None:
        return Proposal(Layout({}, size), doubt=doubt)
    tokens = named(choice, view, cascade)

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
        names=tuple(tokens[name].word.text for name in ("home_name", "away_name") if name in tokens),
        is_labelled=bool({"first_name", "second_name"} & choice.tokens.keys()),
    )


def numbers_in(frame: Frame, viewpoint: Viewpoint) -> list[Box]:
    """The whole numbers and clocks in view, as a layout with that `viewpoint` would box them."""
    found = next(views_of(frame.bgr), None)
    if found is None:
        return []
    view = LevelledPicture(frame.bgr, found.lines, viewpoint)
    scene = arranged(view.tokens())
    wholes = [token for token, whole in zip(scene.tokens, scene.wholes, strict=True) if whole > LIKELY]
    return [view.in_layout(token.box) for token in wholes if token.number.text]


def doubt_about(choice: FieldChoice) -> str | None:
    if choice.certainty < POSSIBLE:
        return "no pair of scores is in view"
    if choice.certainty < CLEARLY * choice.rival:
        return "more than one pair of numbers could be the scores"
    # With neither a name nor a game clock, they could be on two shirts, or on the displays of any equipment.
    clock = choice.tokens.get("clock")
    has_clock = clock is not None and bool(CLOCK.fullmatch(clock.number.text)) and not clock.number.text.isdecimal()
    is_bare = not has_clock and not {"first_name", "second_name"} & choice.tokens.keys()
    return UNSURE if choice.certainty < LIKELY or is_bare else None


def is_in_words(period: Token) -> bool:
    return len(period.word.text) > 1


def named(choice: FieldChoice, view: LevelledPicture, cascade: Cascade) -> dict[str, Token]:
    """The first side is at home unless a label says otherwise.

    A label such as GUEST is no name, and nor is a word for which the other side has no counterpart.
    """
    tokens, meanings = dict(choice.tokens), {}
    for place in ("first", "second"):
        if label := tokens.get(f"{place}_name"):
            text = cascade.read(cascade.look_at_strip(strip_of(label.box, view.picture), label.box.quad)).text or ""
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
    is_inked = np.linalg.norm(own_rows - (ink - ground) / contrast, axis=2).min(0) < OTHER_INK
    # The edge of a panel crosses every row. The unlit cells of a display stay within the rows of its digits.
    steps = np.linalg.norm(pixels - np.roll(pixels, EDGE_PIXELS, axis=1), axis=2).min(0)
    is_other_panel = np.roll(steps > OTHER_GROUND, -EDGE_PIXELS // 2)
    start, end, glow = int(box.x0 - room.x0), int(box.x1 - room.x0), round(0.1 * height)

    def free(columns: slice) -> float:
        """A neighbour may grow too, so it keeps a part of the gap."""
        blocked = np.r_[(is_inked | is_other_panel)[columns], True]
        count = glow + int(blocked[glow:].argmax()) if len(blocked) > glow else len(blocked) - 1
        return count if count == len(blocked) - 1 else max(0.75 * count, 1)

    left, right = free(slice(start - 1, None, -1)) if start else 0, free(slice(end, None))
    return Box(box.x0 - left, room.y0, box.x1 + right, room.y1)
