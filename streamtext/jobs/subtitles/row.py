"""One line of an overlay, with its final text and times."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce

import cv2

from streamtext.geometry import Box, Quad, resized
from streamtext.jobs.subtitles.font import Lettering
from streamtext.jobs.subtitles.placement import Placement
from streamtext.jobs.subtitles.rereading import UNSURE, rivals_in, with_second_passes
from streamtext.jobs.subtitles.segment import CLEAR, Segment
from streamtext.jobs.subtitles.spacing import respaced
from streamtext.jobs.subtitles.style import Style
from streamtext.recognition.evidence import Evidence, sharpness
from streamtext.recognition.text_probability import LIKELY, text_probability

TOGETHER = 0.17  # seconds within which two things happen at once
SPARSEST = 3  # line heights to a character; a reading with fewer has passed over most of the line
TALLEST_PICTURE = 72  # pixels of line height


@dataclass(frozen=True, eq=False)
class Row:
    """`text` is None if it was seen but could not be read."""

    text: str | None
    confidence: float
    placement: Placement
    start: float
    end: float
    style: Style = field(default_factory=Style)
    switched: bool = True
    """Whether it came or went while the rest of the picture stayed."""
    grew: bool = False
    """Whether it was typed out."""
    rolled: bool = False
    """Whether it moved up, as roll-up captions do."""
    moving: bool = False
    probability: float = 1.0
    """That it is text at all."""
    rivals: tuple[tuple[str, float], ...] = field(default=(), repr=False)
    """Other readings, each with its log likelihood less that of `text`."""
    lettering: Lettering | None = field(default=None, repr=False)
    picture: bytes = field(default=b"", repr=False)
    """A JPEG."""

    @classmethod
    def of(cls, bearer: Segment, run: Sequence[Segment], *, with_picture: bool) -> "Row":
        """From a run of segments that has the text of `bearer`. Those that show all of it have a say in the reading."""
        place, first = bearer.placement, run[0].first_placement
        whole = [s for s in run if s is not bearer and abs(s.placement.length - place.length) < place.height / 4]
        evidence = reduce(Evidence.joined, (segment.evidence for segment in whole), bearer.evidence)
        is_promising = any(segment.is_promising for segment in run)
        evidence = with_second_passes(evidence) if is_promising or evidence.reading.confidence > UNSURE else evidence
        text, confidence = respaced(evidence) if is_promising else evidence.reading.text, evidence.reading.confidence
        score = max(segment.score for segment in run)
        probability = text_probability(evidence.reading, score)
        switched = (run[0].switched or run[-1].switched) and not run[0].is_fixture
        is_sparse = SPARSEST * len(text or "") < place.length / place.height
        if switched and score > CLEAR and probability < LIKELY and (is_sparse or confidence < UNSURE):
            text, confidence, probability = None, 0.0, score
        # A piece of the line lies elsewhere too, without having moved.
        places = (first, *(segment.placement for segment in run))
        centres = [other.centre for other in places if abs(other.length - place.length) < place.height]
        wandered = abs(centres[-1] - centres[0]) > place.height
        return cls(
            text,
            confidence,
            place,
            run[0].start,
            run[-1].end,
            Style.of(evidence.best_view.strip),
            switched=switched,
            grew=first.length < place.length - place.height,
            moving=wandered or 2 * sum(segment.moving for segment in run) > len(run),
            probability=probability,
            rivals=rivals_in(evidence) if text and is_promising else (),
            lettering=Lettering.of(evidence.best_view, text) if text and is_promising else None,
            picture=jpeg_of(max([bearer, *whole], key=lambda s: sharpness(s.picture))) if with_picture else b"",
        )

    @classmethod
    def so_far(cls, segment: Segment, start: float, end: float) -> "Row":
        """For a segment that its lane has not yet decided on."""
        reading = segment.evidence.reading
        return cls(
            reading.text,
            reading.confidence,
            segment.placement,
            start,
            end,
            Style.of(segment.evidence.best_view.strip),
            switched=segment.switched,
            moving=segment.moving,
            probability=text_probability(reading, segment.score),
        )

    @property
    def quad(self) -> Quad:
        return self.placement.quad

    @property
    def box(self) -> Box:
        return self.placement.box

    @property
    def height(self) -> float:
        """Of its letters, also in a column."""
        return self.placement.height

    @property
    def duration(self) -> float:
        return self.end - self.start

    @property
    def is_legible(self) -> bool:
        """By the confidence in any six characters, since a long line is rarely sure in all; or clear, but unread."""
        if self.text is None:
            return self.probability > LIKELY
        return bool(self.text and self.confidence ** min(6 / len(self.text), 1) > UNSURE)

    def shared_time(self, other: "Row") -> float:
        return min(self.end, other.end) - max(self.start, other.start)

    def is_timed_with(self, other: "Row") -> bool:
        return abs(self.start - other.start) < TOGETHER and abs(self.end - other.end) < TOGETHER


def jpeg_of(segment: Segment) -> bytes:
    picture, scale = segment.picture, min(TALLEST_PICTURE / segment.placement.height, 1)
    picture = resized(picture, picture.shape[1] * scale, len(picture) * scale)
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
