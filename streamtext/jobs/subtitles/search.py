"""Finds the level lines in some bands of a frame."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from streamtext.detection import Detector
from streamtext.detection.locator import VIDEO_PIXELS
from streamtext.frame import Frame
from streamtext.geometry import Box
from streamtext.jobs.subtitles.placement import Placement, leans

WIDEST_SPACE = 1.2  # line heights between two pieces of one line
ELBOW_ROOM = 1.25  # heights of an area, to either side of it


class Candidate(NamedTuple):
    placement: Placement
    score: float
    strokes: Box | None = None
    """Where its few strokes are, if it is a guess that no detector has confirmed."""


def candidates_in(frame: Frame, areas: Sequence[Box], region: Box, detector: Detector) -> list[Candidate]:
    """The lines in and beside the `areas`. If one in an area is cut, its band is made larger."""
    found: list[Candidate] = []
    for band in bands_over(areas, region):
        lines = list(lines_in(frame, band, detector))
        if cut := [p for p, *_ in lines if is_cut(p, band, region) and any(map(p.box.overlap, areas))]:
            band = Box.around([band, *(room_for(place, band, region) for place in cut)]).snapped().clipped(region)
            lines = list(lines_in(frame, band, detector))
        found += (line for line in lines if not is_cut(line.placement, band, region))
    return whole_lines(found)


def bands_over(areas: Iterable[Box], region: Box) -> list[Box]:
    """With room to the sides. Those that overlap are searched at once."""
    bands: list[Box] = []
    for area in (area for whole in areas if (area := whole.clipped(region)).area):
        # The locator sees a smaller band at full size, which costs more than the wider one does at half.
        width = max(area.width + 2 * ELBOW_ROOM * area.height, VIDEO_PIXELS / area.height + 1)
        left = min(max(area.centre[0] - width / 2, region.x0), region.x1 - width)
        band = area._replace(x0=left, x1=left + width).snapped().clipped(region)
        while met := [other for other in bands if other.overlap(band)]:
            bands, band = [other for other in bands if other not in met], Box.around([band, *met])
        bands.append(band)
    return bands


def lines_in(frame: Frame, band: Box, detector: Detector) -> Iterator[Candidate]:
    for line in detector.detect(frame if band == frame.box else frame.cropped(band)):
        if not leans(line.quad):
            yield Candidate(Placement.of(line.quad.moved(band.x0, band.y0)), line.score)


def is_cut(place: Placement, band: Box, region: Box) -> bool:
    """Whether it may go on beyond the band."""
    box = place.quad.padded(WIDEST_SPACE, 0.1).box.clipped(region)
    return box.clipped(band) != box


def room_for(place: Placement, band: Box, region: Box) -> Box:
    """All that is level with a line, and more above and below if it lacked that."""
    lane = place.lane_in(region)
    is_hemmed_in = is_cut(place, band._replace(x0=region.x0, x1=region.x1), region)
    return lane.grown(place.height, 0) if place.vertical else lane.grown(0, place.height * is_hemmed_in)


def whole_lines(pieces: list[Candidate]) -> list[Candidate]:
    """A detector parts a line at a wide space, and two bands may each hold it."""
    lines: list[Candidate] = []
    for piece in sorted(pieces, key=lambda piece: piece.placement.start):
        new = piece.placement
        for index, (old, score, _) in enumerate(lines):
            if old.is_level_with(new) and old.has_size_of(new) and old.gap_to(new) < WIDEST_SPACE:
                lines[index] = Candidate(old.spanning(new), max(score, piece.score))
                break
        else:
            lines.append(piece)
    return [line for line in lines if not any(line.placement.lies_within(other.placement) for other in lines)]
