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
    """It reads on by itself from wherever it is sent."""

    def __init__(self, paragraphs: Iterable[Sign] = ()) -> None:
        self.paragraphs = list(paragraphs)
        self._next = 0
        """One past the last paragraph stands for the words that end the page."""

    @property
    def position(self) -> int:
        """Of the paragraph last begun, from 1."""
        return min(self._next, len(self.paragraphs))

    def next(self, *, announce_end: bool) -> Utterance | None:
        if self._next >= len(self.paragraphs) + announce_end:
            return None
        self._next += 1
        if self._next > len(self.paragraphs):
            return Utterance("reply", END)
        paragraph = self.paragraphs[self._next - 1]
        return Utterance("text", paragraph.wording(), paragraph)

    def rewind(self) -> None:
        """To the start of the paragraph last begun."""
        self._next = max(self._next - 1, 0)

    def restart(self) -> bool:
        self._next = 0
        return bool(self.paragraphs)

    def step(self, by: int) -> Utterance:
        """The paragraph before or after the one last begun. Back from the end is the last."""
        self._next = min(max(self._next - 1 + by, 0), len(self.paragraphs))
        return self.next(announce_end=True) or Utterance("reply", END)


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
