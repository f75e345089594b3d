"""The paragraphs of a page, which the listener steps through."""

from collections.abc import Iterable

from streamtext.event import Text
from streamtext.frame import Frame
from streamtext.geometry import Box, straightened
from streamtext.jobs.speech.gaps import gaps_in
from streamtext.jobs.speech.sign import Sign
from streamtext.jobs.speech.utterance import Utterance
from streamtext.jobs.speech.watched import WatchedLine
from streamtext.layout import blocks_of
from streamtext.recognition.view import MARGINS

END = "End of the page."
TIGHT = 0.4  # line heights by which text may come nearer to an edge than in video: people crop their pictures


class Document:
    """The paragraphs of a page, and the listener's place in them. It reads on from wherever it is sent."""

    def __init__(self, paragraphs: Iterable[Sign] = ()) -> None:
        self.paragraphs = list(paragraphs)
        self.position = 0
        """The number of the paragraph last begun, from 1."""
        self._interrupted = False
        self._ended = False

    @property
    def current(self) -> Sign | None:
        """The paragraph last begun."""
        return self.paragraphs[self.position - 1] if self.position else None

    def next(self, *, announce_end: bool) -> Utterance | None:
        """What to read on with: a paragraph that was interrupted, or else the one after it."""
        number = self.position if self._interrupted else self.position + 1
        if number > len(self.paragraphs) and (self._ended or not announce_end):
            return None
        return self._go_to(number)

    def interrupt(self) -> None:
        """The current paragraph was cut short, and will be read again. The position stays."""
        self._interrupted = True

    def restart(self) -> bool:
        self.position, self._interrupted, self._ended = 0, False, False
        return bool(self.paragraphs)

    def step(self, by: int) -> Utterance:
        """The paragraph before or after the one last begun. Back from the end is the last."""
        start = self.position + 1 if self._ended and by < 0 else self.position
        return self._go_to(max(start + by, 1))

    def _go_to(self, number: int) -> Utterance:
        self.position = min(number, len(self.paragraphs))
        self._interrupted, self._ended = False, number > len(self.paragraphs)
        if self._ended or not self.current:
            return Utterance("reply", END)
        return Utterance("text", self.current.wording(), self.current)


def signs_of(readings: Iterable[Text], frame: Frame, region: Box, *, with_gaps: bool = False) -> list[Sign]:
    """The blocks of a picture that is seen only once, in reading order."""
    lines = []
    for reading in readings:
        lines.append(line := WatchedLine(reading.quad, frame.time))
        line.read(reading, straightened(frame.luma, reading.quad.padded(*MARGINS)), frame.time)
        line.place(reading.quad, region.grown(TIGHT * reading.quad.height, 0), frame.time)
    if with_gaps:
        lines += [gap for gap in gaps_in(frame, region, lines) if gap.confidence]
    return [Sign(block.rows) for block in blocks_of(lines)]
