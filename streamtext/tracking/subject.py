"""One line of text through its whole life."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from streamtext.detection.activity import Look
from streamtext.event import Event, Track
from streamtext.frame import Frame
from streamtext.geometry import Box, Quad
from streamtext.recognition.cascade import SURE
from streamtext.recognition.evidence import CLEARLY_BETTER, Evidence
from streamtext.recognition.reading import Reading
from streamtext.recognition.text_probability import LIKELY, PROMISING, is_obvious, legibility, text_probability
from streamtext.tracking.trail import WELL_ALIGNED, Trail

SURE_LETTERS = 0.99  # legibility
GLIMPSE, LASTING = 0.08, 0.2  # seconds in view


class Moment(NamedTuple):
    time: float
    captured: float

    @classmethod
    def of(cls, frame: Frame) -> "Moment":
        """A recording has no capture time; 0 stands for that, so that moments can be compared."""
        return cls(frame.time, frame.captured or 0)


@dataclass(eq=False)
class Subject:
    trail: Trail
    evidence: Evidence
    score: float
    """The detector's, averaged over its looks."""
    start: Moment
    improved: Moment
    found_at: float
    clipped: bool
    """Whether the line ran off the picture when it was last read."""
    id: int | None = None
    """None until the line is reported."""
    told: str | None = None
    """The text in the latest event."""
    whole: str | None = None
    """The text stitched from several views, if no one view held it all."""
    found_again: bool = False
    """Whether more than one search has come upon it."""
    moves: bool = False
    restless_ground: bool = False
    """Whether what lies behind the line has been mistaken for a change to it."""
    replaces: int | None = None
    behind: "Subject | None" = None
    """A missing line of which this may be just the part that shows."""
    scene: Look | None = None
    """The picture when the line was last held."""
    absent_for: float = 0.0
    """Seconds for which the line has been missing, each counted by how clear the picture was."""
    cut_away: bool = False
    _credible: Reading | None = None
    _snapshot: tuple[object, Track] | None = None

    @property
    def reading(self) -> Reading:
        reading = self.evidence.reading
        return reading._replace(text=self.whole) if self.whole else reading

    @property
    def published(self) -> Reading:
        """The latest reading that was likely to be text: a run of poor views must not spoil a good answer."""
        if self._credible is None or self.text_probability >= LIKELY:
            self._credible = self.reading
        return self._credible

    @property
    def text_probability(self) -> float:
        return text_probability(self.reading, self.score)

    @property
    def in_motion(self) -> bool:
        return self.moves or self.trail.travelled > 0.25

    @property
    def scrolls(self) -> bool:
        return self.clipped and self.in_motion

    @property
    def wants_view(self) -> bool:
        """Whether another reading could pay: the answer is in doubt, or the line has become clearer."""
        looks, (text, confidence, *_) = self.evidence.looks, self.evidence.reading
        if self.trail.gain > CLEARLY_BETTER or self.trail.quad.height > 1.25 * self.evidence.best_view.quad.height:
            return True
        if self.id is None and not self.found_again and self.text_probability >= LIKELY:
            return True
        if self.scrolls:  # each view costs as much as the line is long, and must overlap the one before
            return self.trail.travelled * self.trail.quad.height > 0.25 * self.trail.quad.length
        if text is None or legibility(self.evidence.reading) >= SURE_LETTERS or confidence >= SURE:
            return looks < (1 if self.trail.is_unchanged else 2)
        return looks < (8 if self.in_motion else 3)

    @property
    def wants_search(self) -> bool:
        """Whether its place should be searched again even if nothing there changes."""
        return not self.trail.missing_in and (not self.trail.held or (self.id is None and not self.found_again))

    @property
    def doubt_is_telling(self) -> bool:
        """Whether its strokes have changed in a way that cannot wait for the next regular search."""
        if self.id is None or self.trail.traceless:
            return False
        if self.in_motion:
            return self.trail.similarity > WELL_ALIGNED
        if self.trail.is_dimming:  # it is most likely fading out
            return False
        return not self.restless_ground or self.trail.missing_in is not None

    @property
    def has_news(self) -> bool:
        """A ticker's text grows with every look, and is told when it has all gone by."""
        return self.id is not None and self.published.text != self.told and not (self.whole and self.clipped)

    def gone_at(self, *, or_else: Moment) -> Moment:
        """When the line went missing, if it has."""
        return Moment.of(self.trail.missing_in) if self.trail.missing_in else or_else

    def seen_for(self, now: float) -> float:
        return min(self.trail.missing_in.time if self.trail.missing_in else now, now) - self.start.time

    def is_credible(self, now: float) -> bool:
        """Enough to report, if the accurate reader does not object."""
        if self.behind is not None:
            return False
        seen_for = self.seen_for(now)
        if is_obvious(self.reading, self.score):
            return self.trail.held or seen_for > GLIMPSE
        return self.text_probability >= LIKELY and seen_for > LASTING and (self.found_again or seen_for > 0.9)

    def is_worth_review(self, now: float) -> bool:
        """The accurate reader is too dear for a line that came and went, or that is most likely no line at all."""
        if not self.evidence.wants_second_pass:
            return False
        lasting = self.seen_for(now) > LASTING and self.found_again
        return self.id is not None or self.is_credible(now) or (lasting and self.score > PROMISING)

    def add_review(self, review: Evidence) -> None:
        if self.evidence.holds(review.best_view):  # else the line has been read anew in the meantime
            self.evidence = self.evidence.joined(review)

    def seen_again(self, score: float, trail: Trail, when: Moment) -> None:
        self.score += (score - self.score) / min(self.evidence.looks + 1, 4)
        self.moves, self.trail, self.improved = self.in_motion, trail, when

    def track(self, picture: Box) -> Track:
        """The same object for as long as nothing about the line changes."""
        state = self.trail.last_seen, self.evidence, self.whole
        if self._snapshot is None or self._snapshot[0] != state:
            self._snapshot = state, Track(**self._fields(picture))
        return self._snapshot[1]

    def tell(self, kind: Literal["appeared", "changed", "ended"], when: Moment, source: str, picture: Box) -> Event:
        event = Event(
            type=kind,
            source=source,
            time=when.time,
            captured=when.captured or None,
            previous=self.told if kind == "changed" else None,
            replaces=self.replaces if kind == "appeared" else None,
            **self._fields(picture),
        )
        self.told = event.text
        return event

    def _fields(self, picture: Box) -> dict[str, Any]:
        text, confidence, unread, *_ = self.published
        corners = ((min(max(x, 0), picture.x1), min(max(y, 0), picture.y1)) for x, y in self.trail.last_seen)
        return {
            "id": self.id,
            "start": self.start.time,
            "quad": Quad(*corners),
            "text": text,
            "confidence": confidence if self.evidence.best_view.hypothesis else self.score,
            "unread": unread,
            "moving": self.in_motion,
            "crop": self.evidence.best_view.strip,
            "mask": self.evidence.best_view.mask,
        }
