"""The quick reader first, and the accurate one where it can change the answer."""

import logging

from streamtext.event import Unread
from streamtext.frame import Frame
from streamtext.geometry import Image, Quad, resized, straightened
from streamtext.recognition.displays import shows_display
from streamtext.recognition.framing import completed, fitted
from streamtext.recognition.fusion import Hypothesis, Reading, fuse
from streamtext.recognition.grammar import Grammar
from streamtext.recognition.lattice import Lattice
from streamtext.recognition.lexicon import with_words_favoured
from streamtext.recognition.proofreading import proofread
from streamtext.recognition.readers import Reader
from streamtext.recognition.view import MARGINS, View

SURE = 0.92  # above this, a second pass almost never changes the answer
SURE_ALONE, STRETCH = 0.85, 1.3
LEGIBLE_HEIGHT, LEGIBLE_SCRIPT = 8, 11  # pixels; under the second, any smudge looks like another script
LONG = 10  # line heights

logger = logging.getLogger(__name__)


class Cascade:
    """`accurate` may be set later, from another thread, once it has loaded."""

    def __init__(self, grammar: Grammar, quick: Reader | None, displays: Reader | None = None) -> None:
        self.grammar = grammar
        self.quick = quick
        self._displays = displays
        self.accurate: Reader | None = None
        self._explained: set[str] = set()

    def look(self, frame: Frame, quad: Quad) -> View:
        """Cut the line out and read it quickly. One that runs up or down the picture is tried both ways."""
        steep = quad.rise > 0.8 * quad.length
        ways = (quad, Quad(*quad[2:], *quad[:2])) if steep and self.quick else (quad,)
        views = [self._look_at(frame, way) for way in ways]
        best = fitted(max(views, key=lambda v: v.hypothesis.confidence * len(v.hypothesis.text) if v.hypothesis else 0))
        return completed(best, lambda longer: fitted(self._look_at(frame, longer)))

    def _look_at(self, frame: Frame, quad: Quad) -> View:
        return self.look_at_strip(straightened(*frame.bgr_around(quad.padded(*MARGINS))), quad)

    def look_at_strip(self, strip: Image, quad: Quad) -> View:
        if hypotheses := self._hypotheses_of_display(strip):
            return View(quad, strip, hypotheses[0])
        return View(quad, strip, self._hypothesis(self.quick, self.quick.read(strip)) if self.quick else None)

    def wants_second_pass(self, reading: Reading) -> bool:
        if self.accurate is None:
            return bool(reading.text) and reading.confidence < SURE_ALONE
        return reading.confidence < SURE or reading.unread == "script"

    def second_pass(self, view: View) -> Hypothesis:
        """A second pass. Lacking the accurate reader, the quick one errs differently on a stretched strip."""
        assert self.quick and view.hypothesis
        if hypotheses := self._hypotheses_of_display(view.strip):
            return next((other for other in hypotheses if other.reader is not view.hypothesis.reader), hypotheses[0])
        if self.accurate is None:
            height, width = view.strip.shape[:2]
            return self._hypothesis(self.quick, self.quick.read(resized(view.strip, STRETCH * width, height)))
        if view.hypothesis.foreign:
            is_fine_print = view.quad.height < min(LEGIBLE_SCRIPT, view.quad.length / LONG)  # dear, and seldom legible
            return view.hypothesis if is_fine_print else self._hypothesis(self.accurate, self.accurate.read(view.strip))
        return self._hypothesis(self.accurate, proofread(self.accurate, view.strip, view.hypothesis.lattice))

    def conclude(self, hypotheses: list[Hypothesis], height: float) -> Reading:
        """One answer from all the hypotheses on a line `height` pixels high."""
        reading = fuse(hypotheses, self.grammar)
        blurred = reading.text and height < LEGIBLE_HEIGHT and reading.confidence < 0.5
        if blurred or (reading.unread and height < LEGIBLE_SCRIPT):
            return Reading(None, 0.0, "small")
        return reading

    def first_impression(self, view: View) -> Reading:
        return self.conclude([view.hypothesis] if view.hypothesis else [], view.quad.height)

    def read(self, view: View) -> Reading:
        """The final answer for a line that is seen only once."""
        reading = self.first_impression(view)
        if view.hypothesis and self.wants_second_pass(reading):
            return self.conclude([view.hypothesis, self.second_pass(view)], view.quad.height)
        return reading

    def explain_unread(self, cause: Unread | None) -> None:
        """Say, once for each cause, what would make such text readable."""
        if cause is None or cause in self._explained:
            return
        self._explained.add(cause)
        if cause == "small":
            logger.warning("some text is too small to read: it must be about %d pixels high", LEGIBLE_HEIGHT)
        elif self.accurate is None:
            logger.warning("some text is not in Latin letters: the ppocr reader reads Chinese and Japanese")
        else:
            logger.warning("some text is in a script that neither reader knows: they read Latin, Chinese and Japanese")

    def _hypotheses_of_display(self, strip: Image) -> list[Hypothesis]:
        """The surer first; none if it is no display. The accurate reader has no say, being wrong on half of them."""
        if not (self._displays and self.quick and shows_display(lattice := self._displays.read(strip))):
            return []
        both = self._hypothesis(self._displays, lattice), self._hypothesis(self.quick, self.quick.read(strip))
        return sorted((o for o in both if o.text and not o.foreign), key=lambda o: -o.confidence)

    def _hypothesis(self, reader: Reader, lattice: Lattice) -> Hypothesis:
        lattice = self.grammar.restrict(lattice)
        if self.grammar.is_open:
            lattice = with_words_favoured(lattice)
        accurate = reader not in (self.quick, self._displays)
        return Hypothesis(self.grammar.decode(lattice), lattice, reader, accurate)
