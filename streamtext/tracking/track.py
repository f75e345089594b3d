"""One line of text through its whole life."""

import math
from collections import deque
from dataclasses import dataclass, field
from typing import Any, Literal

from streamtext.event import Event, Track
from streamtext.geometry import SAME_PLACE, Box, Quad
from streamtext.recognition.cascade import SURE
from streamtext.recognition.evidence import Evidence
from streamtext.recognition.lattice import EVEN
from streamtext.recognition.reading import Reading
from streamtext.recognition.text_probability import LIKELY, legibility, text_probability
from streamtext.tracking.change import CHANGED, Comparison
from streamtext.tracking.follower import Follower, Moment, TrackState
from streamtext.tracking.observation import Observation

OBVIOUS = 0.95  # a text probability that needs no second look
MOST_LOOKS = 6  # at a line that stays in doubt
MOVED = 0.25  # line heights


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A track as it stood in the frame that was searched. It is all that the searching thread knows of it."""

    key: int
    state: TrackState
    quad: Quad
    last_seen: Quad
    extent: Quad
    comparison: Comparison
    shock: float
    basis: Observation
    latest: Observation
    evidence: Evidence
    reported: bool
    moving: bool
    cut_away: bool
    wants_view: bool
    borne_out: bool


@dataclass(eq=False)
class Tracklet:
    """The tracker's own record of a line. Callers get a `Track` of it for each frame."""

    key: int
    basis: Observation
    """The observation that showed most of the line."""
    latest: Observation
    """The one whose appearance is followed."""
    follower: Follower
    evidence: Evidence
    score: float
    """The detector's, averaged over its looks."""
    start: Moment
    id: int | None = None
    """None until the line is reported."""
    replaces: int | None = None
    whole: str | None = None
    """The text stitched from several views, if no one view held it all."""
    span: tuple[float, float] = 0, 1
    """Where the line starts and ends, in lengths of the part that is followed. The rest is hidden."""
    moving: bool = False
    cut_away: bool = False
    """Whether the whole picture has changed since the line was last held."""
    changes: deque[tuple[float, float]] = field(default_factory=lambda: deque(maxlen=64))
    """The latest times at which its strokes were tested, and their `change` then."""
    _told: Reading | None = None
    _odds: tuple[Evidence | None, float, float] = None, 0, 0
    _track: tuple[object, Track] | None = None

    @property
    def reading(self) -> Reading:
        """A run of poor views must not spoil a good answer, so a reading gives way only to one that is likely text."""
        if self._told and self.probability < LIKELY:
            return self._told
        return self.evidence.reading._replace(text=self.whole) if self.whole else self.evidence.report

    @property
    def extent(self) -> Quad:
        """Where the whole line should be."""
        return self.follower.quad.part(*self.span)

    @property
    def probability(self) -> float:
        """That it is text."""
        if self._odds[:2] != (self.evidence, self.score):
            self._odds = self.evidence, self.score, text_probability(self.evidence.reading, self.score)
        return self._odds[2]

    @property
    def wants_view(self) -> bool:
        """Whether another reading could pay. One of the very same pixels could only confirm a line."""
        evidence = self.evidence
        if self.id is None and evidence.looks == 1 and self.probability >= LIKELY:
            return True
        if self.basis.is_clipped and self._has_travelled:  # more of it may have come into view
            return True
        unsure = evidence.reading.confidence < SURE and evidence.looks < MOST_LOOKS
        # What is held now may be another text, met in a blur or half hidden.
        return (unsure or not self.is_borne_out) and self.follower.comparison.change > CHANGED / 20

    @property
    def went_with_scene(self) -> bool:
        """Lost at a cut, so there is nowhere to look for it. If the scene comes back, a search will meet it."""
        return self.cut_away and self.follower.state is TrackState.MISSING

    @property
    def is_borne_out(self) -> bool:
        """Whether the view that is being followed read as the track does, and has not been lost since."""
        latest = self.latest.evidence
        agrees = latest.holds(self.evidence.best_view) or latest.reading.text == self.evidence.reading.text
        return agrees and not self.follower.was_lost

    @property
    def has_news(self) -> bool:
        """A ticker's text grows with every look, and is told when it has all gone by."""
        return bool(self._told and self.reading.text != self._told.text) and not (self.whole and self.basis.is_clipped)

    @property
    def is_confirmed(self) -> bool:
        """Whether it is surely text, or likely text that has been seen again."""
        return self.probability >= (LIKELY if self.evidence.looks > 1 else OBVIOUS)

    @property
    def is_worth_second_pass(self) -> bool:
        """The other readers are too dear for a line that came and went."""
        return self.evidence.wants_second_pass and (self.id is not None or self.evidence.looks > 1 or self.is_confirmed)

    def gives_way_to(self, part: Observation) -> bool:
        """Only a good reading that has been reported is worth more than a better one of a part of its line."""
        own = legibility(self.evidence.reading)
        is_kept = self.id is not None and own >= EVEN
        return not is_kept and part.probability >= LIKELY and (part.legibility > own or self.probability < LIKELY)

    def part_has_changed(self, part: Observation) -> bool:
        """Whether the part that is followed reads otherwise at the same length, as when a clock ticks."""
        last = self.latest
        is_as_long = abs(part.quad.length - last.quad.length) < MOVED * part.quad.height
        differs = part.evidence.reading.text != last.evidence.reading.text and not part.is_clipped
        is_in_place = self.follower.state is not TrackState.HELD and part.quad.overlap(self.follower.quad) > SAME_PLACE
        is_sure = min(part.legibility, last.legibility) > SURE
        return self.span != (0, 1) and is_as_long and differs and is_in_place and is_sure

    def change_at(self, time: float) -> float:
        return next((change for tested, change in reversed(self.changes) if tested <= time), 0)

    def note(self, time: float, cut: bool) -> None:
        """Of a frame that the follower has taken in."""
        follower = self.follower
        self.changes.append((time, follower.comparison.change))
        self.cut_away = follower.state is not TrackState.HELD and (self.cut_away or cut)
        self.moving = self.moving or (follower.state is TrackState.HELD and self._has_travelled)

    def follow_anew(self, observation: Observation, follower: Follower, *, is_part: bool) -> None:
        start, end = (place / follower.quad.length for place in follower.quad.span(self.extent))
        self.span = (min(start, 0), max(end, 1)) if is_part else (0, 1)
        self.score += (observation.score - self.score) / min(self.evidence.looks + 1, 4)
        self.moving |= self._has_travelled or not observation.quad.overlap(self.follower.last_seen)
        self.follower, self.latest, self.cut_away = follower, observation, False

    def snapshot(self) -> Snapshot:
        follower = self.follower
        place = follower.state, follower.quad, follower.last_seen, self.extent, follower.comparison, follower.shock
        flags = self.id is not None, self.moving, self.cut_away, self.wants_view, self.is_borne_out
        return Snapshot(self.key, *place, self.basis, self.latest, self.evidence, *flags)

    def track(self, picture: Box) -> Track:
        """The same object for as long as nothing about the line changes."""
        state = self.follower.last_seen, self.evidence, self.whole
        if self._track is None or self._track[0] != state:
            self._track = state, Track(**self._fields(picture))
        return self._track[1]

    def tell(self, kind: Literal["appeared", "changed", "ended"], when: Moment, source: str, picture: Box) -> Event:
        event = Event(
            type=kind,
            source=source,
            time=when.time,
            captured=when.captured or None,
            previous=self._told.text if self._told and kind == "changed" else None,
            replaces=self.replaces if kind == "appeared" else None,
            **self._fields(picture),
        )
        self._told = self.reading
        return event

    @property
    def _has_travelled(self) -> bool:
        """Since it was last observed."""
        then = self.latest.quad
        return math.dist(self.follower.last_seen.top_left, then.top_left) > MOVED * then.height

    def _fields(self, picture: Box) -> dict[str, Any]:
        reading, view = self.reading, self.evidence.best_view
        corners = ((min(max(x, 0), picture.x1), min(max(y, 0), picture.y1)) for x, y in self.follower.last_seen)
        return {
            "id": self.id,
            "start": self.start.time,
            "quad": Quad(*corners),
            "text": reading.text,
            "confidence": reading.confidence if view.hypotheses else self.score,
            "unread": reading.unread,
            "moving": self.moving,
            "crop": view.strip,
            "mask": view.mask,
        }
