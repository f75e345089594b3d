"""Writing that is in the picture but in no track: a line that is still being read, or that cannot be."""

from collections.abc import Iterator
from functools import cache
from itertools import compress

import numpy as np

from streamtext.detection import Detector, create_detector
from streamtext.frame import Frame
from streamtext.geometry import Box, Quad, grey, overlaps, straightened
from streamtext.jobs.speech.legibility import looks_like_writing
from streamtext.jobs.speech.optics import glare_in
from streamtext.jobs.speech.watched import WatchedLine
from streamtext.pipeline.search import detect_in
from streamtext.recognition.view import MARGINS

POSSIBLE = 0.5  # the locator's score
SAME_PLACE = 0.4  # overlap
PLAIN = 0.25  # of the spread of a line's grey levels
SLACK = 0.7  # line heights by which two detections of one line differ at an end
NEARBY = 3  # line heights; what lies further from every known line is no part of their signs


@cache
def locator() -> Detector:
    return create_detector("auto")


def gaps_in(frame: Frame, region: Box, known: list[Quad]) -> list[WatchedLine]:
    """Next to the `known` lines. A gap's confidence is 1 if it is plainly writing, and else 0."""
    found = [each.quad for each in detect_in(locator(), frame, region) if each.score >= POSSIBLE]
    near = overlaps([quad.padded(NEARBY, NEARBY) for quad in found], known)
    found = [quad for quad, row in zip(found, near, strict=True) if row.any()]
    under = (list(compress(known, row > SAME_PLACE)) for row in overlaps(found, known))
    parts = [part for quad, lines in zip(found, under, strict=True) for part in uncovered(quad, lines)]
    places = [(part, looks_like_writing(straightened(frame.luma, part.padded(*MARGINS)))) for part in parts]
    for spot in glare_in(frame, region, [quad.box for quad in known]):
        beside = (spot.clipped(quad.box.grown(quad.height, 0)) for quad in known)
        places += [(box.quad, True) for box in beside if box.area]
    gaps = [WatchedLine(quad, frame.time, confidence=float(plain), gone=frame.time) for quad, plain in places]
    for gap in gaps:
        gap.place(gap.quad, region, frame.time)
    return gaps


def is_erased(line: WatchedLine, frame: Frame) -> bool:
    """Whether only its ground is left. Glare, or a thing that passes, leaves more at the moment that a line is lost."""
    if line.crop is None or line.quad.box.clipped(frame.box) != line.quad.box:
        return False
    before, after = grey(line.crop), straightened(frame.luma, line.quad)
    return bool(np.sqrt(np.mean((after - np.median(before)) ** 2)) < PLAIN * before.std())


def uncovered(quad: Quad, known: list[Quad]) -> Iterator[Quad]:
    """The stretches of `quad` that none of the `known` lines reaches."""
    reached = 0.0
    for start, end in [*sorted(map(quad.span, known)), (quad.length, quad.length)]:
        if start - reached > SLACK * quad.height or not known:
            yield quad.part(reached / quad.length, start / quad.length)
        reached = max(reached, end)
