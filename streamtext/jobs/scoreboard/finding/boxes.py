"""Gives a field that has been found a box with room for the digits to come."""

import numpy as np
from msgspec.structs import replace

from streamtext.geometry import Box, Image
from streamtext.jobs.scoreboard.finding.relations import is_level
from streamtext.jobs.scoreboard.finding.sighting import FieldChoice
from streamtext.jobs.scoreboard.finding.tokens import Token
from streamtext.jobs.scoreboard.layout import Field
from streamtext.jobs.scoreboard.rules import digits_of
from streamtext.jobs.scoreboard.sports import Quantity

SLACK, HEADROOM = 0.4, 0.17  # in heights: beside a field that is full, and above and below any
WORDS_SLACK, LAMP_ROOM, DIGIT_WIDTH = 0.3, 0.25, 0.9  # in heights
OTHER_INK, OTHER_COLOUR, OTHER_GROUND = 0.3, 0.8, 0.1  # of a token's contrast
EDGE_PIXELS, MIN_ROOM_PIXELS = 3, 4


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
