"""Where a line ends: short of a logo that it runs into, and beyond the words that a detector has missed."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.binarisation import quick_mask
from streamtext.frame import Frame
from streamtext.geometry import Box, Point, quantile, straightened
from streamtext.jobs.subtitles.onsets import BOLDEST, rising_edges
from streamtext.jobs.subtitles.placement import Placement
from streamtext.jobs.subtitles.search import WIDEST_SPACE

LEAST_TRIMMED, LEAST_DRIFTING = 0.7, 0.4  # line heights; less may be a mark of the line's own
STILL = 0.45  # share of an edge's energy that must have been there before
UNCHANGED = 0.3  # of the change under the line's strokes
LONG = 12  # line heights; in a shorter line, odd letters are usually design
OTHER_COLOUR = 45  # distance in the plane of Cr and Cb
OTHER_LEVEL = 0.14  # line heights
MOST_TRIMMED = 0.25
TRUE = 0.35  # line heights by which the lines of a series stray from their alignment
AS_BOLD, DENSE = 0.6, 0.3  # of the line's own boldest edges, and of how many it has in a column


def still_part(place: Placement, frame: Frame, before: Frame, offset: Point, kept: list[Placement]) -> Placement:
    """Without an end that has moved since `before`, when the line stood `offset` away. The `kept` places stay."""
    return between(place, *still_stretch(place, frame, before, offset), kept)


def resting_part(place: Placement, frames: Sequence[Frame]) -> Placement:
    """Without an end that moves from each of the `frames` to the next. A word that is enlarged moves only once."""
    firsts, lasts = zip(*(still_stretch(place, *pair, (0, 0)) for pair in pairwise(frames)), strict=True)
    return without_ends(place, min(firsts), place.length - max(lasts), LEAST_DRIFTING * place.height)


def still_stretch(place: Placement, frame: Frame, before: Frame, offset: Point) -> tuple[int, int]:
    now, then = (
        cv2.Sobel(straightened(luma, quad), cv2.CV_32F, 1, 0)
        for luma, quad in ((frame.luma, place.quad), (before.luma, place.quad.moved(*offset)))
    )
    still = np.minimum(now * then, now * now)
    return best_stretch((still - STILL * now * now).sum(0))


def switched_part(place: Placement, frame: Frame, before: Frame, kept: list[Placement]) -> Placement:
    """Without an end that was there `before` the line came. What lies in the `kept` places may have been text then."""
    peaks = cv2.absdiff(*(straightened(each.luma, place.quad) for each in (frame, before))).max(0)
    changed = np.flatnonzero(peaks >= UNCHANGED * quantile(peaks, 0.75))
    return between(place, changed[0], changed[-1] + 1, kept)


def completed(place: Placement, frame: Frame, region: Box, anchors: Sequence[Placement]) -> Placement:
    """With the strokes as bold as its own that carry on from its ends, if it is then aligned with an anchor.

    A detector may find only some words of a line.
    """
    if place.vertical:
        return place
    rows, columns = place.lane_in(region).slices
    edges = rising_edges(frame.luma[rows, columns])
    start, end = max(round(place.start) - columns.start, 0), round(place.end) - columns.start
    counts = (edges > AS_BOLD * quantile(edges[:, start:end].ravel(), BOLDEST)).sum(0)
    gains = counts - DENSE * counts[start:end].sum() / place.length
    before, after = (reach(outwards, WIDEST_SPACE * place.height) for outwards in (gains[:start][::-1], gains[end:]))
    whole = place._replace(start=place.start - before, end=place.end + after)
    if centred := [anchor for anchor in anchors if abs(anchor.centre - place.centre) < TRUE * place.height]:
        is_aligned = abs(centred[0].centre - whole.centre) < TRUE * place.height
    else:
        is_aligned = any(whole.is_aligned_with(anchor, TRUE) for anchor in anchors)
    return whole if whole.reach_beyond(place) > TRUE and is_aligned else place


def own_part(place: Placement, frame: Frame) -> Placement:
    """Without an end whose ink has both another colour and another level. A highlighted word has only the first."""
    if place.length < LONG * place.height:
        return place
    strip = straightened(*frame.bgr_around(place.quad.padded(0, 0.15)))
    chroma = cv2.cvtColor(strip, cv2.COLOR_BGR2YCrCb)[..., 1:]
    if np.ptp(chroma.reshape(-1, 2)[::7], axis=0).max() < OTHER_COLOUR:
        return place
    ink = quick_mask(strip) == 0
    if len(columns := np.flatnonzero(ink.any(0))) < LONG:
        return place
    ink = ink[:, columns]
    colours = (chroma[:, columns] * ink[..., None]).sum(0) / ink.sum(0)[:, None]
    odd = np.linalg.norm(colours - np.median(colours, 0), axis=1) > OTHER_COLOUR
    levels = np.arange(len(ink)) @ ink / ink.sum(0) / place.height

    def foreign_columns(order: slice) -> int:
        votes = np.cumsum(np.where(odd[order], 1, -2))[: int(MOST_TRIMMED * len(odd))]
        count = int(votes.argmax()) + 1
        apart = abs(levels[order][:count].mean() - levels.mean()) > OTHER_LEVEL
        return count if votes.max() >= 3 and apart else 0

    first, last = foreign_columns(slice(None)), foreign_columns(slice(None, None, -1))
    return without_ends(place, first and columns[first], last and place.length - columns[-last - 1], 0)


def reach(gains: NDArray[np.float64], widest_gap: float) -> int:
    """The length of the beginning with the greatest sum, short of any wider gap without a gain."""
    inked = np.flatnonzero(gains > 0)
    limit = inked[np.cumsum(np.diff(inked, prepend=0) > widest_gap) == 0].max(initial=-1) + 1
    return int(np.cumsum([0, *gains[:limit]]).argmax())


def best_stretch(gains: NDArray[np.float32]) -> tuple[int, int]:
    """The start and end of the run with the greatest sum."""
    totals = np.concatenate([[0], np.cumsum(gains)])
    end = int((totals - np.minimum.accumulate(totals)).argmax())
    return int(totals[: end + 1].argmin()), end


def between(place: Placement, first: float, last: float, kept: list[Placement]) -> Placement:
    """`first` and `last` are pixels from its start."""
    first = min([first, *(other.start - place.start for other in kept)])
    last = max([last, *(other.end - place.start for other in kept)])
    return without_ends(place, first, place.length - last, LEAST_TRIMMED * place.height)


def without_ends(place: Placement, first: float, last: float, least: float) -> Placement:
    start, end = place.start + first * (first > least), place.end - last * (last > least)
    return place._replace(start=float(start), end=float(end)) if end - start > place.height / 2 else place
