"""Writing that is in the picture but in no track: a line that is still being read, or that cannot be."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import compress

import numpy as np

from streamtext.detection import Detector, create_detector
from streamtext.frame import Frame
from streamtext.geometry import Box, Image, Quad, grey, overlaps, straightened
from streamtext.jobs.speech.legibility import goes_on, looks_like_writing
from streamtext.jobs.speech.optics import glare_in
from streamtext.jobs.speech.watched import WatchedLine
from streamtext.layout import Written
from streamtext.pipeline.search import detect_in
from streamtext.recognition.view import MARGINS

POSSIBLE = 0.5  # the locator's score
SAME_PLACE = 0.4  # overlap
PLAIN = 0.1  # of a line's contrast
LETTER, SLACK = 0.25, 0.7  # line heights: a narrow letter, and by how much two detections of a line may differ
NEARBY = 3  # line heights; what lies further from every known line is no part of their signs


@cache
def locator() -> Detector:
    return create_detector("auto")


def gaps_in(frame: Frame, region: Box, lines: Sequence[Written]) -> list[WatchedLine]:
    """Next to the known `lines`. A gap's confidence is 1 if it is plainly writing, and else 0."""
    known = [line.quad for line in lines]
    found = [each.quad for each in detect_in(locator(), frame, region) if each.score >= POSSIBLE]
    near = overlaps([quad.padded(NEARBY, NEARBY) for quad in found], known)
    places: list[tuple[Quad, bool]] = []
    for quad, nearness, shares in zip(found, near, overlaps(found, known), strict=True):
        if nearness.any():
            places += unread_parts(frame, quad, list(compress(lines, shares > SAME_PLACE)))
    for spot in glare_in(frame, region, [quad.box for quad in known]):
        beside = (spot.clipped(quad.box.grown(quad.height, 0)) for quad in known)
        places += [(box.quad, True) for box in beside if box.area]
    gaps = [WatchedLine(quad, frame.time, confidence=float(plain), gone=frame.time) for quad, plain in places]
    for gap in gaps:
        gap.place(gap.quad, region, frame.time)
    return gaps


def unread_parts(frame: Frame, quad: Quad, lines: list[Written]) -> list[tuple[Quad, bool]]:
    """The parts of a detection that the `lines` under it do not account for, and whether each is plainly writing."""

    def strip(part: Quad) -> Image:
        return straightened(frame.luma, part.padded(*MARGINS))

    if not lines:
        return [(quad, looks_like_writing(strip(quad)))]
    parts = list(uncovered(quad, [line.quad for line in lines]))
    if parts and goes_on(strip(quad), " ".join(line.text or "" for line in lines)):
        return [(parts[-1], True)]
    return [(part, looks_like_writing(strip(part))) for part in parts if part.length > SLACK * part.height]


def is_erased(line: WatchedLine, frame: Frame) -> bool:
    """Whether only its ground is left. Glare, or a thing that passes, leaves more at the moment that a line is lost."""
    if line.crop is None or line.quad.box.clipped(frame.box) != line.quad.box:
        return False
    before, after = grey(line.crop), grey(straightened(*frame.bgr_around(line.quad)))
    return bool(np.sqrt(np.mean((after - np.median(before[[0, -1]])) ** 2)) < PLAIN * np.ptp(before))


def uncovered(quad: Quad, known: list[Quad]) -> Iterator[Quad]:
    """The stretches of `quad` that none of the `known` lines reaches."""
    reached = 0.0
    for start, end in [*sorted(map(quad.span, known)), (quad.length, quad.length)]:
        if start - reached > LETTER * quad.height:
            yield quad.part(reached / quad.length, start / quad.length)
        reached = max(reached, end)
