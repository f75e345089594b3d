"""What a search found in one frame, and how that relates to the lines already known."""

from dataclasses import dataclass
from typing import NamedTuple

from streamtext.detection.detector import OTHER_SIZE
from streamtext.geometry import Box, Quad
from streamtext.recognition.evidence import UNSURE, Evidence
from streamtext.recognition.text_probability import HOPELESS
from streamtext.tracking.appearance import Appearance
from streamtext.tracking.subject import Subject

SAME_PLACE = 0.4  # overlap
SLACK = 0.7  # in line heights: how much two detections of one line differ at an end


class Known(NamedTuple):
    """A subject as it stood in the frame that was searched."""

    subject: Subject
    quad: Quad
    text: str | None
    held: bool
    wants_view: bool
    likely_clutter: bool
    unsure: bool

    @classmethod
    def of(cls, subject: Subject) -> "Known":
        clutter = subject.id is None and subject.text_probability < HOPELESS
        (text, confidence, *_), trail = subject.reading, subject.trail
        return cls(subject, trail.quad, text, trail.held, subject.wants_view, clutter, confidence < UNSURE)

    def bears_on(self, quad: Quad) -> bool:
        """Clutter behind a line must not lend the line its history, nor keep it from being read."""
        return is_same_size(quad, self.quad) and (not self.likely_clutter or same_extent(quad, self.quad))


@dataclass(frozen=True)
class Sighting:
    quad: Quad
    score: float
    evidence: Evidence
    appearance: Appearance
    clipped: bool
    over: tuple[Known, ...]
    """The known lines in the same place."""


def is_same_size(quad: Quad, other: Quad) -> bool:
    return 1 / OTHER_SIZE <= quad.height / other.height <= OTHER_SIZE


def is_same_place(quad: Quad, other: Quad) -> bool:
    return is_same_size(quad, other) and quad.overlap(other) > SAME_PLACE


def extends(quad: Quad, known: list[Quad]) -> bool:
    """Whether `quad` reaches past the `known` lines under it, or is much the larger."""
    spans = [quad.span(other) for other in known]
    slack = SLACK * quad.height
    longer = min(start for start, _ in spans) > slack or max(end for _, end in spans) < quad.length - slack
    return longer or quad.height > 1.8 * max(other.height for other in known)


def same_extent(quad: Quad, other: Quad) -> bool:
    return not extends(quad, [other]) and not extends(other, [quad])


def is_worth_reading(quad: Quad, over: tuple[Known, ...]) -> bool:
    """Whether a detection can add anything to the held lines under it."""
    if not (held := [line for line in over if line.held]):
        return True
    if sum(bool(line.subject.id and line.subject.in_motion) for line in over) > 1:
        return extends(quad, [line.quad for line in over])  # to join two reported lines would repeat their words
    line, *others = held
    if not others and (line.subject.scrolls or (line.unsure and quad.length > 0.7 * line.quad.length)):
        return line.wants_view or (extends(quad, [line.quad]) and not line.subject.scrolls)
    return extends(quad, [line.quad for line in held]) or (
        not others and line.wants_view and same_extent(quad, line.quad)
    )


def is_clipped(quad: Quad, picture: Box) -> bool:
    box = quad.box
    margin = min(0.5 * quad.height, 0.015 * picture.width)
    return box.x0 < picture.x0 + margin or box.x1 > picture.x1 - margin or box.y0 < picture.y0 or box.y1 > picture.y1
