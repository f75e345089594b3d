"""Watches one field: reads it when its strokes change, and leaves it alone while they hold."""

import logging
import math
import re
from collections.abc import Sequence
from copy import deepcopy

import cv2
import numpy as np

from streamtext.frame import Frame
from streamtext.geometry import Box, Image, Quad
from streamtext.jobs.scoreboard.background import BackgroundModel, has_new_strokes
from streamtext.jobs.scoreboard.debouncer import Debouncer
from streamtext.jobs.scoreboard.flicker import PeakHold
from streamtext.jobs.scoreboard.ink import FAINTEST, HEIGHT, MARGIN, Hint, Ink, cut, is_lighter_than_rim, strip_width
from streamtext.jobs.scoreboard.labels import meaning_of
from streamtext.jobs.scoreboard.layout import Layout
from streamtext.jobs.scoreboard.marks import count_lit
from streamtext.jobs.scoreboard.overflow import REACH, Overflow, overflow_of
from streamtext.jobs.scoreboard.reading import read_digits, read_part, read_text
from streamtext.jobs.scoreboard.rules import Transition, rules_for
from streamtext.jobs.scoreboard.stabiliser import UNMOVED
from streamtext.jobs.scoreboard.template import FieldTemplate
from streamtext.recognition.recognizer import Recognizer
from streamtext.tracking.template import share_inside

log = logging.getLogger(__name__)

RECHECK = 2.0  # seconds after which strokes that seem the same are read anyway
TICK_OVERDUE = 1.05  # and those of a running clock
PAUSES_FOR_DIGITS = 0.0, 0.09  # seconds between looks: while it is urgent, and otherwise
PAUSES_FOR_TEXT = 0.09, 0.4  # the accurate reader would hold up the clock
LEARNING_INTERVAL = GUESSING_INTERVAL = 0.5
UNLIT_SHARE = 0.4  # of the lit contrast
UNLIT_CELLS = re.compile(r"(1?[8:.]+)?")  # how they read, if at all
OVERFLOW_INTERVAL = 1.0  # seconds between checks beyond the box, while the field shows no news
WIDENING_SLACK = 0.1  # of a box's height
MAX_RIM_CHANGE = 40  # grey levels
LOWEST = 0.2 * HEIGHT  # lower marks are dashes or a lone colon


