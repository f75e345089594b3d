"""Writing that is in the picture but in no track: a line that is still being read, or that cannot be."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from streamtext.detection import Detector, create_detector
from streamtext.frame import Frame
from streamtext.geometry import SAME_PLACE, Box, Image, Quad, grey, overlaps, straightened
from streamtext.jobs.speech.legibility import goes_on, looks_like_writing
from streamtext.jobs.speech.optics import glare_in, hidden_by
from streamtext.jobs.speech.watched import LETTER, ROOM, WatchedLine
from streamtext.pipeline.search import SLACK, detect_in
from streamtext.recognition.view import MARGINS

POSSIBLE = 0.5  # the locator's score
PLAIN = 0.1  # of a line's contrast
NEARBY = 3  # line heights; what lies further from every known line is no part of their signs


@cache
def locator() -> Detector:
    return create_detector("auto")


def gaps_in(frame: Frame, region: Box, lines: Sequence[WatchedLine]) -> list[WatchedLine]:
    """Next to the known `lines`. A gap's confidence is 1 if it is plainly writing, and else 0."""
    known = [line.quad for line in lines]
    found = [each.quad for each in detect_in(locator(), frame, region) if each.score >= POSSIBLE]
    near = overlaps([quad.padded(NEARBY, NEARBY) for quad in found], known)
    places: list[tuple[Quad, bool]] = []
    for quad, nearness, shares in zip(found, near, overlaps(found, known), strict=True):
        if nearness.any():
            places += unread_parts(frame, quad, list(compress(lines, shares > SAME_PLACE)))
    for spot in glare_in(frame, region, [quad.box for quad in known]):
        places += [(box.quad, True) for quad in known if (box := hidden_by(spot, quad.box))]
    places += [(quad, True) for line in lines if line.gone is None for quad in slivers(frame, region, line)]
    gaps = [WatchedLine(quad, frame.time, confidence=float(plain), gone=frame.time) for quad, plain in places]
    for gap in gaps:
        gap.place(gap.quad, region, frame.time)
    return gaps


def unread_parts(frame: Frame, quad: Quad, lines: list[WatchedLine]) -> list[tuple[Quad, bool]]:
    """The parts of a detection that the `lines` under it do not account for, and whether each is plainly writing."""

    def strip(part: Quad) -> Image:
        return straightened(frame.luma, part.padded(*MARGINS))

    if not lines:
        return [(quad, looks_like_writing(strip(quad)))]
    parts = list(uncovered(quad, [line.quad for line in lines]))
    if parts and goes_on(strip(quad), " ".join(line.text or "" for line in lines)):
        return [(parts[-1], True)]
    return [(part, looks_like_writing(strip(part))) for part in parts if part.length > SLACK * part.height]


def slivers(frame: Frame, region: Box, line: WatchedLine) -> Iterator[Quad]:
    """Where the top or the bottom of the picture runs through a next line, too little of which shows to be located.

    There the outermost pixels are in the colours of `line`, and go to and fro between its ground and its ink.
    """
    box, height = line.quad.box, line.quad.height
    for y, room, way in (region.y0, box.y0 - region.y0, -1), (region.y1 - 1, region.y1 - box.y1, 1):
        if line.crop is not None and 0 < room < ROOM * height and not line.cut:
            row = Box(box.x0, y, box.x1, y + 1).grown(height / 2, 0).clipped(region)
            ink = inkiness(frame, row.quad, line.crop)[0]
            strokes = np.count_nonzero(np.diff(ink > 0.5)) // 2
            if strokes >= 2 and np.mean(abs(ink) < PLAIN) > 1 / 4:
                yield row.grown(0, height / 2).moved(0, way * height / 4).quad


def is_erased(line: WatchedLine, frame: Frame, neighbour: Quad | None = None) -> bool:
    """Whether only its ground is left, or that of a `neighbour` in view, since its own crop may be of a poor view.

    Glare, or a thing that passes, leaves more at the moment that a line is lost.
    """
    if line.crop is None or line.quad.box.clipped(frame.box) != line.quad.box:
        return False
    crops = [line.crop, *([straightened(*frame.bgr_around(neighbour.padded(*MARGINS)))] if neighbour else [])]
    return any(np.sqrt(np.mean(inkiness(frame, line.quad, crop) ** 2)) < PLAIN for crop in crops)


def inkiness(frame: Frame, quad: Quad, crop: Image) -> NDArray[np.float64]:
    """The pixels under `quad`, on a scale from the ground of `crop`, 0, to its ink, 1."""
    known = grey(crop)
    ground = np.median(known[[0, -1]])
    contrast = max(np.percentile(known, [2, 98]) - ground, key=abs) or 1
    return (grey(straightened(*frame.bgr_around(quad))) - ground) / contrast


def uncovered(quad: Quad, known: list[Quad]) -> Iterator[Quad]:
    """The stretches of `quad` that none of the `known` lines reaches."""
    reached = 0.0
    for start, end in [*sorted(map(quad.span, known)), (quad.length, quad.length)]:
        if start - reached > LETTER * quad.height:
            yield quad.part(reached / quad.length, start / quad.length)
        reached = max(reached, end)
