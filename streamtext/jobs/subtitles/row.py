"""One line of an overlay, with its final text and times."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2

from streamtext.event import Unread
from streamtext.geometry import Box, Image, Quad, resized
from streamtext.jobs.subtitles.font import Lettering
from streamtext.jobs.subtitles.lane import Run
from streamtext.jobs.subtitles.placement import Placement
from streamtext.jobs.subtitles.spacing import respaced
from streamtext.jobs.subtitles.style import Style
from streamtext.recognition.beam import spellings
from streamtext.recognition.readers import STRETCH
from streamtext.recognition.reading import SURE, Reading, unless_guessed
from streamtext.recognition.recognizer import Recognizer
from streamtext.recognition.scripts import reordered
from streamtext.recognition.text_probability import legibility, text_probability
from streamtext.recognition.view import View

TOGETHER_SECONDS = 0.17  # within which two things happen at once
MAX_FUSED = 3  # views
MAX_PICTURE_HEIGHT = 72  # pixels of line height


@dataclass(frozen=True, eq=False)
class Row:
    """`text` is None if it was seen but could not be read; `unread` then says why."""

    text: str | None
    confidence: float
    placement: Placement
    start: float
    end: float
    style: Style = field(default_factory=Style)
    unread: Unread | None = None
    switched_on: bool = True
    switched_off: bool = True
    """Whether it came, and went, while the rest of the picture stayed."""
    grew: bool = False
    """Whether it was typed out."""
    rolled: bool = False
    """Whether it moved up, as roll-up captions do."""
    drifting: float = 0
    """The share of its time in which it moved."""
    probability: float = 1.0
    """That it is text at all."""
    score: float = 1.0
    """The detector's."""
    rivals: tuple[tuple[str, float], ...] = field(default=(), repr=False)
    """Other readings, each with its log likelihood less that of `text`."""
    lettering: Lettering | None = field(default=None, repr=False)
    picture: bytes = field(default=b"", repr=False)
    """A JPEG."""

    @classmethod
    def of(cls, run: Run, recognizer: Recognizer | None) -> "Row":
        """With a `recognizer`, it is read once more, with every care."""
        bearer, first, last = run.bearer, run.segments[0], run.segments[-1]
        place, view, score = bearer.placement, bearer.best.view, bearer.best.score
        drifting = sum(each.drifting_seconds for each in run.segments) / max(last.end - first.start, 0.01)
        reading, rivals = view.reading, tuple[tuple[str, float], ...]()
        if recognizer:
            views = careful_views(run, recognizer)
            reading = recognizer.fuse(views)
            rivals = rivals_of(reading, views)
            reading = reading._replace(text=respaced(reading.text, views))
        has_risen = first.first_placement.middle - last.last_placement.middle > place.height / 2
        is_guess = unless_guessed(reading).text is None and len(reading.text or "") > 3
        return cls(
            text=None if is_guess else reading.text,
            confidence=reading.confidence,
            placement=place,
            start=first.start,
            end=last.end,
            style=Style.of(view.crop),
            unread="unclear" if is_guess else reading.unread,
            switched_on=first.switched_on,
            switched_off=last.switched_off,
            grew=first.first_placement.length < place.length - place.height,
            rolled=has_risen and drifting < 0.5 and first.first_placement.is_stacked_with(last.last_placement),
            drifting=min(drifting, 1),
            probability=text_probability(reading, score),
            score=score,
            rivals=rivals,
            lettering=Lettering.of(view, reading.text) if recognizer and reading.text else None,
            picture=b"" if bearer.picture is None else jpeg_of(bearer.picture, place.height),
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
    def switched(self) -> bool:
        return self.switched_on or self.switched_off

    def shared_time(self, other: "Row") -> float:
        return min(self.end, other.end) - max(self.start, other.start)

    def is_timed_with(self, other: "Row") -> bool:
        offset = max(abs(self.start - other.start), abs(self.end - other.end))
        return offset < min(TOGETHER_SECONDS, self.shared_time(other))


def careful_views(run: Run, recognizer: Recognizer) -> list[View]:
    """The best views of all of the row. If they leave a doubt, the slower recognizers and a wider crop are tried."""
    best = run.bearer.best.view
    if not (recognizer.can_refine and best.is_doubtful):
        return [best]
    others = (view for segment in run.segments for view in segment.views if view is not best)
    alike = [view for view in others if abs(view.quad.aspect - best.quad.aspect) < 0.25]
    alike.sort(key=lambda view: -legibility(view.reading))
    views = [best := recognizer.refine(best), *alike[: MAX_FUSED - 1]]
    if recognizer.fuse(views).confidence < SURE:
        height, width = best.crop.shape[:2]
        wider = resized(best.crop, STRETCH * width, height)  # this helps narrow letters with stacked marks
        views.append(recognizer.refine(recognizer.read_crop(wider, best.quad)))
    return views


def rivals_of(reading: Reading, views: Sequence[View]) -> tuple[tuple[str, float], ...]:
    """Other readings, each with its log likelihood less that of `reading`."""
    if not reading.text or reading.confidence >= SURE:
        return ()

    def log_ratio(text: str) -> float:
        return sum(view.log_ratio(text) for view in views) / len(views)

    lattice = views[0].hypotheses[-1].lattice  # that of the best recognizer that was asked
    others = (unicodedata.normalize("NFC", reordered(other)) for other in spellings(lattice))
    return tuple((other, log_ratio(reading.text) - log_ratio(other)) for other in others if other != reading.text)


def jpeg_of(picture: Image, line_height: float) -> bytes:
    scale = min(MAX_PICTURE_HEIGHT / line_height, 1)
    picture = resized(picture, picture.shape[1] * scale, len(picture) * scale)
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
