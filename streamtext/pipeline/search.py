"""The slow work on one frame: find lines in the areas that changed, and read those that are news."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from streamtext.detection import Detection, Detector
from streamtext.detection.activity import Area, Screen
from streamtext.detection.trimming import trimmed
from streamtext.errors import UsageError
from streamtext.frame import Frame
from streamtext.geometry import Box, Quad, overlaps
from streamtext.recognition.cascade import Cascade
from streamtext.recognition.evidence import UNSURE, Evidence
from streamtext.recognition.text_probability import LIKELY, is_hopeless, text_probability
from streamtext.recognition.view import View
from streamtext.settings import Settings
from streamtext.tracking.appearance import Appearance
from streamtext.tracking.identity import PLAIN_GROUND
from streamtext.tracking.sighting import SAME_PLACE, Known, Sighting, is_clipped, is_worth_reading, same_extent

WIDENINGS = 2


class Candidate(NamedTuple):
    framings: list[Detection]
    over: tuple[Known, ...]

    @property
    def quad(self) -> Quad:
        return self.framings[0].quad


def region_of(frame: Frame, settings: Settings) -> Box:
    region = Box(*settings.region).clipped(frame.box) if settings.region else frame.box
    if not region.area:
        raise UsageError(f"the region {settings.region} lies outside the {frame.box.width}x{frame.box.height} picture")
    return region


def detect_in(detector: Detector, frame: Frame, area: Box) -> list[Detection]:
    if area == frame.box:
        return detector.detect(frame)
    return [found.moved(area.x0, area.y0) for found in detector.detect(frame.cropped(area))]


@dataclass(frozen=True)
class Search:
    detector: Detector
    cascade: Cascade
    frame: Frame
    region: Box
    known: list[Known]
    screen: Screen
    anchored: bool
    """Whether the lines are overlays, which never leap sideways."""

    def of(self, areas: list[Area]) -> list[Sighting]:
        """An area's edge may cut a line that crosses its core. The line's rows are then searched from side to side."""
        candidates: list[Candidate] = []
        for _ in range(1 + WIDENINGS):
            cut: list[Quad] = []
            for box, core in areas:
                found = list(self._candidates(box))
                repeated = overlaps([new.quad for new in found], [old.quad for old in candidates]) > SAME_PLACE
                for line in compress(found, ~np.any(repeated, axis=1)):
                    if not self._is_cut(line.quad, box):
                        candidates.append(line)
                    elif line.quad.part(0, 1, 0.4, 0.6).box.overlap(core):
                        cut.append(line.quad)
            areas = rows_around(cut, self.region)
        return [sighting for candidate in candidates if (sighting := self._read(*candidate))]

    def _is_cut(self, quad: Quad, area: Box) -> bool:
        box = quad.box.grown(0.6 * quad.height, 0.1 * quad.height)
        return box.clipped(self.region) != box.clipped(area)

    def _candidates(self, area: Box) -> Iterator[Candidate]:
        found = detect_in(self.detector, self.frame, area)
        shares = overlaps([line.quad for line in found], [line.quad for line in self.known])
        for whole, shared in zip(found, shares, strict=True):
            over = tuple(line for line in compress(self.known, shared > SAME_PLACE) if line.bears_on(whole.quad))
            framings = self.screen(whole, [line.quad for line in over if not line.likely_clutter])
            if not (framings and all(is_worth_reading(way.quad, over) for way in framings)):
                continue
            if (part := trimmed(self.frame, whole.quad)) == whole.quad:
                yield Candidate(framings, over)
            elif is_worth_reading(part, over):  # its ends are now known by their ink
                yield Candidate([whole._replace(quad=part)], over)

    def _best_view(self, framings: list[Detection]) -> tuple[View, float]:
        """The first framing, unless it is hard to read and another is not; and its score."""
        best, score = self.cascade.look(self.frame, framings[0].quad), framings[0].score
        for other in framings[1:]:
            if best.hypothesis and not best.hypothesis.foreign and best.hypothesis.confidence < UNSURE:
                view = self.cascade.look(self.frame, other.quad)
                if view.hypothesis and odds(view.hypothesis.confidence) > 3 * odds(best.hypothesis.confidence):
                    best, score = view, other.score
        return best, score

    def _read(self, framings: list[Detection], over: tuple[Known, ...]) -> Sighting | None:
        held = next((line for line in over if line.held), None)
        view, score = self._best_view(framings)
        evidence = Evidence.of(self.cascade, view)
        if evidence.reading.text == "" or is_hopeless(evidence.reading, score):
            return None
        if held and not same_extent(view.quad, held.quad) and text_probability(evidence.reading, score) < LIKELY:
            return None  # the detector took in something beside the line
        if not held and evidence.wants_second_pass and decides_identity(evidence, over):
            evidence = evidence.joined(evidence.second_pass())
        trust_ground = not any(line.subject.restless_ground for line in over)
        appearance = Appearance(self.frame, view.quad, trust_ground=trust_ground, anchored=self.anchored)
        return Sighting(view.quad, score, evidence, appearance, is_clipped(framings[0].quad, self.region), over)


def rows_around(lines: list[Quad], region: Box) -> list[Area]:
    """With room above and below; those that touch are joined."""
    bands: list[Area] = []
    for line in sorted(lines, key=lambda line: line.box.y0 - line.height):
        band = Area(line.box.grown(region.width, line.height).snapped().clipped(region), line.box)
        touches = bands and band.box.y0 < bands[-1].box.y1
        bands.append(Area(*map(Box.around, zip(bands.pop(), band, strict=True))) if touches else band)
    return bands


def odds(probability: float) -> float:
    return probability / (1 - probability)


def decides_identity(evidence: Evidence, over: tuple[Known, ...]) -> bool:
    """Whether a second pass is needed now, to tell a new line from the one that stood still in its place."""
    if evidence.foreign:  # to the quick reader, one such line is like any other
        return True
    standing = (line.subject for line in over if line.subject.id and not line.subject.in_motion)
    return not all(evidence.admits(subject.evidence, PLAIN_GROUND) for subject in standing)
