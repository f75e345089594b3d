"""Text recognition in stages: the quick network, the wide one for other scripts and for doubt, then PP-OCR."""

import logging
import math
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from functools import lru_cache, partial

from streamtext.event import Unread
from streamtext.frame import Frame
from streamtext.geometry import Image, Quad, straightened
from streamtext.recognition.displays import shows_display
from streamtext.recognition.extent import trimmed, with_room
from streamtext.recognition.fusion import Choice, fuse
from streamtext.recognition.grammar import Grammar
from streamtext.recognition.hypothesis import Hypothesis
from streamtext.recognition.lattice import EVEN, OTHER_SCRIPT, Lattice
from streamtext.recognition.orientation import best_way, other_ways
from streamtext.recognition.proofreading import proofread
from streamtext.recognition.readers import PpocrReader, Reader, Stretched
from streamtext.recognition.reading import SURE, Reading, confidence_of, confidences_of, is_unread, text_of
from streamtext.recognition.scripts import LATIN, Shares, shares_of
from streamtext.recognition.symbols import with_symbols
from streamtext.recognition.text_probability import reading_clues
from streamtext.recognition.view import MARGINS, View

DOUBTFUL = 0.75  # confidence in a word, below which a third reading pays
MEMORY = 60  # characters
LEGIBLE_HEIGHT = 8  # pixels

logger = logging.getLogger(__name__)


def is_latin(lattice: Lattice) -> bool:
    """Whether the quick reader, whose lattice this is, saw no other script."""
    return lattice.peak(OTHER_SCRIPT) < EVEN and OTHER_SCRIPT not in lattice.best()


