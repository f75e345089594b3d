"""The slow work on one frame: find lines where it has changed, read those that are news, and relate them to tracks."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from streamtext.detection import Detection, Detector
from streamtext.detection.activity import Area
from streamtext.errors import UsageError
from streamtext.frame import Frame
from streamtext.geometry import SAME_PLACE, Box, Quad, overlaps
from streamtext.recognition.cascade import Cascade
from streamtext.recognition.evidence import Evidence
from streamtext.recognition.text_probability import is_hopeless
from streamtext.settings import Settings
from streamtext.tracking.association import Verdict, associate
from streamtext.tracking.follower import TrackState
from streamtext.tracking.observation import Observation
from streamtext.tracking.track import Snapshot

SLACK = 0.7  # line heights by which two detections of one line differ at an end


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
    """Nothing here is changed by anyone, so it may run on any thread."""

    detector: Detector
    cascade: Cascade
    frame: Frame
    region: Box
    tracks: list[Snapshot]

    def of(self, areas: list[Area]) -> list[Verdict]:
        """An area's edge may cut a line that crosses its core. The line's rows are then searched from side to side."""
        lines, cut = self._lines_in(areas)
        if cut:
            more, _ = self._lines_in(rows_around(cut, self.region))
            repeated = overlaps([line.quad for line in more], [line.quad for line in lines]) > SAME_PLACE
            lines += compress(more, ~np.any(repeated, axis=1))
        observations = [self._read(line) for line in self._news_among(lines)]
        return associate(self.tracks, [observation for observation in observations if observation])

    def _lines_in(self, areas: list[Area]) -> tuple[list[Detection], list[Quad]]:
        """Those that are whole, and those that were cut."""
        whole, cut = [], []
        for box, core in areas:
            for line in detect_in(self.detector, self.frame, box):
                room = line.quad.box.grown(SLACK * line.quad.height, 0.1 * line.quad.height)
                if room.clipped(self.region) == room.clipped(box):
                    whole.append(line)
                elif line.quad.part(0, 1, 0.4, 0.6).box.overlap(core) and self._news_among([line]):
                    cut.append(line.quad)
        return whole, cut

    def _news_among(self, lines: list[Detection]) -> list[Detection]:
        """Without those that held tracks account for: each text is paid for once."""
        held = [track.quad for track in self.tracks if track.state is TrackState.HELD and not track.wants_view]
        under = overlaps([line.quad for line in lines], held) > SAME_PLACE
        return [line for line, row in zip(lines, under, strict=True) if extends(line.quad, list(compress(held, row)))]

    def _read(self, line: Detection) -> Observation | None:
        # A moving camera frames a line differently each time, and a vote among such views does worse than the best.
        evidence = Evidence.of(self.cascade, self.cascade.look(self.frame, line.quad), kept=1)
        if evidence.reading.text == "" or is_hopeless(evidence.reading, line.score):
            return None
        return Observation.of(self.frame, self.region, line.score, evidence)


def extends(quad: Quad, known: list[Quad]) -> bool:
    """Whether `quad` reaches past the `known` lines of its own size under it."""
    spans = [quad.span(other) for other in known if abs(other.height - quad.height) < min(other.height, quad.height)]
    slack = SLACK * quad.height
    return not spans or min(spans)[0] > slack or max(end for _, end in spans) < quad.length - slack


def rows_around(lines: list[Quad], region: Box) -> list[Area]:
    """With room above and below; those that touch are joined."""
    bands: list[Area] = []
    for line in sorted(lines, key=lambda line: line.box.y0 - line.height):
        band = Area(line.box.grown(region.width, line.height).snapped().clipped(region), line.box)
        touches = bands and band.box.y0 < bands[-1].box.y1
        bands.append(Area(*map(Box.around, zip(bands.pop(), band, strict=True))) if touches else band)
    return bands