class Watcher:
    def __init__(self, name: str, layout: Layout, box: Box, recognizer: Recognizer) -> None:
        field, viewpoint = layout.fields[name], layout.viewpoint
        self.name, self.field, self._box, self._viewpoint = name, field, box, viewpoint
        self.start = viewpoint.quad(box)
        """Where the field is in the layout."""
        self.pose = UNMOVED
        """From there to the latest frame."""
        self.debouncer = Debouncer(rules_for(field, layout.quantity_of(name)))
        self.ink: Ink | None = None
        self.reading: str | None = None
        """What it seemed to say when last looked at; empty if blank, None if illegible."""
        self.overflow = Overflow()
        """How its writing lay to its box when that was last checked."""
        self._lit: Ink | None = None
        """The strokes in which its value was last read."""
        self._is_period = meaning_of(name) == "period"
        self._has_words = field.kind == "text" or field.part is not None
        self._hint = self._usual_hint = Hint(are_words=self._has_words, has_arrows=self._is_period or self._has_words)
        self._recognizer, self._width = recognizer, strip_width(box)
        self._peaks = PeakHold()
        self._background: BackgroundModel | None = None
        self._template: FieldTemplate | None = None
        self._looked = self._learnt = self._guessed = self._checked = -math.inf
        self._checked_reading: str | None = None
        self._explained: set[str] = set()

    @property
    def quad(self) -> Quad:
        return self.start if self.pose is UNMOVED else self.start.transformed(self.pose)

    @property
    def box_now(self) -> tuple[int, int, int, int]:
        """For a layout of the latest frame."""
        quad = self.quad
        (x, y), zoom = quad.box.centre, quad.height / self.start.height
        across, down = zoom * self._box.width / 2, zoom * self._box.height / 2
        return round(x - across), round(y - down), round(x + across), round(y + down)

    def take_over_from(self, old: "Watcher") -> None:
        """If that one watched the same place in the same way, its value stands."""
        same_way = len({(each.field.kind, each.field.part, each._viewpoint) for each in (old, self)}) == 1
        is_valid = old.debouncer.value not in set(old.debouncer.rules.words) - set(self.debouncer.rules.words)
        if same_way and is_valid and np.abs(np.subtract(old.box_now, self._box)).max() <= 1:
            self.debouncer.shown, self._peaks = old.debouncer.shown, deepcopy(old._peaks)

    def holds(self, frame: Frame) -> bool:
        """Whether the strokes are those in which the value was last read."""
        return self._template is not None and self._template.matches(frame, self.pose)

    def keep(self, now: float) -> bool:
        """For a frame that `holds`. Says whether that will do, or a reading is due all the same."""
        shown = self.debouncer.shown
        if shown and shown.direction and self._looked < shown.since + TICK_OVERDUE <= now:
            return False  # in heavy or blurred digits, 8 and 9 can pass for the same strokes
        return now - self._looked < RECHECK and self.debouncer.hear(self.debouncer.value, now)

    def flickers(self, now: float) -> bool:
        return self._peaks.is_holding(now)

    def is_urgent(self, now: float) -> bool:
        """Whether it has just changed, or just become illegible, so that the next frames matter."""
        just_lost = self._template is None and bool(self.debouncer.value) and not self.debouncer.is_stale(now)
        return just_lost or self.flickers(now) or self.debouncer.is_deciding(now)

    def is_due(self, now: float) -> bool:
        """A field that has long been hidden or blank is not worth every frame."""
        soon, later = PAUSES_FOR_TEXT if self.field.kind == "text" else PAUSES_FOR_DIGITS
        return self._template is not None or now - self._looked >= (soon if self.is_urgent(now) else later)

    def look(self, frame: Frame, board_contrast: float) -> None:
        """Sets `reading`. `board_contrast`, that of the brightest field, tells an unlit 88 from a lit one."""
        self._looked, self._template = frame.time, None
        is_unsettled = self.debouncer.is_stale(frame.time) or self.debouncer.is_deciding(frame.time)
        is_in_doubt = is_unsettled and self.field.kind != "text"
        strip = self._peaks.steadied(crop_of(frame, self.quad, self._width), frame.time, is_in_doubt=is_in_doubt)
        self.ink = Ink(strip, self._hint)
        self.reading = self._read(self.ink, frame.time, board_contrast)
        if not self.reading and frame.time - self._guessed >= GUESSING_INTERVAL:
            self._guess_again(strip, self.ink.light, frame.time, board_contrast)

    def check_box(self, frame: Frame, neighbours: Sequence["Watcher"], *, may_widen: bool) -> None:
        """After a `look`: widens the box to the whole of its writing, or withdraws a reading that is only a part."""
        ink, now = self.ink, frame.time
        if ink is None or self.reading == "" or not ink.box.area:
            return
        if now - self._checked >= OVERFLOW_INTERVAL or self._is_news(now):
            self._checked, self._checked_reading = now, self.reading
            surround = crop_of(frame, self.quad, self._width, REACH)
            others = [self._in_surround(other.start) for other in neighbours if other is not self]
            self.overflow = overflow_of(ink, surround, others, is_text=self._has_words)
            if self.overflow.left or self.overflow.right:
                self._widen(frame, ink, for_good=may_widen)
        if self.overflow.is_cut:
            self.reading = None

    def judge(self, frame: Frame, *, board_seen: bool, is_reset: bool) -> None:
        """Puts the `reading` of this frame to the debouncer. `is_reset` says that all the scores read zero."""
        ink, text, now = self.ink, self.reading, frame.time
        assert ink is not None
        in_picture = share_inside(self.quad, frame) > 0.95
        covered = self._may_be_covered(ink, now, in_view=(board_seen or self.flickers(now)) and in_picture)
        is_news = text not in (None, self.debouncer.value)
        dimmed = is_news and self._lit is not None and not has_new_strokes(ink, self._lit)
        blended = self._peaks.frames_held(now)
        is_value = self.debouncer.hear(text, now, covered=covered, dimmed=dimmed, is_reset=is_reset, blended=blended)
        if not (is_value and text):
            self._explain(now)
            return
        if is_news:
            self._peaks.forget()
        self._lit = ink
        if not self.flickers(now):
            self._template = FieldTemplate(frame, self.start, self.pose, ink)
        if self._background is None or covered:
            self._background = BackgroundModel(ink)
        elif now - self._learnt > LEARNING_INTERVAL:
            self._learnt = now
            self._background.learn(ink)

    def picture(self) -> Image:
        """The strokes that were last looked at, black on white."""
        if self.ink is None or self.reading == "":
            return np.full((HEIGHT, self._width), 255, np.uint8)
        return 255 - 255 * self.ink.mask

    def _is_news(self, now: float) -> bool:
        """Whether the reading is a new one, other than a clock's next."""
        if self.reading == self._checked_reading:
            return False
        is_tick = self.reading and self.debouncer.step_to(self.reading, now) is Transition.TICK
        return self.overflow.is_cut or not is_tick

    def _in_surround(self, quad: Quad) -> Box:
        """Where a `quad` of the layout lies in this field's crop, with REACH around it."""
        target = Box(0, 0, self._width, HEIGHT).moved(MARGIN + REACH[0], MARGIN + REACH[1]).quad
        to_crop = cv2.getAffineTransform(*(np.array(each[:3], np.float32) for each in (self.start, target)))
        return quad.transformed(to_crop).box

    def _widen(self, frame: Frame, ink: Ink, *, for_good: bool) -> None:
        """If a wider box reads as a value too. Otherwise the neighbouring glyphs are something else, such as a unit."""
        left, right = (self._box.height * (side + WIDENING_SLACK) * (side > 0) for side in self.overflow[:2])
        span = self.start.part(-left / self._box.width, 1 + right / self._box.width)
        (x, y), across, down = span.box.centre, (self._box.width + left + right) / 2, self._box.height / 2
        box = Box(x - across, y - down, x + across, y + down)
        wider = Ink(crop_of(frame, span.transformed(self.pose), strip_width(box)), self._hint)
        reading = self._read(wider, frame.time, ink.contrast)
        if not reading or len(reading) < len(self.reading or ""):
            return
        if self.field.kind == "text" and f" {self.reading} " in f" {reading} ":  # the rest is a seed or another cell
            self.overflow = Overflow()
            return
        self.overflow = Overflow(is_cut=not for_good and reading != self.reading)
        if for_good:
            self._box, self.start, self._width = box, span, strip_width(box)
            self.ink, self.reading, self._lit, self._background = wider, reading, None, None
            self._checked = -math.inf  # the writing may go on beyond what was in reach

    def _explain(self, now: float) -> None:
        """Says once why a field that seems legible is stale."""
        if remnant := self.debouncer.remnant(now):
            doubt = f"seems to show {remnant}, but may be partly hidden or have a dead segment; override it if so"
        elif self.overflow.is_cut and self.debouncer.value is None:
            doubt = "is not read, because its box cuts through its digits or letters"
        else:
            return
        if doubt not in self._explained:
            self._explained.add(doubt)
            log.warning("%s %s", self.name, doubt)

    def _read(self, ink: Ink, now: float, board_contrast: float) -> str | None:
        if ink.contrast < FAINTEST or ink.box.height < LOWEST:
            return ""
        reading = self.debouncer.favourite(self._odds(ink, now), now)
        return "" if self._is_unlit(ink, reading, board_contrast) else reading

    def _guess_again(self, strip: Image, light: bool, now: float, board_contrast: float) -> None:
        """At what the strokes are. Only a field that has never been read takes a hint, and drops it when it fails."""
        self._guessed = now
        is_settled = self._has_words and is_lighter_than_rim(strip) is not None
        is_unread = self._lit is None and self.reading is None and not is_settled
        guesses = [Hint(not light), Hint(light=True, coloured=True)] if is_unread else []
        for hint in guesses if self._hint == self._usual_hint else [self._usual_hint]:
            if reading := self._read(ink := Ink(strip, hint), now, board_contrast):
                self._hint, self.ink, self.reading = hint, ink, reading
                return

    def _is_unlit(self, ink: Ink, reading: str | None, board_contrast: float) -> bool:
        if self._lit is None and ink.hint.coloured:  # its contrast is not on the scale of the other fields'
            return False
        lit = self._lit.contrast if self._lit else board_contrast
        if reading == self.debouncer.value:  # an 8 that dims with the whole board is still an 8
            lit = min(lit, board_contrast)
        return ink.contrast < UNLIT_SHARE * lit and bool(UNLIT_CELLS.fullmatch(reading or ""))

    def _may_be_covered(self, ink: Ink, now: float, *, in_view: bool) -> bool:
        step = None if self.reading is None else self.debouncer.step_to(self.reading, now)
        if step in (Transition.NONE, Transition.TICK):
            return False
        if not (in_view and self._lit and self._background):
            return not in_view
        if step in (Transition.START, Transition.USUAL) and has_new_strokes(ink, self._lit):
            return False
        return self._background.is_covered(ink, self._lit, legible=bool(self.reading))

    def _odds(self, ink: Ink, now: float) -> dict[str, float]:
        if self.field.kind == "text":
            return read_text(self._recognizer, ink, self.debouncer.value, is_period=self._is_period)
        assert self._recognizer.quick is not None
        if self.field.part:
            return read_part(self._recognizer.quick, ink, self.field.part, self.debouncer.rules)
        return read_digits(self._recognizer.quick, ink, self.debouncer, now)


