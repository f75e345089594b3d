"""Turns the tracker's records into the public `Track` and `Event` values."""

from dataclasses import replace
from itertools import count
from typing import Any, Literal
from weakref import WeakKeyDictionary

from streamtext.event import Event, Track
from streamtext.geometry import Box, Quad
from streamtext.recognition.reading import Reading
from streamtext.trace import trace
from streamtext.tracking.history import Moment
from streamtext.tracking.track import LineTrack


class Reporter:
    """Gives each line its id, and one `appeared` event, a `changed` event for each better reading, and one `ended`."""

    def __init__(self, source: str) -> None:
        self.picture = Box(0, 0, 0, 0)
        self._source = source
        self._ids = count(1)
        self._events: list[Event] = []
        self._told: dict[LineTrack, Reading] = {}
        self._snapshots = WeakKeyDictionary[LineTrack, tuple[object, Track]]()

    def begin(self, track: LineTrack) -> None:
        assert track.start
        track.id = next(self._ids)
        self._tell(track, "appeared", track.start)

    def update(self, track: LineTrack) -> None:
        if track.text != self._told[track].text:
            self._tell(track, "changed", track.latest.moment)

    def end(self, track: LineTrack, reason: str, *, erased: bool) -> None:
        assert track.end
        self._tell(track, "ended", track.end, reason=reason)
        self._events[-1] = replace(self._events[-1], erased=erased)
        del self._told[track]

    def take_events(self) -> tuple[Event, ...]:
        events, self._events = tuple(self._events), []
        return events

    def snapshot(self, track: LineTrack) -> Track:
        """The same object for as long as nothing about the line changes."""
        state = track.last_seen.quad, track.evidence.best, track.evidence.count, track.state
        known, snapshot = self._snapshots.get(track, (None, None))
        if snapshot is None or known != state:
            snapshot = Track(**self._fields(track))
            self._snapshots[track] = state, snapshot
        return snapshot

    def _tell(
        self, track: LineTrack, kind: Literal["appeared", "changed", "ended"], when: Moment, **reasons: str
    ) -> None:
        event = Event(
            type=kind,
            source=self._source,
            time=when.time,
            captured=when.captured or None,
            previous=self._told[track].text if kind == "changed" else None,
            replaces=track.replaces if kind == "appeared" else None,
            **self._fields(track),
        )
        self._events.append(event)
        self._told[track] = track.evidence.reading
        trace(kind, event.time, event.text, event.box, track=track.key, id=track.id, **reasons)

    def _fields(self, track: LineTrack) -> dict[str, Any]:
        reading, best, picture = track.evidence.reading, track.evidence.best, self.picture
        corners = ((min(max(x, 0), picture.x1), min(max(y, 0), picture.y1)) for x, y in track.last_seen.quad)
        return {
            "id": track.id or 0,
            "start": (track.start or track.first.moment).time,
            "quad": Quad(*corners),
            "size": picture.size,
            "text": reading.text,
            "confidence": reading.confidence if best.view.hypotheses else best.score,
            "unread": reading.unread,
            "moving": track.moving,
            "state": track.state,
            "clipped": track.evidence.clipped,
            "crop": best.view.crop,
            "mask": best.view.mask,
        }
