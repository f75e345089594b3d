"""Adds a `found` event each time that a sign with a wanted phrase comes into view."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from streamtext.event import Event, Result, Track
from streamtext.frame import Frame
from streamtext.layout import Block
from streamtext.layout.phrase import Phrase
from streamtext.pipeline.core import Core
from streamtext.tracking.blocks import BlockTracker

SETTLING_SECONDS = 0.5  # the lines of a sign are not all read in the same frame
MAX_WAIT_SECONDS = 3.0  # for a sign that does not come to stand, such as a ticker
UNREAD = "[unread]"


class Occurrence(NamedTuple):
    """A phrase that starts on the line with an `id`, after `rank` earlier ones there. A ticker may bring it again."""

    phrase: Phrase
    id: int
    rank: int


@dataclass
class Pending:
    """An occurrence that is yet to be reported, as it last stood."""

    sign: Block[Track]
    line: Track
    time: float


class Alerts:
    """Wraps a pipeline, and adds a `found` event when a watched phrase appears, once its sign stands whole or goes."""

    def __init__(self, core: Core, phrases: Sequence[Phrase], source: str) -> None:
        self._core, self._phrases, self._source = core, phrases, source
        self._blocks = BlockTracker(SETTLING_SECONDS)
        self._pending: dict[Occurrence, Pending] = {}
        self._reported: set[Occurrence] = set()

    def process(self, frame: Frame) -> Result:
        self._frame, result = frame, self._core.process(frame)
        found = self._report_ending(result.events)
        for block in self._blocks.update(result):
            occurrences = self._note(block)
            waited = max((frame.time - self._pending[each].time for each in occurrences), default=0)
            if frame.time >= block.stable_at or waited > MAX_WAIT_SECONDS:
                found += self._report(occurrences)
        return replace(result, events=merged(result.events, found))

    def finish(self) -> tuple[Event, ...]:
        events = self._core.finish()
        self._blocks = BlockTracker(SETTLING_SECONDS)
        return merged(events, self._report_ending(events))

    def _note(self, block: Block[Track]) -> list[Occurrence]:
        """The occurrences in `block` that have not been reported. One that was a misreading is forgotten."""
        sign = Block(tuple(filter(None, (tuple(map(with_text, filter(is_confirmed, row))) for row in block.rows))))
        current = {each: line for each, line in self._occurrences_in(sign) if each not in self._reported}
        current = {each: line for each, line in current.items() if line.state != "lost" or each in self._pending}
        ids = {line.id for line in sign.lines}
        self._pending = {each: old for each, old in self._pending.items() if each in current or each.id not in ids}
        for occurrence, line in current.items():
            time = self._frame.time if line.moving else line.start  # a ticker's words come long after it
            earlier = self._pending.get(occurrence)
            self._pending[occurrence] = Pending(sign, line, earlier.time if earlier else time)
        return list(current)

    def _occurrences_in(self, sign: Block[Track]) -> Iterator[tuple[Occurrence, Track]]:
        for phrase in self._phrases:
            places = (place for place in phrase.places_in(sign) if all(line.text != UNREAD for line in place))
            for _, on_one_line in groupby(places, key=lambda place: place[0].id):
                for rank, (line, *_) in enumerate(on_one_line):
                    yield Occurrence(phrase, line.id, rank), line

    def _report_ending(self, events: tuple[Event, ...]) -> list[Event]:
        """A sign that goes before it has settled is reported as it last stood, unless its line has only grown."""
        ended = {event.id: event for event in events if event.type == "ended"}
        for new in events:
            if (old := ended.get(new.replaces or 0)) and old.text and old.text in (new.text or ""):
                self._reported |= {each._replace(id=new.id) for each in self._reported if each.id == old.id}
                self._pending = {each: kept for each, kept in self._pending.items() if each.id != old.id}
                del ended[old.id]
        for event in ended.values():
            if all(each.id != event.id for each in self._pending):  # it may never have been among the tracks
                self._note(Block(((event,),)))
        due = [each for each, kept in self._pending.items() if any(line.id in ended for line in kept.sign.lines)]
        found = self._report(due)
        self._reported = {each for each in self._reported if each.id not in ended}
        return found

    def _report(self, occurrences: list[Occurrence]) -> list[Event]:
        """Those that come together on one sign make one event."""
        events: dict[object, Event] = {}
        for occurrence in occurrences:
            pending = self._pending.pop(occurrence)
            events.setdefault((occurrence.phrase, pending.sign.lines[0].id), self._event(occurrence.phrase, pending))
        self._reported.update(occurrences)
        return list(events.values())

    def _event(self, phrase: Phrase, pending: Pending) -> Event:
        sign, line = pending.sign, pending.line
        return Event(
            type="found",
            phrase=phrase.text,
            source=self._source,
            id=line.id,
            time=pending.time,
            start=line.start,
            captured=self._frame.captured,
            text=sign.text,
            confidence=min(each.confidence for each in sign.lines),
            quad=sign.box.quad if sign.lines[1:] else line.quad,
            size=line.size,
            crop=line.crop,
            mask=line.mask,
        )


def is_confirmed(line: Track) -> bool:
    return line.state != "tentative"


def with_text(line: Track) -> Track:
    return line if line.text else replace(line, text=UNREAD)


def merged(events: tuple[Event, ...], found: list[Event]) -> tuple[Event, ...]:
    """No event may follow the end of its id."""
    ordered = list(events)
    for alert in found:
        endings = (at for at, event in enumerate(ordered) if (event.type, event.id) == ("ended", alert.id))
        ordered.insert(next(endings, len(ordered)), alert)
    return tuple(ordered)
