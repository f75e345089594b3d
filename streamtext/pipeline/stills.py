"""Reads single pictures."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from streamtext.detection import Detection, QuadFinder, create_detector
from streamtext.event import Line, Word
from streamtext.frame import Frame
from streamtext.geometry import Box, Image, Quad, straightened
from streamtext.layout import blocks_of
from streamtext.pipeline.readers import create_recognizer
from streamtext.pipeline.search import region_of
from streamtext.pipeline.small_marks import unread_cells, with_missed_dashes
from streamtext.pipeline.turning import STEPS, Righted, Turn, prevailing, slants
from streamtext.recognition.lattice import EVEN
from streamtext.recognition.orientation import (
    MIN_LETTERS,
    SURELY_TEXT,
    legibility_over,
    letters_read,
    may_be_turned,
    share_in_words,
)
from streamtext.recognition.readers import CustomReader
from streamtext.recognition.reading import SURE, Reading, unless_guessed
from streamtext.recognition.recognizer import Recognizer
from streamtext.recognition.scripts import HAN, KANA, scripts_in
from streamtext.recognition.text_probability import LIKELY, is_hopeless, text_probability
from streamtext.recognition.view import MARGINS, View
from streamtext.recognition.words import hugging, word_boxes
from streamtext.settings import Settings

WITNESSES = 8  # the longest lines, which tell which way up a picture is
LONE_SIGN = re.compile(r"[-+±—]+|\+/-")


class Glance(NamedTuple):
    """A line that has been read quickly."""

    frame: Frame
    detection: Detection
    view: View
    reading: Reading

    @property
    def legibility(self) -> float:
        return legibility_over(self.view, self.detection.quad)

    @property
    def letters(self) -> float:
        return letters_read(self.view, self.detection.quad)

    @property
    def in_words(self) -> float:
        return share_in_words(self.view)

    @property
    def turn(self) -> Turn:
        """Chinese and Japanese that run downwards are columns, which stand upright."""
        turn, column = Turn.of(self.view.quad), Turn(STEPS // 4)
        return Turn() if turn == column and scripts_in(self.reading.text or "") & {HAN, KANA} else turn


class PictureReader:
    """A user's own `detector` is shown each picture only as it stands."""

    def __init__(
        self, settings: Settings, detector: QuadFinder | None = None, reader: CustomReader | None = None
    ) -> None:
        self._settings, self._may_turn = settings, detector is None
        self.detector = create_detector(settings.detector if detector is None else detector, still=True)
        self._recognizer = create_recognizer(settings, reader=reader)
        is_ours = detector is None and reader is None and settings.detector == "auto"
        self._adds_marks = is_ours and settings.reader != "none"

    def read(self, frame: Frame) -> list[Line]:
        """The lines of a picture, in reading order."""
        region, recognizer = region_of(frame, self._settings), self._recognizer.fresh()
        part = frame.cropped(region)
        glances = self._glances(part, recognizer)
        witnesses = voters = list(islice(glances, WITNESSES))
        if any(each.turn.mirrored for each in witnesses):  # a mirror leaves enough letters for junk to outvote words
            voters = [each for each in witnesses if each.turn.mirrored or min(each.legibility, each.in_words) > SURE]
        turn = prevailing([each.turn for each in voters], [each.letters for each in voters])
        if turn != Turn() and self._may_turn:
            righted, recognizer = Righted(part, turn), recognizer.fresh()
            upright = self._lines(righted.frame, self._glances(righted.frame, recognizer), recognizer)
            lines = [line.mapped(righted.restored) for line in upright]
        else:
            lines = self._lines(part, chain(witnesses, glances), recognizer)
        if region != frame.box:
            lines = [line.mapped(lambda quad: quad.moved(region.x0, region.y0)) for line in lines]
        return [line for block in blocks_of(lines) for line in block.lines]

    def read_line(self, frame: Frame) -> list[Line]:
        """For a picture that is one line of text; empty if it holds none."""
        box, recognizer = region_of(frame, self._settings), self._recognizer
        crop, whole = frame.bgr[box.slices], Detection(box.quad, 1.0)

        def glance(strip: Image, quad: Quad) -> Glance:
            view = recognizer.read_crop(strip, quad.moved(box.x0, box.y0))
            return Glance(frame, whole, view, view.reading)

        ways = [level := glance(crop, Box.of(crop).quad)]
        if recognizer.can_refine and level.view.is_doubtful:  # the line may run from corner to corner
            slanting = (glance(straightened(crop, quad), quad) for quad in slants(Box.of(crop)))
            ways += [way for way in slanting if characters_read(way) > characters_read(level)]
        best = max((way._replace(reading=recognizer.refine(way.view).reading) for way in ways), key=characters_read)
        return [] if best.reading.text == "" else [line_of(best, recognizer)]

    def _lines(self, frame: Frame, glances: Iterable[Glance], recognizer: Recognizer) -> list[Line]:
        lines = list(lines_of(glances, recognizer))
        cells = unread_cells([line.quad for line in lines], frame.luma) if self._adds_marks else []
        return [*lines, *lone_signs(frame, cells, recognizer.fresh())]

    def _glances(self, frame: Frame, recognizer: Recognizer) -> Iterator[Glance]:
        """The longest lines first. They tell which script to expect, and how readily to try other ways up."""
        least_score, enough = SURELY_TEXT, SURE
        lines = self.detector.detect(frame)
        if self._adds_marks:
            lines = with_missed_dashes(lines, frame.luma)
        lines = sorted(lines, key=lambda line: -line.score * line.quad.aspect)
        for found in lines:
            glance = given = glance_at(frame, found, found.quad, recognizer)
            is_text = found.score > (SURE if found is lines[0] else least_score)
            if recognizer.quick and is_text and may_be_turned(given.view, found.quad, enough):
                view = recognizer.orient(frame, found.quad, given.view)
                glance = given if view is given.view else Glance(frame, found, view, view.reading)
            if glance is not given:
                least_score = LIKELY
            elif given.legibility > SURE and given.letters > MIN_LETTERS:
                enough = EVEN
            if text_probability(glance.reading, found.score) >= LIKELY:
                recognizer.remember(glance.reading.text)
            yield glance


