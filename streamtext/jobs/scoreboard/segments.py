"""A second pass on a seven-segment display with a dead segment.

A network takes such a glyph for whichever digit it most resembles. But segments go out and do not come on, so it can
only be a digit that has all the lit ones.
"""

import cv2
import numpy as np

from streamtext.geometry import Image

DIGITS = {
    "abcdef": "0", "bc": "1", "abdeg": "2", "abcdg": "3", "bcfg": "4", "acdfg": "5", "acdefg": "6", "cdefg": "6",
    "abc": "7", "abcf": "7", "abcdefg": "8", "abcdfg": "9", "abcfg": "9",
}  # fmt: skip
GRID = 20
ROWS = {"a": slice(0, 5), "g": slice(8, 12), "d": slice(15, 20)}
SIDES = {"f": np.s_[5:8, :7], "b": np.s_[5:8, 13:], "e": np.s_[12:15, :7], "c": np.s_[12:15, 13:]}
SLANTS = 0, 0.07, 0.14, 0.21


def mended(mask: Image) -> tuple[str, list[str]] | None:
    """If exactly one glyph of three or more is no digit: the digits with `?` in its place, and what that may be."""
    patterns = [lit_segments(glyph) for glyph in glyphs(mask)]
    broken = [pattern for pattern in patterns if pattern not in DIGITS]
    if len(broken) != 1 or len(patterns) < 3:
        return None
    whole = [digit for lit, digit in DIGITS.items() if set(lit) > set(broken[0]) and len(lit) == len(broken[0]) + 1]
    return "".join(DIGITS.get(pattern, "?") for pattern in patterns), whole


def glyphs(mask: Image) -> list[Image]:
    """From the left, without points and colons."""
    gap = max(cv2.boundingRect(mask)[3] // 7, 1) | 1
    _, labels, stats, _ = cv2.connectedComponentsWithStats(
        cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((gap, 1), np.uint8))
    )
    heights = stats[1:, cv2.CC_STAT_HEIGHT]
    tall = 1 + np.flatnonzero(heights > 0.6 * heights.max())
    return [(labels == label).view(np.uint8) for label in sorted(tall, key=lambda label: stats[label, 0])]


def lit_segments(glyph: Image) -> str:
    """By their usual letters: a at the top, on clockwise to f, and g in the middle."""
    rows, columns = np.nonzero(glyph)
    upright = min((columns + slant * rows for slant in SLANTS), key=np.ptp)
    if np.ptp(upright) < 0.35 * np.ptp(rows):
        return "bc"
    grid = np.histogram2d(rows, upright, GRID)[0] > 0
    lit = [name for name, band in ROWS.items() if grid[band, 8:12].any(0).mean() > 0.5]
    lit += [name for name, part in SIDES.items() if grid[part].any(1).mean() > 0.5]
    return "".join(sorted(lit))
