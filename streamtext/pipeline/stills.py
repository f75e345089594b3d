"""Reads single pictures."""

from itertools import pairwise

from streamtext.detection import Detection, create_detector
from streamtext.event import Line, Word
from streamtext.frame import Frame
from streamtext.geometry import Box, Quad, rows_of
from streamtext.pipeline.readers import create_cascade
from streamtext.pipeline.survey import detect_in, region_of
from streamtext.recognition.cascade import Cascade
from streamtext.recognition.consensus import Reading
from streamtext.settings import Settings
from streamtext.tracking.belief import is_text


class PictureReader:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.detector = create_detector(settings.detector, still=True)
        self._cascade: Cascade = create_cascade(settings)

    def read(self, frame: Frame) -> list[Line]:
        """The lines of a picture, top to bottom."""
        lines = []
        for detection in detect_in(self.detector, frame, region_of(frame, self._settings)):
            view = self._cascade.look(frame, detection.quad)
            if is_text(reading := self._cascade.read(view), detection.score):
                lines.append(self._line(detection._replace(quad=view.quad), reading))
        return [line for row in rows_of(lines) for line in row]

    def read_line(self, frame: Frame) -> list[Line]:
        """For a picture that is one line of text; empty if it holds none."""
        box = region_of(frame, self._settings)
        reading = self._cascade.read(self._cascade.look_at_strip(frame.bgr[box.slices], box.quad))
        return [] if reading.text == "" else [self._line(Detection(box.quad, 1.0), reading)]

    def _line(self, detection: Detection, reading: Reading) -> Line:
        self._cascade.explain_unread(reading.unread)
        if reading.text is None:
            words = [Word(box, None) for box in detection.words]
        else:
            texts = reading.text.split()
            boxes = detection.words if len(detection.words) == len(texts) else shared_out(detection.quad, texts)
            words = [Word(box, text) for box, text in zip(boxes, texts, strict=True)]
        confidence = reading.confidence if self._cascade.quick else detection.score
        return Line(
            quad=detection.quad, text=reading.text, confidence=confidence, unread=reading.unread, words=tuple(words)
        )


def shared_out(quad: Quad, words: list[str]) -> tuple[Box, ...]:
    """A box for each word, by its share of the line's characters."""
    edges, total = [0], len(" ".join(words))
    for word in words:
        edges.append(edges[-1] + len(word) + 1)
    return tuple(quad.part(start / total, (end - 1) / total).box for start, end in pairwise(edges))
