"""Reads single pictures."""

from streamtext.detection import Detection, QuadFinder, create_detector
from streamtext.event import Line, Word
from streamtext.frame import Frame
from streamtext.layout import blocks_of
from streamtext.pipeline.readers import create_cascade
from streamtext.pipeline.search import detect_in, region_of
from streamtext.recognition.cascade import Cascade
from streamtext.recognition.reading import Reading
from streamtext.recognition.text_probability import LIKELY, is_hopeless, text_probability
from streamtext.recognition.view import View
from streamtext.recognition.words import word_boxes
from streamtext.settings import Settings


class PictureReader:
    def __init__(self, settings: Settings, detector: QuadFinder | None = None) -> None:
        self._settings = settings
        self.detector = create_detector(settings.detector if detector is None else detector, still=True)
        self._cascade: Cascade = create_cascade(settings)

    def read(self, frame: Frame) -> list[Line]:
        """The lines of a picture, in reading order."""
        lines = []
        for detection in detect_in(self.detector, frame, region_of(frame, self._settings)):
            view = self._cascade.look(frame, detection.quad)
            if is_hopeless(self._cascade.first_impression(view), detection.score):
                continue
            if text_probability(reading := self._cascade.read(view), detection.score) >= LIKELY:
                lines.append(self._line(detection, view, reading))
        return [line for block in blocks_of(lines) for line in block.lines]

    def read_line(self, frame: Frame) -> list[Line]:
        """For a picture that is one line of text; empty if it holds none."""
        box = region_of(frame, self._settings)
        reading = self._cascade.read(view := self._cascade.look_at_strip(frame.bgr[box.slices], box.quad))
        return [] if reading.text == "" else [self._line(Detection(box.quad, 1.0), view, reading)]

    def _line(self, detection: Detection, view: View, reading: Reading) -> Line:
        self._cascade.explain_unread(reading.unread)
        if reading.text is None:
            words = [Word(box, None) for box in detection.words]
        else:
            texts = reading.text.split()
            words = [Word(box, text) for box, text in zip(word_boxes(view, texts, detection.words), texts, strict=True)]
        confidence = reading.confidence if self._cascade.quick else detection.score
        return Line(quad=view.quad, text=reading.text, confidence=confidence, unread=reading.unread, words=tuple(words))
