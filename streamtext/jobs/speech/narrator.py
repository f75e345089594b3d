"""Decides what to say next. There is no queue to go stale: each utterance is chosen from what is in view then."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from streamtext.event import Result
from streamtext.frame import Frame
from streamtext.jobs.speech.guidance import Guide
from streamtext.jobs.speech.line import Line
from streamtext.jobs.speech.lookout import Lookout
from streamtext.jobs.speech.memory import Memory
from streamtext.jobs.speech.wording import whereabouts
from streamtext.layout import blocks_of
from streamtext.pipeline.search import region_of
from streamtext.settings import Settings
from streamtext.tracking.tracker import SUCCESSION

GATHERING, LONGEST_GATHERING = 0.09, 0.4  # seconds: the lines of one sign are reported a few frames apart
RESTLESS = 2.5  # seconds between two changes in one place
BREATH = 100  # characters, after which the next line of a block waits for an utterance of its own


@dataclass(frozen=True)
class Utterance:
    kind: Literal["text", "change", "found", "guidance", "reply"]
    text: str
    lines: tuple[Line, ...] = ()


class Narrator:
    """Give it every result, and ask for the `next` utterance whenever the voice is free.

    With `stills` each frame is a picture of its own, so nothing waits for a better one.
    """

    def __init__(
        self, settings: Settings | None = None, *, guidance: bool = True, stills: bool = False, find: Iterable[str] = ()
    ) -> None:
        self.lookout = Lookout(find)
        self.paused = False
        """While paused it says only that something was found."""
        self.in_view: list[Line] = []
        self._settings = settings or Settings()
        self._stills = stills
        self._guide = Guide() if guidance else None
        self._memory = Memory()
        self._lines: dict[int, Line] = {}
        self._scene_began = -math.inf
        self._frame: Frame

    def observe(self, result: Result) -> None:
        self._frame, now = result.frame, result.frame.time
        region = region_of(result.frame, self._settings)
        self._follow(result)
        self.in_view = [self._lines[track.id] for track in result.tracks]
        for line, track in zip(self.in_view, result.tracks, strict=True):
            line.update(track, result.frame, region)
        self._memory.refresh(self.in_view, now)
        for line in self.in_view:
            self._judge(line)
        self.lookout.observe(self.in_view, now)
        if self._guide and not self.paused:
            self._guide.observe(result.frame, region, self.in_view)

    def next(self) -> Utterance | None:
        if line := self.lookout.take():
            where = whereabouts(line.track.box, self._frame.box)
            return self._said(Utterance("found", f"Found {' '.join(line.words)}, {where}.", (line,)))
        if self.paused:
            return None
        unsaid = [line for line in self.in_view if line.news and (self._is_ripe(line) or not line.cut)]
        if changes := self._first_block([line for line in unsaid if line.urgent]):
            return self._said(Utterance("change", " ".join(line.news for line in changes), changes))
        steady = [line for line in unsaid if not line.restless]
        if not self._is_gathering(unsaid) and (lines := self._first_block(steady or unsaid)):
            return self._said(Utterance("text", " ".join(line.news for line in lines), lines))
        advice = self._guide.take() if self._guide else None
        return Utterance("guidance", advice) if advice else None

    def outranks(self, utterance: Utterance) -> bool:
        """Whether there is something to say that cannot wait for the end of `utterance`."""
        if self.lookout.has_news:
            return utterance.kind != "found"
        ripe = [line for line in self.in_view if line.urgent and line.news and self._is_ripe(line)]
        if utterance.kind in ("change", "found"):  # two changes would cut each other off for ever
            ripe = [line for line in ripe if any(line.replaces == old.track.id for old in utterance.lines)]
        return bool(ripe) and not self.paused

    def unsay(self, lines: Iterable[Line]) -> None:
        """Has them said again, if they are still in view."""
        for line in lines:
            self._memory.forget(line.track.id)
            line.news = " ".join(line.words) if line.legible else ""

    def _follow(self, result: Result) -> None:
        if result.cut:
            self._scene_began = result.frame.time
        for event in result.events:
            if event.type == "appeared":
                self._lines[event.id] = line = Line(event, result.frame.time, replaces=event.replaces)
                if old := self._lines.get(event.replaces or 0):
                    line.is_change = event.start > self._scene_began + SUCCESSION
                    line.restless = line.is_change and old.is_change and event.start - old.track.start < RESTLESS
        # A line ends up to a second before the one that replaces it is reported, so the ended ones are kept a while.
        for event in result.events:
            if event.type == "ended":
                self._lines[event.id].ended = result.frame.time
        self._lines = {i: line for i, line in self._lines.items() if result.frame.time - line.ended < RESTLESS}

    def _judge(self, line: Line) -> None:
        """Again whenever there is more to go on."""
        state = line.text, line.clear, line.sure, line.cut, line.legible, self._is_ripe(line)
        if state == line.judged:
            return
        if line.text and (line.track.id not in self._memory or line.text not in line.judged):
            self._memory.recognise(line, self._frame, self.in_view)
        line.judged = state
        line.news = self._memory.news(line) if line.legible else ""
        line.urgent = line.is_change and line.replaces in self._memory and not line.restless
        line.seen_whole |= not line.cut or self._memory.was_whole(line)

    def _is_ripe(self, line: Line) -> bool:
        return self._stills or line.is_ripe(self._frame.time)

    def _is_gathering(self, unsaid: list[Line]) -> bool:
        ages = [self._frame.time - line.since for line in unsaid]
        return bool(ages) and not self._stills and min(ages) < GATHERING and max(ages) < LONGEST_GATHERING

    def _first_block(self, unsaid: list[Line]) -> tuple[Line, ...]:
        """As much of it as fits in one breath, or nothing while one of those lines waits for a better reading."""
        if not unsaid:
            return ()
        # The lines already said still shape the columns.
        page = [block.lines for block in blocks_of(line.track for line in self.in_view if line.legible)]
        by_id = {line.track.id: line for line in unsaid}
        lines = next(filter(None, ([by_id[track.id] for track in block if track.id in by_id] for block in page)))
        while len(lines) > 1 and sum(len(line.news) for line in lines) > BREATH:
            lines.pop()
        return tuple(lines) if all(map(self._is_ripe, lines)) else ()

    def _said(self, utterance: Utterance) -> Utterance:
        for line in utterance.lines:
            self._memory.note(line, self._frame.time)
            line.news, line.urgent = "", False
        return utterance
