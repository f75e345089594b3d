"""Reads single pictures."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from streamtext.detection import Detection, QuadFinder, create_detector
from streamtext.event import Line, Word
from streamtext.frame import Frame
from streamtext.geometry import Box, Image, Quad, straightened
from streamtext.layout import blocks_of
from streamtext.pipeline.readers import create_cascade
from streamtext.pipeline.search import region_of
from streamtext.pipeline.turning import CLEAR_LETTERS, STEPS, Righted, Turn, other_ways, prevailing, slants
from streamtext.recognition.cascade import SURE, Cascade
from streamtext.recognition.lattice import EVEN
from streamtext.recognition.lexicon import commonness
from streamtext.recognition.readers import CustomReader
from streamtext.recognition.reading import Reading, unless_guessed
from streamtext.recognition.scripts import CYRILLIC, GREEK, HAN, KANA, scripts_in
from streamtext.recognition.text_probability import LIKELY, is_hopeless, legibility, text_probability
from streamtext.recognition.view import View
from streamtext.recognition.words import hugging, word_boxes
from streamtext.settings import Settings

WITNESSES = 8  # the longest lines, which tell which way up a picture is
SURELY_TEXT = 0.98  # a line with a higher score that reads poorly may be the wrong way up


class Glance(NamedTuple):
    """A line that has been read quickly."""

    frame: Frame
    detection: Detection
    view: View
    reading: Reading

    @property
    def legibility(self) -> float:
        """Less where under half of the line was read: one the wrong way up may give just a sure "0"."""
        return legibility(self.reading) * min(2 * self.view.quad.length / self.detection.quad.length, 1)

    @property
    def letters(self) -> float:
        """About how many were read right. Digits say nothing of which way is up: 69 is 69 either way."""
        return self.legibility * sum(map(str.isalpha, self.reading.text or ""))

    @property
    def in_words(self) -> float:
        """The share of its letters that are in listed words."""
        return commonness(self.reading.text or "")[0]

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
        self._cascade = create_cascade(settings, reader=reader)

    def read(self, frame: Frame) -> list[Line]:
        """The lines of a picture, in reading order."""
        region, cascade = region_of(frame, self._settings), self._cascade.fresh()
        part = frame.cropped(region)
        glances = self._glances(part, cascade)
        witnesses = voters = list(islice(glances, WITNESSES))
        if any(each.turn.mirrored for each in witnesses):  # a mirror leaves enough letters for junk to outvote words
            voters = [each for each in witnesses if each.turn.mirrored or min(each.legibility, each.in_words) > SURE]
        turn = prevailing([each.turn for each in voters], [each.letters for each in voters])
        if turn != Turn() and self._may_turn:
            righted, cascade = Righted(part, turn), cascade.fresh()
            lines = [line.mapped(righted.restored) for line in lines_of(self._glances(righted.frame, cascade), cascade)]
        else:
            lines = list(lines_of(chain(witnesses, glances), cascade))
        if region != frame.box:
            lines = [line.mapped(lambda quad: quad.moved(region.x0, region.y0)) for line in lines]
        return [line for block in blocks_of(lines) for line in block.lines]

    def read_line(self, frame: Frame) -> list[Line]:
        """For a picture that is one line of text; empty if it holds none."""
        box, cascade = region_of(frame, self._settings), self._cascade
        crop, whole = frame.bgr[box.slices], Detection(box.quad, 1.0)

        def glance(strip: Image, quad: Quad) -> Glance:
            view = cascade.look_at_strip(strip, quad.moved(box.x0, box.y0))
            return Glance(frame, whole, view, cascade.first_impression(view))

        ways = [level := glance(crop, Box.of(crop).quad)]
        if cascade.wants_second_pass(level.reading):  # the line may run from corner to corner
            slanting = (glance(straightened(crop, quad), quad) for quad in slants(Box.of(crop)))
            ways += [way for way in slanting if characters_read(way) > characters_read(level)]
        best = max((way._replace(reading=cascade.read(way.view)) for way in ways), key=characters_read)
        return [] if best.reading.text == "" else [line_of(best, cascade)]

    def _glances(self, frame: Frame, cascade: Cascade) -> Iterator[Glance]:
        """The longest lines first. They tell which script to expect, and how readily to try other ways up."""
        least_score, enough = SURELY_TEXT, SURE
        lines = sorted(self.detector.detect(frame), key=lambda line: -line.score * line.quad.aspect)
        for found in lines:
            glance = given = glance_at(frame, found, found.quad, cascade)
            is_text = found.score > (SURE if found is lines[0] else least_score)
            if cascade.quick and is_text and given.legibility < enough:
                glance = best_way(given, cascade)
            if glance is not given:
                least_score = LIKELY
            elif given.legibility > SURE and given.letters > CLEAR_LETTERS:
                enough = EVEN
            if text_probability(glance.reading, found.score) >= LIKELY:
                cascade.remember(glance.reading.text)
            yield glance


def characters_read(glance: Glance) -> float:
    return glance.reading.confidence * len(glance.reading.text or "")


def glance_at(frame: Frame, detection: Detection, quad: Quad, cascade: Cascade) -> Glance:
    view = cascade.look(frame, quad)
    return Glance(frame, detection, view, cascade.first_impression(view))


def best_way(given: Glance, cascade: Cascade) -> Glance:
    """Upside down or mirrored, if it reads better that way, beyond doubt, and as words: a code may be anything."""
    frame, detection, *_ = given
    text = given.reading.text or ""
    if len(text) > CLEAR_LETTERS and text.isalpha() and given.in_words == 1 and scripts_in(text) <= {CYRILLIC, GREEK}:
        return given  # its doubt is only of case or alphabet, and in a mirror МОЯ is a sure ROM
    views = (cascade.look(frame, quad) for quad in other_ways(detection.quad))
    plain = (view for view in views if is_plain(view))  # weighing the spellings of junk costs more than reading it
    others = (Glance(frame, detection, view, cascade.first_impression(view)) for view in plain)
    least = max(given.letters * given.in_words + 1, CLEAR_LETTERS)
    better = (other for other in others if other.legibility > SURE and other.letters > least)
    return next((other for other in better if other.in_words), given)


def is_plain(view: View) -> bool:
    """Whether the reader's own answer is likelier than not in each of its words, on average."""
    lattice = view.hypotheses[0].lattice
    return lattice.log_likelihood(text := lattice.best()) > math.log(EVEN) * len(text.split())


def lines_of(glances: Iterable[Glance], cascade: Cascade) -> Iterator[Line]:
    for glance in glances:
        if is_hopeless(glance.reading, glance.detection.score):
            continue
        if text_probability(reading := cascade.read(glance.view), glance.detection.score) >= LIKELY:
            yield line_of(glance._replace(reading=unless_guessed(reading)), cascade)


def line_of(glance: Glance, cascade: Cascade) -> Line:
    frame, detection, view, reading = glance
    cascade.explain_unread(reading.unread)
    confidence = reading.confidence if cascade.quick else detection.score
    if reading.text is None:
        words = [Word(box, None, confidence) for box in detection.words]
    else:
        texts = reading.text.split()
        boxes = [hugging(box, frame.luma) for box in word_boxes(view, texts, detection.words)]
        words = list(map(Word, boxes, texts, reading.confidences))
    return Line(quad=view.quad, text=reading.text, confidence=confidence, unread=reading.unread, words=tuple(words))
