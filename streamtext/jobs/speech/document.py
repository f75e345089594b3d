"""The paragraphs of a page, which the listener steps through."""

from collections.abc import Iterable
from dataclasses import replace

from streamtext.event import Text
from streamtext.frame import Frame
from streamtext.geometry import Box, Image, Quad, straightened
from streamtext.jobs.speech.guidance import locator
from streamtext.jobs.speech.legibility import looks_like_writing
from streamtext.jobs.speech.sign import Sign, SpokenLine
from streamtext.jobs.speech.signs import with_glare
from streamtext.jobs.speech.utterance import Utterance
from streamtext.layout import blocks_of
from streamtext.pipeline.search import detect_in
from streamtext.recognition.view import MARGINS
from streamtext.tracking.edges import Edge, edges_touched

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
    """The blocks of a picture that is seen only once, in reading order. Gaps are writing that was not read."""

    def crop(quad: Quad) -> Image:
        return straightened(frame.luma, quad.padded(*MARGINS))

    def edges(quad: Quad) -> frozenset[Edge]:
        return edges_touched(quad, region.grown(TIGHT * quad.height, 0))

    lines = [SpokenLine.of(each.quad, each.text, each.confidence, crop(each.quad)) for each in readings]
    if with_gaps:
        found = (each.quad for each in detect_in(locator(), frame, region))
        unread = [quad for quad in found if not any(quad.overlap(line.quad) for line in lines)]
        lines += [SpokenLine(quad) for quad in unread if looks_like_writing(crop(quad))]
    blocks = blocks_of(replace(line, clipped=bool(edges(line.quad))) for line in lines)
    signs = [Sign(block.rows, frozenset().union(*(edges(line.quad) for line in block.lines))) for block in blocks]
    return [with_glare(sign, frame, region) for sign in signs] if with_gaps else signs
