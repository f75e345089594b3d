"""Decides what to say next. There is no queue to go stale: each utterance is chosen from what is in view then."""

import logging
import math
from collections.abc import Iterable

from streamtext.event import Result
from streamtext.frame import Frame
from streamtext.jobs.speech.document import Document, signs_of
from streamtext.jobs.speech.guidance import Guide
from streamtext.jobs.speech.lookout import AIMING, Lookout, announcement
from streamtext.jobs.speech.memory import Memory
from streamtext.jobs.speech.page import PageScan
from streamtext.jobs.speech.scene import Scene
from streamtext.jobs.speech.sign import PATIENCE, Sign
from streamtext.jobs.speech.utterance import Utterance
from streamtext.pipeline.search import region_of
from streamtext.settings import Settings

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
        self._scene, self._memory = Scene(), Memory()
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
        self._scene.observe(result, region)
        self._memory.expect_more(self._scene.signs, frame.time)
        if self.lookout.phrases or not (self.scan or self.document):
            self._scene.search(frame, region)
        self.lookout.observe(self._scene.signs, frame.time)
        if self.scan:
            self.scan.observe(frame, region)
        elif self._guide and not (self.paused or self.document):
            self._guide.observe(frame, region, self._scene.signs, result.tracks)
        if self._guide or not any(sign.cut and sign.news for sign in self._scene.signs):
            self._uncut_at = max(self._uncut_at, frame.time)
        elif frame.time - self._uncut_at > AIMING:
            self._uncut_at = math.inf  # once is enough
            log.warning("some text is cut off at an edge of the picture, and is not said")

    def next(self) -> Utterance | None:
        if not (frame := self._frame):
            return None
        if utterance := self.lookout.take(frame.box, frame.time):
            return self._said(utterance)
        if self.paused:
            return None
        if self._asked:
            return self._said(self._asked.pop(0))
        if self.scan and (utterance := self.scan.next()):
            if self.scan.finished:
                self.document, self.scan = self.scan.document, None
            return utterance
        if self.scan or self.document:
            return self.document.next(announce_end=not self.stills) if self.document else None
        if sign := self._next_sign(frame.time):
            return self._said(Utterance(*sign.report(), sign))
        advice = self._guide.advice.take() if self._guide else None
        return Utterance("guidance", advice) if advice else None

    def outranks(self, utterance: Utterance) -> bool:
        """Whether there is something to say that cannot wait for the end of `utterance`."""
        if self.lookout.found:
            return utterance.kind != "found"
        if self.paused or self.scan or self.document:
            return False
        changed = [line.replaced for sign in self._scene.signs if is_urgent(sign) for line in sign.news]
        if utterance.kind in ("change", "found") and utterance.sign:  # two changes would cut each other off for ever
            return any(line in utterance.sign.lines for line in changed)
        return bool(changed)

    def unsay(self, utterance: Utterance) -> None:
        """It was cut short. Has it said again, if it is still in view."""
        if not utterance.sign:
            return
        if self.document and utterance.sign is self.document.current and utterance.kind != "found":
            self.document.interrupt()
        elif utterance.kind != "reply":
            utterance.sign.forget()

    def look_for(self, phrases: Iterable[str]) -> None:
        self.lookout = Lookout(phrases)
        if self.document and self._frame:
            self._asked = self._found_among(self.document.paragraphs, self._frame)

    def read_all(self) -> bool:
        """Has all that is in view said, heard before or not. Whether there is any."""
        self.paused = False
        if self.document:
            return self.document.restart()
        for sign in self._scene.signs:
            sign.forget()
        self._asked = [Utterance("text", sign.wording(), sign) for sign in self._scene.signs if sign.cut]
        return bool(self._scene.signs)

    def _found_among(self, paragraphs: list[Sign], frame: Frame) -> list[Utterance]:
        return [announcement(sign, frame.box) for sign in paragraphs if self.lookout.wants(sign)]

    def _next_sign(self, now: float) -> Sign | None:
        """Changes first and clocks last. Otherwise in reading order, unless a sign is long in coming to stand."""
        signs = [s for s in self._scene.signs if s.news and not s.cut]
        signs = [s for s in signs if not (s.is_whole and self._memory.recalls(s, now))]
        signs.sort(key=lambda sign: (not is_urgent(sign), all(line.restless for line in sign.news)))
        longest_wait = now - min((sign.due for sign in signs if sign.is_whole), default=math.inf)
        return next((sign for sign in (signs if longest_wait > PATIENCE else signs[:1]) if sign.is_whole), None)

    def _said(self, utterance: Utterance) -> Utterance:
        if utterance.sign and not utterance.sign.cut and not self.stills:
            self._memory.note(utterance.sign)
        return utterance


def is_urgent(sign: Sign) -> bool:
    """Whether something that the listener was told no longer holds."""
    return any(line.replaced and line.replaced.said and not line.restless for line in sign.news) and sign.is_whole
