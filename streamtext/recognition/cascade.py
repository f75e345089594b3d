"""The quick reader first; the wide one for other scripts and for doubt; PP-OCR for what stays doubtful."""

import logging
from collections.abc import Callable, Sequence
from copy import copy
from functools import lru_cache, partial

from streamtext.event import Unread
from streamtext.frame import Frame
from streamtext.geometry import Image, Quad, straightened
from streamtext.recognition.displays import shows_display
from streamtext.recognition.framing import fitted
from streamtext.recognition.fusion import Choice, fuse
from streamtext.recognition.grammar import Grammar
from streamtext.recognition.hypothesis import Hypothesis
from streamtext.recognition.lattice import OTHER_SCRIPT, Lattice
from streamtext.recognition.proofreading import proofread
from streamtext.recognition.readers import Reader
from streamtext.recognition.reading import Reading, confidence_of, is_unread, text_of
from streamtext.recognition.scripts import HAN, KANA, LATIN, Shares, scripts_in, shares_of
from streamtext.recognition.view import MARGINS, View

SURE = 0.92  # confidence in a word, above which another reader almost never changes it
OTHER = 0.5  # the probability, or the share of the texts before, from which a line goes straight to the wide reader
MEMORY = 60  # characters
LEGIBLE_HEIGHT = 8  # pixels

logger = logging.getLogger(__name__)


class Cascade:
    """`quick` may be the only reader. `accurate` gives PP-OCR when a line needs it, or None if it is not at hand."""

    def __init__(
        self,
        grammar: Grammar,
        quick: Reader | None,
        wide: Reader | None = None,
        accurate: Callable[[], Reader | None] = lambda: None,
        displays: Reader | None = None,
    ) -> None:
        self.grammar, self.quick = grammar, quick
        self._wide, self._accurate, self._displays = wide, accurate, displays
        self._fuse = lru_cache(32)(partial(fuse, grammar=grammar))  # a view is asked about several times in a row
        self._explained: set[str] = set()
        self._recent = ""
        self._before: Shares = {}

    def remember(self, text: str | None) -> None:
        """Take the script of a reported text as a hint for later views. For one thread; others may `look` meanwhile."""
        self._recent = (self._recent + (text or ""))[-MEMORY:]
        self._before = shares_of(self._recent)

    def fresh(self) -> "Cascade":
        """With the same readers, and no memory."""
        other = copy(self)
        other._recent, other._before = "", {}
        return other

    def look(self, frame: Frame, quad: Quad) -> View:
        """Cut the line out and read it quickly. One that runs up or down the picture is tried both ways."""
        ways = (
            (quad, Quad(*quad[2:], *quad[:2]))
            if quad.box.height > quad.box.width and quad.rise and self.quick
            else (quad,)
        )
        views = [self.look_at_strip(straightened(*frame.bgr_around(way.padded(*MARGINS))), way) for way in ways]
        return fitted(max(views, key=self._letters_read) if len(views) > 1 else views[0])

    def look_at_strip(self, strip: Image, quad: Quad) -> View:
        if self.quick is None:
            return View(quad, strip, ())
        hypotheses = [self._first_hypothesis(self.quick, strip)]
        if self._displays and shows_display(lattice := self._displays.read(strip)):
            hypotheses.append(self._hypothesis(self._displays, lattice, self._before))
        return View(quad, strip, tuple(hypotheses))

    def first_impression(self, view: View) -> Reading:
        return self.conclude(view.hypotheses, view.quad.height)

    def wants_second_pass(self, reading: Reading) -> bool:
        return self._wide is not None and reading.confidence < SURE and reading.unread != "script"

    def second_pass(self, view: View) -> tuple[Hypothesis, ...]:
        """Further hypotheses, each on the words that are still in doubt. There may be none."""
        heard, first = view.hypotheses, view.hypotheses[0]
        if self._wide and first.reader is not self._wide:
            heard = self._proofread(self._wide, view, heard)
        doubts = "".join(choice.text or "?" for choice in self._fuse(heard) if choice.confidence < SURE)
        if doubts and OTHER_SCRIPT not in doubts and scripts_in(doubts) <= {LATIN, HAN, KANA}:
            heard = self._proofread(accurate, view, heard) if (accurate := self._accurate()) else heard
        return heard[len(view.hypotheses) :]

    def conclude(self, hypotheses: Sequence[Hypothesis], height: float) -> Reading:
        """One answer from all the hypotheses on a line `height` pixels high."""
        if not hypotheses:
            return Reading(None, 0.0)
        choices = self._fuse(tuple(hypotheses))
        text, confidence = self.grammar.as_listed(text_of(choices)), confidence_of(choices)
        if text and height < LEGIBLE_HEIGHT and (confidence < OTHER or is_unread(text)):
            return Reading(None, 0.0, "small")
        return Reading(None, 0.0, "script") if is_unread(text) else Reading(text, confidence)

    def read(self, view: View) -> Reading:
        """The final answer for a line that is seen only once."""
        reading = self.first_impression(view)
        if view.hypotheses and self.wants_second_pass(reading):
            return self.conclude(view.hypotheses + self.second_pass(view), view.quad.height)
        return reading

    def explain_unread(self, cause: Unread | None) -> None:
        """Say, once for each cause, why some text was not read."""
        if cause is None or cause in self._explained:
            return
        self._explained.add(cause)
        if cause == "small":
            logger.warning("some text is too small to read: it must be about %d pixels high", LEGIBLE_HEIGHT)
        elif languages := self.grammar.languages:
            logger.warning("some text is not in the letters of --language %s", ",".join(languages.codes))
        else:
            logger.warning("some text seems to be in a script that no reader knows")

    def _first_hypothesis(self, quick: Reader, strip: Image) -> Hypothesis:
        before = self._before
        if not self._wide:
            return self._hypothesis(quick, quick.read(strip), before)
        expects_latin = LATIN in self.grammar.scripts or not self.grammar.scripts
        if expects_latin and (not before or before.get(LATIN, 0) > OTHER):
            lattice = quick.read(strip)
            if lattice.peak(OTHER_SCRIPT) < OTHER and OTHER_SCRIPT not in lattice.best():
                return self._hypothesis(quick, lattice, before)
        return self._hypothesis(self._wide, self._wide.read(strip), before)

    def _proofread(self, reader: Reader, view: View, heard: tuple[Hypothesis, ...]) -> tuple[Hypothesis, ...]:
        """`heard`, and `reader` too if some word is in doubt."""
        words = [(choice.place, choice.confidence < SURE) for choice in self._fuse(heard)] or [(0, True)]
        if not any(doubtful for _, doubtful in words):
            return heard
        draft = next((hypothesis for hypothesis in heard if hypothesis.reader is self._wide), heard[0])
        return *heard, self._hypothesis(reader, proofread(reader, view.strip, draft.lattice, words), draft.before)

    def _hypothesis(self, reader: Reader, lattice: Lattice, before: Shares) -> Hypothesis:
        return Hypothesis(self.grammar.restrict(lattice), reader, before)

    def _letters_read(self, view: View) -> float:
        choices: list[Choice] = self._fuse(view.hypotheses)
        return sum(choice.confidence * len(choice.text) for choice in choices)
