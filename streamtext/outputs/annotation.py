"""Draws the tracks on a frame: an outline round each text, and a label with its id and reading."""

import re
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.event import Result
from streamtext.geometry import Box, Image, resized
from streamtext.outputs.typesetting import font_for, ink_of

READ = (160, 226, 62)
UNREAD = (70, 190, 255)
INK = (20, 18, 12)
LONGEST_LABEL = 60


def annotated(result: Result, size: tuple[int, int] | None = None) -> Image:
    """A BGR copy of the frame with its tracks. With `size`, a width and height, it is fitted into that with bars."""
    frame = result.frame.box
    width, height = size or (int(frame.width), int(frame.height))
    scale = min(width / frame.width, height / frame.height)
    fitted = resized(result.frame.bgr, frame.width * scale, frame.height * scale)
    spare_x, spare_y = width - fitted.shape[1], height - fitted.shape[0]
    left, top = spare_x // 2, spare_y // 2
    picture = cv2.copyMakeBorder(fitted, top, spare_y - top, left, spare_x - left, cv2.BORDER_CONSTANT)

    type_size = max(round(max(width, height) / 75), 11)
    thickness = max(type_size // 8, 1)
    quads = [track.quad.padded(0.25, 0.15).scaled(scale).moved(left, top) for track in result.tracks]
    taken = np.zeros((height, width), bool)
    for quad in quads:
        taken[quad.box.slices] = True
    for track, quad in zip(result.tracks, quads, strict=True):
        colour = UNREAD if track.text is None else READ
        cv2.polylines(picture, [np.round(quad).astype(np.int32)], True, colour, thickness, cv2.LINE_AA)
        # A label must not hide text, so in a crowd it shrinks to the id, or is left out.
        for text in (track.text, None):
            image = label(track.id, text, type_size, colour)
            if place := free_place(Box.of(image), quad.box, taken):
                picture[place.slices], taken[place.slices] = image, True
                break
    return picture


def free_place(label: Box, text: Box, taken: NDArray[np.bool_]) -> Box | None:
    """Where `label` fits above, below or beside `text`, inside the picture and clear of the `taken` pixels."""
    (x0, y0, x1, y1), picture = text.snapped(), Box(0, 0, *taken.shape[::-1])
    x = max(min(x0, picture.x1 - label.width), 0)
    for corner in ((x, y0 - label.height), (x, y1), (x0 - label.width, y0), (x1, y0)):
        place = label.moved(*corner)
        if place.clipped(picture) == place and not taken[place.slices].any():
            return place
    return None


def drawable(text: str) -> str:
    """`text`, shortened, with an ellipsis for each run of characters that no font has."""
    shown = "".join(c if font_for(c) else "…" for c in text[:LONGEST_LABEL]) + "…" * (len(text) > LONGEST_LABEL)
    return re.sub(r"…[… ]*…", "…", shown)


@lru_cache(256)
def label(track_id: int, text: str | None, size: int, colour: tuple[int, int, int]) -> Image:
    """The id is set apart, so that it stays at the left of Arabic and Hebrew."""
    parts = [str(track_id), drawable(text)] if text else [str(track_id)]
    ink = np.hstack([np.pad(ink_of(part, size), ((0, 0), (size // 3,) * 2)) for part in parts])
    return np.linspace(colour, INK, 256).astype(np.uint8)[ink]