def characters_read(glance: Glance) -> float:
    return glance.reading.confidence * len(glance.reading.text or "")


def glance_at(frame: Frame, detection: Detection, quad: Quad, recognizer: Recognizer) -> Glance:
    view = recognizer.read(frame, quad)
    return Glance(frame, detection, view, view.reading)


def lines_of(glances: Iterable[Glance], recognizer: Recognizer) -> Iterator[Line]:
    for glance in glances:
        if is_hopeless(glance.reading, glance.detection.score):
            continue
        if text_probability(reading := recognizer.refine(glance.view).reading, glance.detection.score) >= LIKELY:
            yield line_of(glance._replace(reading=unless_guessed(reading)), recognizer)


def lone_signs(frame: Frame, cells: list[Box], recognizer: Recognizer) -> Iterator[Line]:
    """Those of a table's `cells` that read as plus and minus signs."""
    for cell in cells:
        view = recognizer.read_crop(straightened(*frame.bgr_around(cell.quad.padded(*MARGINS))), cell.quad)
        reading = view.reading
        if LONE_SIGN.fullmatch(reading.text or "") and reading.confidence > EVEN:
            yield line_of(Glance(frame, Detection(cell.quad, 1.0), view, reading), recognizer)


def line_of(glance: Glance, recognizer: Recognizer) -> Line:
    frame, detection, view, reading = glance
    recognizer.explain_unread(reading.unread)
    confidence = reading.confidence if recognizer.quick else detection.score
    if reading.text is None:
        words = [Word(box, None, confidence) for box in detection.words]
    else:
        texts = reading.text.split()
        boxes = [hugging(box, frame.luma) for box in word_boxes(view, texts, detection.words)]
        words = list(map(Word, boxes, texts, reading.confidences))
    return Line(quad=view.quad, text=reading.text, confidence=confidence, unread=reading.unread, words=tuple(words))
