"""The slow work on one frame: detect lines in some areas, and recognise those that no track accounts for."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from streamtext.detection import Detection, Detector
from streamtext.detection.layers import Known, top_layer
from streamtext.errors import UsageError
from streamtext.frame import Frame
from streamtext.geometry import SAME_PLACE, SAME_SIZE, Box, Quad, is_same_size, overlaps, straightened, touching
from streamtext.recognition.lattice import EVEN
from streamtext.recognition.orientation import SURELY_TEXT, may_be_turned, oriented_like
from streamtext.recognition.reading import SURE
from streamtext.recognition.recognizer import Recognizer
from streamtext.recognition.text_probability import HOPELESS, is_hopeless
from streamtext.recognition.view import MARGINS, View
from streamtext.settings import Settings
from streamtext.trace import trace
from streamtext.tracking.edges import edges_touched
from streamtext.tracking.history import Moment
from streamtext.tracking.observation import Observation
from streamtext.tracking.policy import Policy
from streamtext.tracking.scheduler import SETTLING_SECONDS, Request
from streamtext.tracking.template import Template
from streamtext.tracking.track import LineTrack

SLACK = 0.7  # line heights by which two detections of one line differ at an end
CLEAR_SCORE = 0.93  # from which a detection is tracked, whatever the recognizers make of it


def region_of(frame: Frame, settings: Settings) -> Box:
    region = Box(*settings.region).clipped(frame.box) if settings.region else frame.box
    if not region.area:
        raise UsageError(f"the region {settings.region} lies outside the {frame.box.width}x{frame.box.height} picture")
    return region


def detect_in(detector: Detector, frame: Frame, area: Box) -> list[Detection]:
    if area == frame.box:
        return detector.detect(frame)
    return [found.moved(area.x0, area.y0) for found in detector.detect(frame.cropped(area))]


class Detectors(NamedTuple):
    quick: Detector
    close: Detector
    """That of still pictures, which also finds small print."""


class Attempt(NamedTuple):
    """The first reading of a line, at `quad`. It is `oriented` if a track in its place shows which way is up."""

    view: View
    quad: Quad
    oriented: bool


@dataclass(frozen=True)
class Search:
    """It changes nothing that it is given, so it may run on any thread."""

    detectors: Detectors
    recognizer: Recognizer
    policy: Policy
    frame: Frame
    region: Box
    legible: dict[Quad, Box]
    """The places of the tracks that have been read well, those with most letters first. They show which way is up."""
    known: Known
    earlier: list[Frame]
    """From the last moments, the oldest first."""
    request: Request

    def run(self) -> list[Observation]:
        """The lines in the requested areas; and the guesses, where the detector finds nothing."""
        small_print = merged(self.request.small_print)
        areas = [area for area in self.request.areas if not any(area.clipped(small) == area for small in small_print)]
        lines = self._lines_in(areas, self.detectors.quick)
        if small_print:
            closer = self._lines_in(small_print, self.detectors.close)
            lines = closer + uncovered(lines, closer)
        lines = joined(lines, self.policy.max_space)
        if self.policy.overlays:
            lines = list(map(self._top_layer, lines))
        return self._observe(self._news_among(with_guesses(lines, self.request.guesses)))

    def _lines_in(self, areas: Iterable[Box], detector: Detector) -> list[Detection]:
        """Where the edge of an area cuts a line, its row is searched from side to side."""
        lines, cut = self._detect(areas, detector)
        if not cut:
            return lines
        more, _ = self._detect([line.quad.box.grown(self.region.width, line.quad.height) for line in cut], detector)
        return more + uncovered(lines, more)

    def _detect(self, areas: Iterable[Box], detector: Detector) -> tuple[list[Detection], list[Detection]]:
        """The lines that are whole, and the new ones that may go on beyond their area."""
        whole: list[Detection] = []
        cut: list[Detection] = []
        inside = (area.snapped().clipped(self.region) for area in areas)
        for area in merged(area for area in inside if area.area):
            for line in detect_in(detector, self.frame, area):
                room = line.quad.padded(max(SLACK, self.policy.max_space), 0.1).box
                (whole if room.clipped(self.region) == room.clipped(area) else cut).append(line)
        return whole, self._news_among(cut)

    def _top_layer(self, line: Detection) -> Detection:
        quad = top_layer(line.quad, self.frame, self.earlier, self.known)
        if quad is not line.quad:
            trace("trimmed", self.frame.time, None, line.quad.box, to=[round(side) for side in quad.box])
        return line._replace(quad=quad)

    def _news_among(self, lines: list[Detection]) -> list[Detection]:
        """Without those that settled tracks account for: each text is paid for once."""
        settled = self.request.settled
        under = overlaps([line.quad for line in lines], settled) > SAME_PLACE
        return [line for line, row in zip(lines, under, strict=True) if extends(line.quad, compress(settled, row))]

    def _observe(self, lines: list[Detection]) -> list[Observation]:
        """One stage at a time for all the lines, so that its code and weights stay in the processor's caches."""
        frame = self.frame
        attempts = list(map(self._read, lines))
        views = [self._best_view(line, attempt) for line, attempt in zip(lines, attempts, strict=True)]
        texts = [(view, line.score) for view, line in zip(views, lines, strict=True) if self._is_text(view, line.score)]
        masks = [view.mask for view, _ in texts]
        return [
            Observation(Moment.of(frame), view, Template(frame, view.quad, mask), score, self._is_clipped(view.quad))
            for (view, score), mask in zip(texts, masks, strict=True)
        ]

    def _is_text(self, view: View, score: float) -> bool:
        text = view.reading.text
        is_clear = score > CLEAR_SCORE and text != ""
        if is_clear or (text and text in self.request.expected) or not is_hopeless(view.reading, score):
            return True
        trace("not text", self.frame.time, text, view.quad.box, score=score)
        return False

    def _is_clipped(self, quad: Quad) -> bool:
        return bool(edges_touched(quad, self.region))

    def _read(self, line: Detection) -> Attempt:
        """A line is taken to lie as the track in its place does, or else as the best track does."""
        legible, box = self.legible, line.quad.box
        in_place = next((quad for quad, other in legible.items() if box.overlap(other) > SAME_PLACE), None)
        quad = oriented_like(line.quad, [in_place] if in_place else legible)
        oriented = in_place is not None
        return Attempt(self.recognizer.read(self.frame, quad, oriented=oriented), quad, oriented)

    def _best_view(self, line: Detection, attempt: Attempt) -> View:
        """That of the first `attempt`, unless the line reads better when framed anew or turned."""
        view, quad, oriented = attempt
        is_guess = line in self.request.guesses
        text = view.reading.text
        other = self._reframed(quad, view, is_guess=is_guess) if self.policy.overlays and text else None
        if other and len(other.reading.text or "") > len(text or "") and other.reading.confidence > EVEN:
            return other
        min_score, enough = (SURELY_TEXT, EVEN) if self.legible else (SURE, SURE)
        is_fragment = self.legible and self._is_clipped(quad)  # in a mirror, the end of "Avoid" is "bio"
        if not (oriented or is_guess or is_fragment) and line.score > min_score and may_be_turned(view, quad, enough):
            return self.recognizer.orient(self.frame, quad, view)
        return view

    def _reframed(self, quad: Quad, view: View, *, is_guess: bool) -> View | None:
        """A second view of a word that `quad` may frame badly."""
        if view.quad.length < quad.length / 2:  # with much room around it, a short word may lose a letter
            return self.recognizer.read_crop(straightened(*self.frame.bgr_around(quad.padded(*MARGINS))), quad)
        if is_guess and view.reading.text not in self.request.expected:  # another word, of another length
            return self.recognizer.read(self.frame, quad.padded(1, 0))
        return None


