"""Reading a page with a camera: advice until all of it is in view and sharp, then one reading of the best frames."""

import math
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from statistics import median

import cv2
import numpy as np

from streamtext.event import Line
from streamtext.frame import Frame
from streamtext.geometry import Box, Quad, overlaps
from streamtext.jobs.speech import guidance
from streamtext.jobs.speech.document import Document, signs_of
from streamtext.jobs.speech.guidance import Advice, locator
from streamtext.jobs.speech.optics import glare_in, is_dark, paper_under, sharpness, speed_of
from streamtext.jobs.speech.sign import CLEAR
from streamtext.jobs.speech.utterance import Utterance
from streamtext.pipeline.search import detect_in
from streamtext.pipeline.stills import PictureReader
from streamtext.recognition.lattice import EVEN
from streamtext.settings import Settings
from streamtext.tracking.edges import EDGES, rooms

NO_TEXT, BLURRED = "No text in view.", "Blurred. Hold still, a little further away."
INTERVAL = 0.25  # seconds between two looks
GOOD_LOOKS = 4  # in a row, before the page is read
MOST_READ = 3  # frames
REMINDER = 4.0  # seconds before the same advice is given again
MARGIN, PAPER_MARGIN = 0.5, 3.0  # line heights that must be clear: in any case, and where the paper goes on
SMALLEST = 12  # pixels of a line
FILLING = 0.8  # of the picture; a page that spans so much would be cut off if the camera came closer
SHARP = 0.8  # the `sharpness` under which lines begin to be lost


class PageScan:
    def __init__(self, settings: Settings) -> None:
        self.document: Document | None = None
        self.finished = False
        self._settings, self._advice = settings, Advice(REMINDER)
        self._good: list[tuple[float, Frame]] = []
        self._latest: tuple[Frame, Box] | None = None
        self._looked_at = -math.inf
        self._reading: Future[Document] | None = None
        self._told = False

    def observe(self, frame: Frame, region: Box) -> None:
        previous, self._latest = self._latest, (frame, region)
        if self._reading or frame.time - self._looked_at < INTERVAL:
            return
        self._looked_at = frame.time
        quads = [each.quad for each in detect_in(locator(), frame, region) if each.score >= EVEN]
        focus = sharpness(frame, quads)
        fault = fault_in(frame, region, quads) or (BLURRED if focus < SHARP else None)
        if fault and previous and speed_of(previous[0], frame) > guidance.SWINGING:
            fault = guidance.HOLD_STILL
        self._advice.note(fault, frame.time)
        self._good = [] if fault else [*self._good, (focus, frame)]
        if len(self._good) == GOOD_LOOKS:
            self.shoot()

    def shoot(self) -> None:
        """Reads what it has, on a thread of its own, so that the picture goes on."""
        if self._latest and not self._reading:
            frame, region = self._latest
            frames = [each for _, each in sorted(self._good, key=lambda good: -good[0])[:MOST_READ]] or [frame]
            worker = ThreadPoolExecutor(1, "streamtext-page")
            self._reading = worker.submit(read_page, frames, region, self._settings)
            worker.shutdown(wait=False)

    def next(self) -> Utterance | None:
        if not self._reading:
            return Utterance("guidance", advice) if (advice := self._advice.take()) else None
        if not self._told:
            self._told = True
            return Utterance("reply", "Got it. Reading.")
        if not self._reading.done():
            return None
        count, self.finished = len(self._reading.result().paragraphs), True
        self.document = self._reading.result() if count else None
        return Utterance("reply", f"{count} paragraph{'s' * (count > 1)}." if count else "No text was found.")


def fault_in(frame: Frame, region: Box, quads: list[Quad]) -> str | None:
    if is_dark(frame, region):
        return guidance.TOO_DARK
    if not quads:
        return NO_TEXT
    text, height = Box.around(quad.box for quad in quads), median(quad.height for quad in quads)
    boxes = [quad.box for quad in quads]
    beyond, span = paper_under(frame, region, boxes)
    room = dict(zip(EDGES, rooms(text, region), strict=True))
    cut = {edge for edge in EDGES if room[edge] < height * (PAPER_MARGIN if edge in beyond else MARGIN)}
    # Paper that runs off one side only may hold more after a space, and there is room to move that way.
    for pair in EDGES[:2], EDGES[2:]:
        if len(lone := beyond.intersection(pair)) == 1 and not cut.intersection(pair):
            cut |= lone
    if cut:
        return guidance.cut_off(cut, "Page")
    if height < SMALLEST and (beyond or span < FILLING):
        return guidance.TOO_FAR
    return guidance.GLARE if glare_in(frame, region, boxes) else None


def read_page(frames: list[Frame], region: Box, settings: Settings) -> Document:
    """The first frame is read. The others are read only while lines are in doubt, and only better those."""
    reader, (best, *others) = PictureReader(settings), frames
    lines = reader.read(best)
    for frame in others:
        if frame.box == best.box and not all(line.confidence >= CLEAR for line in lines):
            (x, y), _ = cv2.phaseCorrelate(*(each.level(1).astype(np.float32) for each in (frame, best)))
            lines = bettered(lines, [replace(line, quad=line.quad.moved(2 * x, 2 * y)) for line in reader.read(frame)])
    return Document(signs_of(lines, best, region, with_gaps=True))


def bettered(lines: list[Line], others: list[Line]) -> list[Line]:
    """Each line, or a surer reading of the same stretch."""
    shares = overlaps([line.quad for line in lines], [line.quad for line in others])
    chosen = []
    for line, row in zip(lines, shares, strict=True):
        rivals = (others[index] for index in np.flatnonzero(row > 0.6))
        alike = (rival for rival in rivals if abs(rival.quad.length - line.quad.length) < line.quad.height)
        chosen.append(replace(max(line, *alike, line, key=lambda each: each.confidence), quad=line.quad))
    return chosen
