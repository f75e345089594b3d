"""Detects writing that does not end inside its box. What a box holds of a 97 may be a perfectly legible 9."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np

from streamtext.geometry import Box, Image
from streamtext.jobs.scoreboard.ink import HEIGHT, MARGIN, Ink

REACH = 3 * HEIGHT // 2, HEIGHT // 2
"""Pixels of a line crop: how far beside a box, and above and below it, its writing is followed."""
MAX_COLOUR_DIFFERENCE = 0.45  # of the contrast, between two strokes of one field
MIN_SHARE_CUT = 0.25  # of a glyph, inside the box
# In heights of the writing:
MAX_DIGIT_PITCH = 1.1  # between the right edges of neighbours, since a display's 1 stands at the right of its cell
MAX_EXTRA_WIDTH = 2.5  # of glyphs that touch, beyond what the box holds; anything wider is a rule or a frame
MAX_LETTER_GAP = 0.28  # and at most twice the usual gap within the box, since a space ends a name
MAX_MISALIGNMENT = 0.17
MAX_STROKE_GAP = 0.14  # between the segments or lamps of one digit


class Overflow(NamedTuple):
    """`left` and `right` are how far the writing goes on beyond its box, in heights of the box."""

    left: float = 0
    right: float = 0
    is_cut: bool = False
    """Whether some glyph lies partly inside the crop and partly outside."""


def overflow_of(ink: Ink, surround: Image, others: list[Box], *, is_text: bool) -> Overflow:
    """`surround` is the crop of `ink` with REACH more on each side. `others` are the other fields' boxes in it."""
    crop = Box.of(ink.mask).moved(*REACH)
    box, own = crop.grown(-MARGIN, -MARGIN), ink.box.moved(*REACH)
    glyphs = [
        glyph
        for glyph in glyphs_in(ink.strokes_in(surround, MAX_COLOUR_DIFFERENCE), own.height)
        if glyph.width < own.width + MAX_EXTRA_WIDTH * own.height
        if glyph.overlap(box) > 0.5 or not any(glyph.overlap(other) > 0.5 for other in others)
    ]
    held = [glyph for glyph in glyphs if glyph.overlap(own) > 0.5 and glyph.height > 0.7 * own.height]
    if held and all(glyph.height <= HEIGHT and (glyph.y0 < crop.y0 or glyph.y1 > crop.y1) for glyph in held):
        return Overflow(is_cut=True)
    held = [glyph for glyph in held if glyph.height < (1 + MAX_MISALIGNMENT) * own.height]  # the others are frames
    line = line_through(held, glyphs, is_text=is_text) if held else ()
    limits = {glyph: crop if glyph in held else box for glyph in line}
    outside = [glyph for glyph, limit in limits.items() if glyph.x0 < limit.x0 or glyph.x1 > limit.x1]
    if not outside:
        return Overflow()
    whole = Box.around(outside)
    is_cut = any(glyph in held or glyph.overlap(box) > MIN_SHARE_CUT for glyph in outside)
    return Overflow(max(box.x0 - whole.x0, 0) / HEIGHT, max(whole.x1 - box.x1, 0) / HEIGHT, is_cut)


def glyphs_in(mask: Image, height: float) -> list[Box]:
    """The connected components, from the left, once the segments of each digit have been joined."""
    joint = np.ones((int(MAX_STROKE_GAP * max(height, 0.6 * HEIGHT)) | 1, 3), np.uint8)
    stats = cv2.connectedComponentsWithStats(cv2.morphologyEx(mask, cv2.MORPH_CLOSE, joint))[2]
    return sorted(Box(x, y, x + width, y + rows) for x, y, width, rows, _ in stats[1:].tolist())


def line_through(held: list[Box], glyphs: list[Box], *, is_text: bool) -> Iterator[Box]:
    """The `held` glyphs, and those that continue them either way. A dash or a colon ends a number."""
    row = Box.around(held)
    slack = MAX_MISALIGNMENT * row.height
    level = [glyph for glyph in glyphs if glyph.y0 > row.y0 - slack and glyph.y1 < row.y1 + slack]
    level = [glyph for glyph in level if glyph.area > slack**2 / 2 and glyph not in held]
    before = [glyph for glyph in reversed(level) if glyph.x0 < row.x0]
    after = [glyph for glyph in level if glyph.x1 > row.x1]
    gaps = [right.x0 - left.x1 for left, right in pairwise(held)]
    letter_gap = min(MAX_LETTER_GAP * row.height, 2 * median(gaps or [1]))
    yield from held
    for last, onward in ((held[0], before), (held[-1], after)):
        for glyph in onward:
            left, right = sorted((last, glyph))
            if is_text:
                continues = right.x0 - left.x1 <= letter_gap and glyph.height > 0.6 * row.height
            else:
                continues = right.x1 - left.x1 < MAX_DIGIT_PITCH * row.height and glyph.height > row.height - 2 * slack
            if not continues:
                break
            yield (last := glyph)