class Recognizer:
    """Reads lines with one network after another.

    `quick` may be the only one. `accurate` gives PP-OCR when a line needs it, or None if it is not at hand.
    """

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
        """Take the script of a reported text as a hint for later views. For one thread; others may `read` meanwhile."""
        self._recent = (self._recent + (text or ""))[-MEMORY:]
        self._before = shares_of(self._recent)

    def fresh(self) -> "Recognizer":
        """With the same readers, and no memory."""
        other = copy(self)
        other._recent, other._before = "", {}
        return other

    def read(self, frame: Frame, quad: Quad, *, oriented: bool = False) -> View:
        """Cut the line out, read it quickly and find its ends.

        One that runs up or down is tried both ways, unless `quad` is known to be `oriented` as the text is.
        """
        if not self.quick or self._displays or self.quick.kind == "custom":  # then no lattice tells where the ends are
            return self.read_crop(straightened(*frame.bgr_around(quad.padded(*MARGINS))), quad)
        view = self._read_with_room(self.quick, frame, quad)
        if not oriented and quad.rise > quad.length * math.sqrt(0.5):
            turned = self._read_with_room(self.quick, frame, Quad(*quad[2:], *quad[:2]))
            return max(view, turned, key=self._letters_read)
        return view

    def read_crop(self, strip: Image, quad: Quad) -> View:
        """For a strip whose ends are known."""
        if self.quick is None:
            return View(quad, strip, (), self.decode)
        before = self._before
        hypotheses = [self._hypothesis(*self.first_reading(self.quick, strip, before), before)]
        if self._displays and shows_display(lattice := self._displays.read(strip)):
            hypotheses.append(self._hypothesis(self._displays, lattice, before))
        return View(quad, strip, tuple(hypotheses), self.decode)

    def orient(self, frame: Frame, quad: Quad, view: View) -> View:
        """`view`, which was read at `quad`; or the same place upside down or mirrored, if that reads clearly better."""
        if not view.hypotheses:
            return view
        return best_way(view, (self.read(frame, way, oriented=True) for way in other_ways(quad)), quad)

    @property
    def can_refine(self) -> bool:
        """Whether there are slower networks."""
        return self._wide is not None

    def refine(self, view: View) -> View:
        """With further hypotheses from the slower networks, on the words that are in doubt."""
        if view.refined or not (self.can_refine and view.is_doubtful):
            return view
        heard, first = view.hypotheses, view.hypotheses[0]
        if self._wide and first.reader is not self._wide:
            heard = self._proofread(self._wide, view, heard, SURE)
        doubts = "".join(choice.text or "?" for choice in self._fuse(heard) if choice.confidence < DOUBTFUL)
        if doubts and self._wide:
            accurate = self._accurate() if PpocrReader.knows(doubts) else None
            heard = self._proofread(accurate or Stretched(self._wide), view, heard, DOUBTFUL)
        return replace(view, hypotheses=heard, refined=True)

    def fuse(self, views: Sequence[View]) -> Reading:
        """One reading from several views that frame a line alike."""
        return self.decode([hypothesis for view in views for hypothesis in view.hypotheses], views[0].quad.height)

    def decode(self, hypotheses: Sequence[Hypothesis], height: float) -> Reading:
        """One answer from all the hypotheses on a line `height` pixels high."""
        if not hypotheses:
            return Reading(None, 0.0)
        choices = self._fuse(tuple(hypotheses))
        text, confidence = self.grammar.as_listed(text_of(choices)), confidence_of(choices)
        clues = reading_clues(choices, hypotheses, height)
        if text and height < LEGIBLE_HEIGHT and (clues[0] < EVEN or is_unread(text)):
            return Reading(None, 0.0, "small", clues)
        if is_unread(text):
            return Reading(None, 0.0, "script", clues, confidences_of(choices, text))
        return Reading(text, confidence, None, clues, confidences_of(choices, text))

    def explain_unread(self, cause: Unread | None) -> None:
        """Say, once for each cause, why some text was not read."""
        if cause is None or cause in self._explained:
            return
        self._explained.add(cause)
        if cause == "small":
            logger.warning("some text is too small to read: it must be about %d pixels high", LEGIBLE_HEIGHT)
        elif cause == "unclear":
            logger.warning("some text is too unclear to read")
        elif languages := self.grammar.languages:
            logger.warning("some text is not in the letters of --language %s", ",".join(languages.codes))
        else:
            logger.warning("some text seems to be in a script that no reader knows")

    def first_reading(self, quick: Reader, strip: Image, before: Shares) -> tuple[Reader, Lattice]:
        """The quick reader's, unless it sees another script or one is to be expected."""
        if self._wide is None:
            return quick, quick.read(strip)
        named = self.grammar.scripts or {LATIN}
        if LATIN in named and before.get(LATIN, not before) > EVEN and is_latin(lattice := quick.read(strip)):
            return quick, lattice
        return self._wide, with_symbols(self._wide.read(strip), self._wide, quick, strip)

    def _read_with_room(self, quick: Reader, frame: Frame, quad: Quad) -> View:
        before, roomy = self._before, with_room(quad, frame.box)
        strip = straightened(*frame.bgr_around(roomy))
        reader, lattice = self.first_reading(quick, strip, before)
        line, strip, lattice = trimmed(quad, roomy, strip, lattice)
        return View(line, strip, (self._hypothesis(reader, lattice, before),), self.decode)

    def _proofread(
        self, reader: Reader, view: View, heard: tuple[Hypothesis, ...], enough: float
    ) -> tuple[Hypothesis, ...]:
        """`heard`, and `reader` too if the confidence in some word is not `enough`."""
        words = [(choice.place, choice.confidence < enough) for choice in self._fuse(heard)] or [(0, True)]
        if not any(doubtful for _, doubtful in words):
            return heard
        draft = next((hypothesis for hypothesis in heard if hypothesis.reader is self._wide), heard[0])
        return *heard, self._hypothesis(reader, proofread(reader, view.crop, draft.lattice, words), draft.before)

    def _hypothesis(self, reader: Reader, lattice: Lattice, before: Shares) -> Hypothesis:
        return Hypothesis(self.grammar.restrict(lattice), reader, before)

    def _letters_read(self, view: View) -> float:
        choices: list[Choice] = self._fuse(view.hypotheses)
        return sum(choice.confidence * len(choice.text) for choice in choices)