def crop_of(frame: Frame, quad: Quad, width: int, extra: tuple[int, int] = (0, 0)) -> Image:
    reach = 2 + 2 * (MARGIN + max(extra)) / HEIGHT * quad.height  # the crop's margin, at any tilt
    return cut(*frame.bgr_around(quad, reach), width, extra)


class LampWatcher(Watcher):
    """Counts a field's lit marks. None lit is a value too, so it holds only while the board is in view."""

    _rim = np.zeros(3)
    """The colour around the marks when they were last counted."""

    def look(self, frame: Frame, board_contrast: float) -> None:
        self._looked, crop = frame.time, crop_of(frame, self.quad, self._width)
        self.ink = Ink(crop)
        self.reading = self.debouncer.favourite({str(count_lit(crop)): 1}, frame.time)

    def check_box(self, frame: Frame, neighbours: Sequence[Watcher], *, may_widen: bool) -> None:
        pass

    def judge(self, frame: Frame, *, board_seen: bool, is_reset: bool) -> None:
        assert self.ink is not None
        # A cover can only put lamps out.
        has_fallen = self.reading and self.debouncer.value and int(self.reading) < int(self.debouncer.value)
        rim = np.median(self.ink.crop[[0, -1]], axis=(0, 1))
        is_hidden = not board_seen or (has_fallen and np.abs(rim - self._rim).max() > MAX_RIM_CHANGE)
        if self.debouncer.hear(None if is_hidden else self.reading, frame.time):
            self._rim = rim
