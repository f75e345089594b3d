"""Adds a `found` event each time that a sign with a wanted phrase comes into view."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TYPE_CHECKING

from streamtext.event import Event, Result, Track
from streamtext.frame import Frame
from streamtext.layout import Block, blocks_of
from streamtext.layout.blocks import NEAR
from streamtext.layout.phrase import Phrase

if TYPE_CHECKING:
    from streamtext.pipeline.runner import Core

SETTLING = 0.5
"""Seconds for which a sign must have had the same lines. They are not all read in the same frame."""
LONGEST_ENTRANCE = 3.0
"""Seconds for which the rest of a sign is waited for, while that moves at the picture's edge."""
UNREAD = "[unread]"


@dataclass(eq=False)
class Occurrence:
    """Of one phrase. It lasts as long as any of the lines that have carried the phrase, which are `ids`."""

    phrase: Phrase
    ids: set[int]
    first: Track
    time: float
    sign: Block[Track]
    changed: float
    """When the sign last gained a line, or may have had one beyond the picture's edge."""
    reported: bool = False
    rank: int = 0
    """How often the phrase stands earlier on the same line. A ticker may bring it again."""


class Alerts:
    """Stands in for the `core` that it wraps."""

    def __init__(self, core: "Core", phrases: Sequence[Phrase], source: str) -> None:
        self._core, self._phrases, self._source = core, phrases, source
        self._in_view: dict[int, str | None] = {}
        """A ticker's text grows without an event."""
        self._signs: dict[int, Block[Track]] = {}
        """For each line that has not ended, its sign as last seen. A line ends a while after it has left the view."""
        self._occurrences: list[Occurrence] = []

    def process(self, frame: Frame) -> Result:
        self._frame, result = frame, self._core.process(frame)
        return replace(result, events=self._with_alerts(result.events, result.tracks))

    def finish(self) -> tuple[Event, ...]:
        return self._with_alerts(self._core.finish(), ())

    def _with_alerts(self, events: tuple[Event, ...], tracks: tuple[Track, ...]) -> tuple[Event, ...]:
        found = self._end(events)
        before, self._in_view = self._in_view, {track.id: track.text for track in tracks}
        if events or self._in_view != before or self._waiting():
            self._search(tracks)
            found += [self._report(one) for one in self._waiting() if self._frame.time - one.changed >= SETTLING]
        # No event may follow the end of its id.
        ordered = list(events)
        for alert in found:
            endings = (at for at, event in enumerate(ordered) if (event.type, event.id) == ("ended", alert.id))
            ordered.insert(next(endings, len(ordered)), alert)
        return tuple(ordered)

    def _end(self, events: tuple[Event, ...]) -> list[Event]:
        """A sign that goes before it has settled is reported as it last stood, unless its line has only grown."""
        ended = {event.id: event for event in events if event.type == "ended"}
        if not ended:
            return []
        for id_, event in ended.items():  # a last reading may be new, as is a ticker's whole text
            lines = self._signs[id_].lines if id_ in self._signs else (event,)
            if not any(line.id == id_ and line.text == event.text and line is not event for line in lines):
                self._search([ended.get(line.id, line) for line in lines])
        grown = {
            old.id: new.id
            for new in events
            if new.replaces and (old := ended.get(new.replaces)) and old.text and old.text in (new.text or "")
        }
        gone = ended.keys() - grown.keys()
        found = [self._report(one) for one in self._waiting() if gone & ids_of(one.sign)]
        for one in self._occurrences:
            one.ids = {grown.get(id_, id_) for id_ in one.ids - gone}
        self._occurrences = [one for one in self._occurrences if one.ids]
        self._signs = {id_: sign for id_, sign in self._signs.items() if id_ not in ended}
        return found

    def _search(self, lines: Sequence[Track]) -> None:
        signs = blocks_of(line if line.text else replace(line, text=UNREAD) for line in lines)
        self._signs |= {line.id: sign for sign in signs for line in sign.lines}
        seen = [
            self._follow(phrase, sign, place, rank)
            for sign in signs
            for phrase in self._phrases
            for _, on_one_line in groupby(phrase.places_in(sign), key=lambda place: place[0].id)
            for rank, place in enumerate(on_one_line)
            if all(line.text != UNREAD for line in place)
        ]
        # One that was misread, and has been put right before it was reported, never was.
        ids = {line.id for line in lines}
        self._occurrences = [one for one in self._occurrences if one.reported or one in seen or not one.ids <= ids]

    def _follow(self, phrase: Phrase, sign: Block[Track], place: tuple[Track, ...], rank: int) -> Occurrence:
        """The occurrence that `place` belongs to. Those that come together on one sign are one."""
        ids, first, now = {line.id for line in place}, place[0], self._frame.time
        known = (one for one in self._occurrences if one.phrase is phrase)
        same = (one for one in known if (one.ids & ids and rank <= one.rank) or (one.sign is sign and not one.reported))
        one = next(same, None)
        if one is None:
            time = now if first.moving else max(line.start for line in place)  # a ticker's words come long after it
            self._occurrences.append(one := Occurrence(phrase, ids, first, time, sign, now))
        if ids_of(sign) - ids_of(one.sign) or (now - one.time < LONGEST_ENTRANCE and self._may_be_cut_off(sign)):
            one.changed = now
        one.ids, one.first, one.rank = one.ids | ids, first, max(one.rank, rank)
        if not ids_of(sign) < ids_of(one.sign):  # a line that is hidden, or is the first to leave, still counts
            one.sign = sign
        return one

    def _may_be_cut_off(self, sign: Block[Track]) -> bool:
        """Whether it moves, and has no room for a whole further row above or below it, or for a letter beside it."""
        box, picture = sign.box, self._frame.box
        room = min(min(box.y0, picture.y1 - box.y1) / (NEAR + 1), box.x0, picture.x1 - box.x1)
        return any(line.moving and room < line.quad.height for line in sign.lines)

    def _waiting(self) -> list[Occurrence]:
        return [one for one in self._occurrences if not one.reported]

    def _report(self, occurrence: Occurrence) -> Event:
        occurrence.reported, first, sign = True, occurrence.first, occurrence.sign
        return Event(
            type="found",
            phrase=occurrence.phrase.text,
            source=self._source,
            id=first.id,
            time=occurrence.time,
            start=first.start,
            captured=self._frame.captured,
            text=sign.text,
            confidence=min(line.confidence for line in sign.lines),
            quad=sign.box.quad if sign.lines[1:] else first.quad,
            crop=first.crop,
            mask=first.mask,
        )


def ids_of(sign: Block[Track]) -> set[int]:
    return {line.id for line in sign.lines}
