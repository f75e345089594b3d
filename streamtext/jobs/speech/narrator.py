"""Decides what to say next. There is no queue to go stale: each utterance is chosen from what is in view then."""

import logging
import math
from collections.abc import Iterable
from typing import Literal

from streamtext.event import Result
from streamtext.frame import Frame
from streamtext.jobs.speech.document import Document, signs_of
from streamtext.jobs.speech.guidance import Guide
from streamtext.jobs.speech.lookout import AIMING_SECONDS, AWAY_SECONDS, Lookout, announcement
from streamtext.jobs.speech.memory import Memory
from streamtext.jobs.speech.menu.highlight import HighlightWatcher
from streamtext.jobs.speech.page import PageScan
from streamtext.jobs.speech.sign import Sign
from streamtext.jobs.speech.signs import SignInView, Signs, with_glare
from streamtext.jobs.speech.utterance import Utterance
from streamtext.pipeline.search import region_of
from streamtext.settings import Settings
from streamtext.tracking.blocks import PATIENCE_SECONDS

log = logging.getLogger(__name__)


class Narrator:
    """Give it every result, and ask for the `next` utterance whenever the voice is free.

    With `stills` each frame is a picture of its own, whose paragraphs are added to the `document`.
    """

    def __init__(
        self, settings: Settings | None = None, *, guidance: bool = True, stills: bool = False, find: Iterable[str] = ()
    ) -> None:
        self.settings, self.stills = settings or Settings(), stills
        self.lookout = Lookout(find)
        self.paused = False
        """While paused it says only that something was found."""
        self.scan: PageScan | None = None
        self.document = Document() if stills else None
        """While a page is scanned or open, signs are not read."""
        self._guide = Guide() if guidance and not stills else None
        self._signs, self.memory = Signs(), Memory()
        self._highlight = HighlightWatcher()
        self._in_view: list[SignInView] = []
        self._asked: list[Utterance] = []
        self._frame: Frame | None = None
        self._uncut_at = 0.0

    def observe(self, result: Result) -> None:
        self._frame = frame = result.frame
        region = region_of(frame, self.settings)
        if self.stills and self.document:
            signs = signs_of(result.tracks, frame, region)
            self._asked += self._found_among(signs, frame)
            self.document.paragraphs += signs
            return
        self._in_view = self._signs.update(result, region)
        signs = [each.sign for each in self._in_view]
        self.memory.observe(signs, frame.time)
        self.lookout.observe(self._in_view, frame.time)
        if self.paused or self.scan or self.document:
            self._highlight.take()
        else:
            self._highlight.observe(signs, frame)
        # A sign that has been said may leave the picture in peace.
        clipped = {edge for sign in signs if sign.clipped and self.memory.news(sign) for edge in sign.clipped}
        if self.scan or self.document:
            self._in_view = []
        if self.scan:
            self.scan.observe(frame, region)
        elif self._guide and not (self.paused or self.document):
            self._guide.observe(frame, region, signs, clipped, result.tracks + result.tentative)
        if self._guide or not clipped:
            self._uncut_at = max(self._uncut_at, frame.time)
        elif frame.time - self._uncut_at > AIMING_SECONDS:
            self._uncut_at = math.inf  # once is enough
            log.warning("some text is cut off at an edge of the picture, and is not said")

    def next(self) -> Utterance | None:
        if not (frame := self._frame):
            return None
        if sign := self.lookout.take(frame.time):
            return self._said(announcement(self._as_seen(sign, frame), frame.box))
        if item := self._highlight.take():
            return Utterance("highlight", item.wording(), item)
        if self._asked and (not self.paused or self._asked[0].kind == "found"):
            return self._said(self._asked.pop(0))
        if self.paused:
            return None
        if self.scan and (utterance := self.scan.next()):
            if self.scan.finished:
                self.document, self.scan = self.scan.document, None
            return utterance
        if self.scan or self.document:
            return self.document.next(announce_end=not self.stills) if self.document else None
        if sign := self._next_sign(frame.time):
            kind: Literal["text", "change"] = "change" if self.memory.news(sign) == "change" else "text"
            sign = self._as_seen(sign, frame)
            return self._said(Utterance(kind, self.memory.wording(sign), sign))
        advice = self._guide.advice.take() if self._guide else None
        return Utterance("guidance", advice) if advice else None

    def outranks(self, utterance: Utterance) -> bool:
        """Whether there is something to say that cannot wait for the end of `utterance`."""
        if self.lookout.found:
            return utterance.kind != "found"
        if self.paused or self.scan or self.document:
            return False
        if self._highlight.item:
            return utterance.kind != "found"
        changed = [each.sign.id for each in self._in_view if self._is_urgent(each)]
        # Two changes would cut each other off for ever.
        if utterance.kind in ("change", "found", "highlight") and utterance.sign:
            return utterance.sign.id in changed
        return bool(changed)

    def unsay(self, utterance: Utterance) -> None:
        """It was cut short. Has it said again, if it is still in view."""
        if not utterance.sign:
            return
        if self.document and utterance.sign is self.document.current and utterance.kind != "found":
            self.document.interrupt()
        elif utterance.kind not in ("reply", "highlight") and not self._is_being_navigated(utterance.sign):
            self.memory.forget(utterance.sign)

    def look_for(self, phrases: Iterable[str]) -> None:
        self.lookout = Lookout(phrases)
        if self.document and self._frame:
            self._asked = self._found_among(self.document.paragraphs, self._frame)

    def absent_from_page(self) -> list[str]:
        """The phrases that are looked for, and are in no paragraph of the open page."""
        if not self.document:
            return []
        texts = [paragraph.text for paragraph in self.document.paragraphs]
        return [phrase.text for phrase in self.lookout.phrases if not any(map(phrase.occurs_in, texts))]

    def read_all(self) -> bool:
        """Has all that is in view said, heard before or not. Whether there is any."""
        self.paused = False
        if self.document:
            return self.document.restart()
        signs = [each.sign for each in self._in_view]
        for sign in signs:
            self.memory.forget(sign)
        self._asked = [Utterance("text", sign.wording(), sign) for sign in signs if sign.clipped]
        return bool(signs)

    def _is_being_navigated(self, sign: Sign) -> bool:
        """Whether the highlight has just moved in it. A menu that began again after each move would bury the items."""
        item = self._highlight.item
        in_view = (each.sign for each in self._in_view if each.sign.id == sign.id)
        return item is not None and any(item.box.overlap(menu.box) for menu in in_view)

    def _found_among(self, paragraphs: list[Sign], frame: Frame) -> list[Utterance]:
        return [announcement(sign, frame.box) for sign in paragraphs if self.lookout.wants(sign)]

    def _next_sign(self, now: float) -> Sign | None:
        """Changes first and clocks last. Otherwise in reading order, unless a sign is long in coming to stand."""
        news = [each for each in self._in_view if not each.sign.clipped and self.memory.news(each.sign)]
        news.sort(key=lambda each: (not self._is_urgent(each), each.block.restless))
        ready = [each for each in news if each.is_ready(now) and not self._may_be_part(each, now)]
        if ready and (ready[0] is news[0] or now - min(each.ready_at for each in ready) > PATIENCE_SECONDS):
            return ready[0].sign
        return None

    def _may_be_part(self, in_view: SignInView, now: float) -> bool:
        return now < in_view.ready_at + PATIENCE_SECONDS and self.memory.may_be_part(in_view.sign, now, AWAY_SECONDS)

    def _is_urgent(self, in_view: SignInView) -> bool:
        """Whether something that the listener was told no longer holds."""
        is_ready = self._frame is not None and in_view.is_ready(self._frame.time)
        return is_ready and not in_view.block.restless and self.memory.news(in_view.sign) == "change"

    def _as_seen(self, sign: Sign, frame: Frame) -> Sign:
        return with_glare(sign, frame, region_of(frame, self.settings))

    def _said(self, utterance: Utterance) -> Utterance:
        if self._frame and utterance.sign and utterance.sign.id and not utterance.sign.clipped:
            self.memory.note(utterance.sign, self._frame.time)
        return utterance