def extends(quad: Quad, known: Iterable[Quad]) -> bool:
    """Whether `quad` reaches past the `known` lines of its own size under it."""
    spans = [quad.span(other) for other in known if is_same_size(quad.height, other.height)]
    slack = SLACK * quad.height
    return not spans or min(spans)[0] > slack or max(end for _, end in spans) < quad.length - slack


def uncovered(lines: list[Detection], others: list[Detection]) -> list[Detection]:
    """The `lines` that lie in the place of none of the `others` of about their size."""
    covered = overlaps([line.quad for line in lines], [other.quad for other in others]) > SAME_PLACE
    heights, other_heights = (np.array([line.quad.height for line in group]) for group in (lines, others))
    covered &= other_heights < SAME_SIZE**2 * heights[:, None]
    return list(compress(lines, (~covered.any(1)).flat))


def with_guesses(lines: list[Detection], guesses: list[Detection]) -> list[Detection]:
    """A guess stands in where there is no line. Where there is one, the higher score counts."""
    met = overlaps([line.quad for line in lines], [guess.quad for guess in guesses]) > SAME_PLACE
    scores = (met * [guess.score for guess in guesses]).max(1, initial=0).tolist()
    backed = [line._replace(score=max(line.score, score)) for line, score in zip(lines, scores, strict=True)]
    return backed + uncovered(guesses, lines)


def known_lines(tracks: list[LineTrack], now: float) -> Known:
    shown = [track for track in tracks if not track.lost_at and track.evidence.best.legibility > HOPELESS]
    still = [track for track in shown if not track.drift]
    return Known(
        unchanged=[track.quad for track in still if track.is_held],
        settled=[track.quad for track in shown if now - track.evidence.grown_at > SETTLING_SECONDS],
        moving=[track.quad for track in tracks if track.drift],
    )


def merged(areas: Iterable[Box]) -> list[Box]:
    """Areas that overlap are searched at once."""
    result: list[Box] = []
    for area in areas:
        while met := [other for other in result if other.overlap(area)]:
            result = [other for other in result if other not in met]
            area = Box.around([area, *met])
        result.append(area)
    return result


def joined(pieces: list[Detection], max_space: float) -> list[Detection]:
    """The detector parts a line at a wide space. Joins pieces of one size and level, up to so many heights apart."""
    pieces = sorted(pieces, key=lambda piece: -piece.quad.length)
    reaches = [piece.quad.padded(max_space, 0).part(0, 1, 0.4, 0.6) for piece in pieces]
    middles = [piece.quad.part(0, 1, 0.25, 0.75) for piece in pieces]
    near = touching([reach.box for reach in reaches], [middle.box for middle in middles])
    lines = dict(enumerate(pieces))
    for longer, shorter in np.argwhere(np.triu(near, 1)).tolist():
        if longer not in lines or shorter not in lines:
            continue
        quad, piece = lines[longer].quad, lines[shorter].quad
        if is_same_size(quad.height, piece.height) and reaches[longer].overlap(middles[shorter]):
            start, end = (along / quad.length for along in quad.span(piece))
            lines[longer] = lines[longer]._replace(quad=quad.part(min(start, 0), max(end, 1)))
            del lines[shorter]
    return pieces if len(lines) == len(pieces) else joined(list(lines.values()), max_space)
