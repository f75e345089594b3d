"""One line of text through its whole life."""

from dataclasses import dataclass
from typing import Any, Literal

from streamtext.event import Event, Track
from streamtext.geometry import Box, Image, Quad
from streamtext.recognition.cascade import SURE
from streamtext.recognition.consensus import Reading
from streamtext.tracking.belief import credence
from streamtext.tracking.evidence import CLEARLY_BETTER, Evidence
from streamtext.tracking.trail import Trail

OBVIOUS, LIKELY = 0.84, 0.7  # credence to report a line at first sight, and after a second look
PROMISING = 0.75  # detector score


@dataclass(eq=False)
class Subject:
    trail: Trail
    evidence: Evidence
    score: float  # the detector's, averaged over its looks
    start: float
    captured: float | None
    clipped: bool
    """Whether the line ran off the picture, or out of a ticker's window, when it was last read."""
    id: int | None = None
    """None until the line is reported."""
    told: Reading | None = None
    """The reading in the latest event."""
    improved_at: float = 0.0
    whole: str | None = None
    """The text stitched from several views, if no one view held it all."""
    moves: bool = False
    restless_ground: bool = False
    replaces: int | None = None
    behind: "Subject | None" = None
    """A missing line of which this may be just the part that shows."""
    scene: Image | None = None
    """A thumbnail of the picture when the line was last there."""
    absent_for: float = 0.0
    """Seconds for which the line has been missing from a picture that is otherwise as it was."""
    survives_cut: bool = True

    @property
    def reading(self) -> Reading:
        reading = self.evidence.reading
        return reading._replace(text=self.whole) if self.whole else reading

    @property
    def credence(self) -> float:
        return credence(self.reading, self.score)

    @property
    def in_motion(self) -> bool:
        return self.moves or self.trail.travelled > 0.3 * self.trail.quad.height

    @property
    def wants_view(self) -> bool:
        """Whether another reading could pay: the answer is in doubt, or the line has become clearer."""
        looks, (text, confidence, _) = self.evidence.looks, self.evidence.reading
        if self.trail.gain > CLEARLY_BETTER or self.trail.quad.height > 1.25 * self.evidence.best_view.quad.height:
            return True
        if self.clipped and self.trail.travelled > self.trail.quad.height:
            return True
        return looks < (2 if confidence >= SURE or text is None else 8 if self.in_motion else 3)

    @property
    def needs_second_look(self) -> bool:
        return self.id is None and self.trail.held and self.evidence.looks < 2

    def seen_for(self, now: float) -> float:
        return (now if self.trail.held else self.trail.lost_in.time) - self.start

    def is_worth_review(self, now: float) -> bool:
        """The accurate reader is too dear for a line that came and went, or that is most likely no line at all."""
        if not self.evidence.wants_review:
            return False
        lasting = self.seen_for(now) > 0.2 and self.evidence.looks > 1
        return self.id is not None or self.is_credible(now) or (lasting and self.score > PROMISING)

    def add_review(self, review: Evidence) -> None:
        if self.evidence.holds(review.best_view):  # else the line has been read anew in the meantime
            self.evidence = self.evidence.joined(review)

    def is_credible(self, now: float) -> bool:
        """Enough to report, if the accurate reader does not object."""
        if self.behind is not None:
            return False
        seen_for = self.seen_for(now)
        if self.credence >= OBVIOUS:
            return self.trail.held or seen_for > 0.08
        return self.credence >= LIKELY and seen_for > 0.2 and (self.evidence.looks > 1 or seen_for > 0.9)

    def track(self, picture: Box) -> Track:
        return Track(**self._fields(picture))

    def event(self, kind: Literal["appeared", "changed", "ended"], picture: Box, **when: Any) -> Event:
        previous = self.told.text if self.told and kind == "changed" else None
        return Event(type=kind, previous=previous, **self._fields(picture), **when)

    def _fields(self, picture: Box) -> dict[str, Any]:
        text, confidence, unread = self.reading
        if self.evidence.best_view.opinion is None:
            confidence = self.score
        return {
            "id": self.id,
            "start": self.start,
            "quad": within(self.trail.quad, picture),
            "text": text,
            "confidence": confidence,
            "unread": unread,
            "crop": self.evidence.best_view.strip,
            "mask": self.evidence.mask,
        }


def within(quad: Quad, picture: Box) -> Quad:
    return Quad(*((min(max(x, picture.x0), picture.x1), min(max(y, picture.y0), picture.y1)) for x, y in quad))
