"""Lays a stored layout on the numbers that are in view, for a camera that has been moved since it was saved."""

from collections.abc import Sequence

import cv2
import numpy as np
from msgspec.structs import replace

from streamtext.errors import UsageError
from streamtext.frame import Frame
from streamtext.geometry import Box
from streamtext.jobs.scoreboard.finding.choice import arranged
from streamtext.jobs.scoreboard.finding.views import LevelledPicture, views_of
from streamtext.jobs.scoreboard.layout import Layout
from streamtext.jobs.scoreboard.viewpoint import Viewpoint

MAX_SHIFT = 0.3  # of the picture's width
STEPS = 200  # shifts that are tried in each direction
MIN_NUMBER_PROBABILITY = 0.3  # that it is whole
MIN_FILL = 0.4  # of a box's height, by its number
SLACK = 0.05  # of a box's height, by which its number may stick out
MIN_SHARE, MIN_FIELDS_TO_MOVE = 0.7, 3  # that must hold a number; two boxes would fit almost anywhere


def placed(layout: Layout, frame: Frame) -> Layout | None:
    """`layout`, shifted if need be so that its boxes hold whole numbers of `frame`. None if no shift makes it fit.

    Each number votes for the shifts that would put it inside each box, as in a Hough transform.
    """
    picture = frame.box
    try:
        boxes = layout.boxes_in(picture)
    except UsageError:  # it was drawn on a larger picture
        return None
    numbers = numbers_in(frame, layout.viewpoint)
    numeric = [box for name, box in boxes.items() if layout.fields[name].kind in ("clock", "score", "number")]
    shifts = np.linspace(-MAX_SHIFT, MAX_SHIFT, 2 * STEPS + 1) * picture.width
    votes = np.zeros((len(shifts), len(shifts)), int)
    for box in numeric:
        votes += holding(box, numbers, shifts)
    best = votes.max()
    if not best or best < MIN_SHARE * len(numeric):
        return None
    if votes[STEPS, STEPS] == best:
        return layout
    if best < MIN_FIELDS_TO_MOVE:
        return None
    middles = cv2.connectedComponentsWithStats((votes == best).view(np.uint8))[3][1:]
    x, y = shifts[min(middles, key=lambda middle: np.hypot(*middle - STEPS)).round().astype(int)].tolist()
    moved = {name: box.moved(round(x), round(y)) for name, box in boxes.items()}
    if any(box.clipped(picture).area < 0.5 * box.area for box in moved.values()):
        return None
    fields = {name: replace(layout.fields[name], box=box) for name, box in moved.items()}
    return replace(layout, fields=fields, size=(int(picture.width), int(picture.height)))


def numbers_in(frame: Frame, viewpoint: Viewpoint) -> list[Box]:
    """The whole numbers and clocks in view, as a layout with that `viewpoint` would box them."""
    found = next(views_of(frame.bgr), None)
    if found is None:
        return []
    view = LevelledPicture(frame.bgr, found.lines, viewpoint)
    scene = arranged(view.tokens())
    wholes = [token for token, whole in zip(scene.tokens, scene.wholes, strict=True) if whole > MIN_NUMBER_PROBABILITY]
    return [view.in_layout(token.box) for token in wholes if token.number.text]


def holding(box: Box, numbers: Sequence[Box], shifts: np.ndarray) -> np.ndarray:
    """`(shifts down, shifts across)`: whether `box`, shifted so, holds one of the `numbers`."""
    holds, room = np.zeros((len(shifts), len(shifts)), bool), box.grown(SLACK * box.height, SLACK * box.height)
    for number in numbers:
        if number.height > MIN_FILL * box.height:
            across = (shifts >= number.x1 - room.x1) & (shifts <= number.x0 - room.x0)
            down = (shifts >= number.y1 - room.y1) & (shifts <= number.y0 - room.y0)
            holds |= np.outer(down, across)
    return holds
