"""Reads single pictures."""

from itertools import accumulate, pairwise

from streamtext.detection import Detection, create_detector
from streamtext.event import Line, Word
from streamtext.frame import Frame
from streamtext.geometry import Box, rows_of
from streamtext.pipeline.readers import create_cascade
from streamtext.pipeline.survey import detect_in, region_of
from streamtext.recognition.cascade import Cascade
from streamtext.recognition.consensus import Reading
from streamtext.settings import Settings
from streamtext.tracking.belief import LIKELY, credence, is_hopeless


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
            if is_hopeless(self._cascade.first_impression(view), detection.score):
                continue
            if credence(reading := self._cascade.read(view), detection.score) >= LIKELY:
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
            words = [Word(box, text) for box, text in zip(word_boxes(detection, texts), texts, strict=True)]
        confidence = reading.confidence if self._cascade.quick else detection.score
        return Line(
            quad=detection.quad, text=reading.text, confidence=confidence, unread=reading.unread, words=tuple(words)
        )


def word_boxes(line: Detection, words: list[str]) -> tuple[Box, ...]:
    """The detector's, if it counted the words as the reader did.

    Otherwise each word gets its share of the line, moved to a gap that the detector saw if one is near.
    """
    if len(line.words) == len(words):
        return line.words
    quad, total = line.quad, typeset_width(" ".join(words))
    spans = [[edge / quad.length for edge in quad.span(box.quad)] for box in line.words] or [[0, 1]]

    def snapped(share: float, side: int) -> float:
        nearest = min((span[side] for span in spans), key=lambda edge: abs(edge - share))
        return nearest if abs(nearest - share) * total < 1.2 and 0 < share < 1 else share

    starts = accumulate((typeset_width(f"{word} ") for word in words), initial=0.0)
    shares = [
        (snapped(start / total, 0), snapped((end - typeset_width(" ")) / total, 1)) for start, end in pairwise(starts)
    ]
    return tuple(quad.part(start, max(end, start + 0.5 / total)).box for start, end in shares)


def typeset_width(text: str) -> float:
    """In widths of an ordinary small letter."""
    return sum(0.5 if c in " iIljtfr.,:;!'|" else 1.5 if c in "mwMW" else 1.2 if c.isupper() else 1 for c in text)
