"""Photographs as the narrator's input. Nothing can be followed from one to the next, so each is read in full."""

from dataclasses import replace
from itertools import count

from streamtext.binarisation import quick_mask
from streamtext.event import Event, Line, Result
from streamtext.frame import Frame
from streamtext.geometry import straightened
from streamtext.pipeline.stills import PictureReader
from streamtext.recognition.view import MARGINS
from streamtext.settings import Settings


class Photographs:
    """A core for the runner, in which every line lasts for one frame."""

    def __init__(self, settings: Settings, source: str) -> None:
        self._reader, self._source = PictureReader(settings), source
        self._ids = count(1)
        self._time = -1.0
        self._shown: tuple[Event, ...] = ()

    def process(self, frame: Frame, /) -> Result:
        lines = self._reader.read(frame)
        is_animation, self._time = frame.time - self._time < 1, frame.time
        if is_animation and [line.text for line in lines] == [event.text for event in self._shown]:
            return Result(frame, (), ())  # or the text would be said again for every frame
        ended = self.finish()
        self._shown = tuple(self._appeared(line, frame) for line in lines)
        return Result(frame, self._shown, ended + self._shown, cut=True)

    def finish(self) -> tuple[Event, ...]:
        shown, self._shown = self._shown, ()
        return tuple(replace(event, type="ended", time=event.start + 1) for event in shown)

    def _appeared(self, line: Line, frame: Frame) -> Event:
        crop = straightened(frame.bgr, line.quad.padded(*MARGINS))
        return Event(
            type="appeared",
            source=self._source,
            id=next(self._ids),
            time=frame.time,
            start=frame.time,
            quad=line.quad,
            size=frame.box.size,
            text=line.text,
            confidence=line.confidence,
            unread=line.unread,
            crop=crop,
            mask=quick_mask(crop),
        )
