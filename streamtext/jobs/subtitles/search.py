"""Finds the level lines in some bands of a frame."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from streamtext.detection import Detector
from streamtext.frame import Frame
from streamtext.geometry import Box
from streamtext.jobs.subtitles.placement import Placement, leans

WIDEST_SPACE = 1.2  # line heights between two pieces of one line


class Candidate(NamedTuple):
    placement: Placement
    score: float


def candidates_in(frame: Frame, areas: Sequence[Box], region: Box, detector: Detector) -> list[Candidate]:
    """The lines in the rows of `region` that the `areas` reach. If one in an area is cut, its band is made taller."""
    found: list[Candidate] = []
    for band in bands_over(areas, region):
        lines = list(lines_in(frame, band, detector))
        cut = [place for place, _ in lines if is_cut(place, band, region) and any(map(place.box.overlap, areas))]
        if cut:
            taller = [band, *(p.box.grown(0, region.height if p.vertical else p.height) for p in cut)]
            lines = list(lines_in(frame, band := bands_over(taller, region)[0], detector))
        found += (line for line in lines if not is_cut(line.placement, band, region))
    return whole_lines(found)


def bands_over(areas: Iterable[Box], region: Box) -> list[Box]:
    bands: list[Box] = []
    for area in sorted(areas, key=lambda area: area.y0):
        band = Box(region.x0, area.y0, region.x1, area.y1).snapped().clipped(region)
        if band.area:
            bands.append(Box.around([bands.pop(), band]) if bands and band.y0 <= bands[-1].y1 else band)
    return bands


def lines_in(frame: Frame, band: Box, detector: Detector) -> Iterator[Candidate]:
    for line in detector.detect(frame if band == frame.box else frame.cropped(band)):
        if not leans(line.quad):
            yield Candidate(Placement.of(line.quad.moved(band.x0, band.y0)), line.score)


def is_cut(placement: Placement, band: Box, region: Box) -> bool:
    box = placement.box.grown(0, placement.height * (1 if placement.vertical else 0.1))
    return box.y0 < band.y0 > region.y0 or box.y1 > band.y1 < region.y1


def whole_lines(pieces: list[Candidate]) -> list[Candidate]:
    """A detector parts a line at a wide space, and two bands may each hold it."""
    lines: list[Candidate] = []
    for piece in sorted(pieces, key=lambda piece: piece.placement.start):
        new = piece.placement
        for index, (old, score) in enumerate(lines):
            if old.is_level_with(new) and old.has_size_of(new) and old.gap_to(new) < WIDEST_SPACE:
                lines[index] = Candidate(old.spanning(new), max(score, piece.score))
                break
        else:
            lines.append(piece)
    return [line for line in lines if not any(line.placement.lies_within(other.placement) for other in lines)]
