"""From a picture to a layout, or to the reason why there is none."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from streamtext.frame import Frame
from streamtext.geometry import Box, Image, resized
from streamtext.jobs.scoreboard.finding.choice import arranged
from streamtext.jobs.scoreboard.finding.families import LIKELY, fields_of, fields_of_any_sport
from streamtext.jobs.scoreboard.finding.names import with_both_names
from streamtext.jobs.scoreboard.finding.sighting import FieldChoice, Sighting, is_level
from streamtext.jobs.scoreboard.finding.tokens import Token, strip_of
from streamtext.jobs.scoreboard.finding.views import LevelledPicture, views_of
from streamtext.jobs.scoreboard.labels import meaning_of
from streamtext.jobs.scoreboard.layout import SMALLEST_SIDE, Field, Layout, other_side
from streamtext.jobs.scoreboard.rules import digits_of
from streamtext.jobs.scoreboard.sports import ANY_TIMED, SIDES, SPORTS, Family, Quantity
from streamtext.jobs.scoreboard.viewpoint import Viewpoint
from streamtext.recognition.recognizer import Recognizer

POSSIBLE = 0.05  # that two numbers are the scores
CLEARLY = 1.5  # times as likely as the next pair
UNSURE = "the likeliest numbers may not be scores"
NEEDS_SPORT = "these numbers mean different things in different sports, so --sport is needed"
TYPICAL_SPORTS = {
    "timed": ANY_TIMED,
    "sets": SPORTS["tennis"],
    "baseball": SPORTS["baseball"],
    "cricket": SPORTS["cricket"],
}
"""For each family, the sport whose fields are assumed when none is named."""
MAX_PIXELS, MAX_PIXELS_CLOSER = 1280 * 800, 1920 * 1080  # that are searched
MAX_ZOOM = 2
SLACK, HEADROOM = 0.4, 0.17  # in heights: beside a field that is full, and above and below any
WORDS_SLACK, LAMP_ROOM, DIGIT_WIDTH = 0.3, 0.25, 0.9  # in heights
OTHER_INK, OTHER_COLOUR, OTHER_GROUND = 0.3, 0.8, 0.1  # of a token's contrast
EDGE_PIXELS, MIN_ROOM_PIXELS = 3, 4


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
    family: Family = "timed"
    needs_sport: bool = False
    """Whether it leaves out numbers that only the sport's name would explain."""


def propose(
    frame: Frame,
    region: Box,
    recognizer: Recognizer,
    earlier: Frame | None = None,
    sport: str = "",
    closer: bool = False,
) -> Proposal:
    """An `earlier` frame, by about a second, shows what stays put and what ticks. `recognizer` reads the labels.

    A `closer` search is slower, and makes out smaller writing.
    """
    zoom = min((MAX_PIXELS_CLOSER if closer else MAX_PIXELS) / region.area, (MAX_ZOOM if closer else 1) ** 2) ** 0.5

    def searched(each: Frame) -> Image:
        return resized(each.bgr[region.slices], zoom * region.width, zoom * region.height)

    history = (searched(earlier), frame.time - earlier.time) if earlier else ()
    size, choices = (int(frame.box.width), int(frame.box.height)), []
    for view in views_of(searched(frame)):
        sighting = Sighting(view.picture, view.tokens(*history), *view.located())
        if sport:
            choice, family = fields_of(sighting, SPORTS[sport]), SPORTS[sport].family
        else:
            choice, family = fields_of_any_sport(sighting)
        choices.append((with_both_names(sighting, choice), family, view))
    if not choices:
        return Proposal(Layout({}, size, sport=sport), doubt="no writing is in view")
    choice, family, view = max(choices, key=lambda each: each[0].certainty)
    if doubt := doubt_about(choice):
        return Proposal(Layout({}, size, sport=sport), doubt=doubt)

    def placed(box: Box) -> Box:
        return view.in_layout(box).scaled(1 / zoom).moved(region.x0, region.y0).snapped().clipped(frame.box)

    tokens, fields = named(choice, view, recognizer), {}
    for name, quantity in (SPORTS[sport] if sport else TYPICAL_SPORTS[family]).fields.items():
        if token := tokens.get(name):
            field = field_for(name, token, quantity, choice, view.picture)
            if min((box := placed(Box(*field.box))).width, box.height) >= SMALLEST_SIDE:
                fields[name] = replace(field, box=box)
    return Proposal(
        Layout(fields, size, *view.viewpoint, sport=sport or ("tennis" if "home_games" in fields else "")),
        {name: placed(tokens[name].box) for name in fields},
        certainty=choice.certainty,
        names=tuple(tokens[name].word.text for name in ("home_name", "away_name") if name in tokens),
        is_labelled=bool({"home_name", "away_name", "runs"} & choice.tokens.keys()),
        family=family,
        needs_sport=choice.needs_sport,
    )


def field_for(name: str, token: Token, quantity: Quantity, choice: FieldChoice, picture: Image) -> Field:
    """With its box in `picture`."""
    if name in choice.lamps:
        return Field("lamps", token.box.grown(LAMP_ROOM * token.box.height, LAMP_ROOM * token.box.height))
    part = choice.parts.get(name)
    kind = "text" if name == "period" and not part and len(token.word.text) > 1 else quantity.kind
    if kind == "clock":
        most_digits = 4 if name == "clock" else 2
    else:
        most_digits = len(str(quantity.most)) if quantity.most and kind != "text" else 0
    to_come = 1 if part and quantity.most and quantity.most > 25 else most_digits - len(digits_of(token.number.text))
    room = WORDS_SLACK if kind == "text" or part else SLACK
    box = with_room(token, room + DIGIT_WIDTH * max(to_come, 0), picture)
    for other in choice.tokens.values():
        box = clear_of(other.box, box, token.box)
    field = Field(kind, box, part=part)
    return replace(field, steps=quantity.steps) if kind == "score" else field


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
    # With no label, names, game clock or count beside them, they could be on two shirts, or on any equipment.
    names = [choice.tokens[role].word.text for role in ("home_name", "away_name") if role in choice.tokens]
    is_named = len(names) == 2 or any(meaning_of(name) in SIDES for name in names)
    is_bare = not (is_named or {"clock", "home_sets", "home_games", "balls", "outs", "runs"} & choice.tokens.keys())
    if choice.certainty < LIKELY or (is_bare and not choice.needs_sport):
        return UNSURE
    return NEEDS_SPORT if is_bare else None


def named(choice: FieldChoice, view: LevelledPicture, recognizer: Recognizer) -> dict[str, Token]:
    """The first side is at home unless a label says otherwise. A label such as GUEST is no name."""
    tokens, meanings = dict(choice.tokens), {}
    for role in ("home_name", "away_name"):
        if label := tokens.get(role):
            first_reading = recognizer.read_crop(strip_of(label.box, view.picture), label.box.quad)
            text = recognizer.refine(first_reading).reading.text or ""
            meanings[role] = meaning_of(text) or meaning_of(label.word.text)
            if meanings[role] in ("home", "away") or not any(map(str.isalpha, text)):
                del tokens[role]
    is_swapped = meanings.get("home_name") == "away" or meanings.get("away_name") == "home"
    return {other_side(name) if is_swapped else name: token for name, token in tokens.items()}


def clear_of(other: Box, room: Box, own: Box) -> Box:
    """`room`, which lies around `own`, cut back to half-way to the writing of an `other` field in its row."""
    if not is_level(other, own):
        return room
    if other.x1 <= own.x0:
        return room._replace(x0=max(room.x0, (other.x1 + own.x0) / 2))
    return room._replace(x1=min(room.x1, (own.x1 + other.x0) / 2)) if other.x0 >= own.x1 else room


def with_room(token: Token, heights: float, picture: Image) -> Box:
    """Its box, with so many `heights` of room on each side, as far as its own ground is free."""
    box, height = token.box.snapped(), token.box.height
    room = box.grown(max(height * heights, MIN_ROOM_PIXELS), HEADROOM * height).snapped().clipped(Box.of(picture))
    ink, ground = np.reshape(token.colours, (2, 3))
    contrast = max(float(np.linalg.norm(ink - ground)), 1)
    pixels = (picture[room.slices] - ground) / contrast
    own_rows = pixels[int(box.y0 - room.y0) : int(box.y1 - room.y0)]
    is_inked = np.linalg.norm(own_rows - (ink - ground) / contrast, axis=2).min(0) < OTHER_INK
    is_inked |= np.linalg.norm(own_rows, axis=2).max(0) > OTHER_COLOUR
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
