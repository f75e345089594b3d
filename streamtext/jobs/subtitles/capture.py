"""The subtitle job's core: frames in, and cues out."""

import math
from itertools import count
from typing import Literal

from streamtext.detection import create_detector
from streamtext.event import Event, Result, Track
from streamtext.frame import Frame
from streamtext.geometry import Box
from streamtext.jobs.subtitles.collector import Collector
from streamtext.jobs.subtitles.cues import Cue, in_reading_order
from streamtext.jobs.subtitles.finder import RowFinder
from streamtext.jobs.subtitles.lane import LAG
from streamtext.jobs.subtitles.row import Row
from streamtext.jobs.subtitles.segment import Segment
from streamtext.jobs.subtitles.selection import SHORTEST
from streamtext.pipeline.readers import create_cascade
from streamtext.pipeline.search import region_of
from streamtext.settings import Settings


class Capture:
    """Give it to a `Runner` as its core, or call `process` with each frame and then `finish`.

    For a file, call `take_cues` once at the end, when the whole of it has shown what its subtitles are like.
    For a `live` source, call it as often as you like. Only then do the results hold tracks and events, for a page.
    """

    def __init__(
        self, settings: Settings, *, source: str = "frames", live: bool = False, keep_pictures: bool = False
    ) -> None:
        self._settings, self._source, self._live, self._keep_pictures = settings, source, live, keep_pictures
        self._detector = create_detector(settings.detector)
        self._cascade = create_cascade(settings, wait=not live)
        self.collector = Collector(anywhere=bool(settings.region), live=live)
        self._finder: RowFinder | None = None
        self._last: Frame | None = None
        self._interval = 1 / 30
        self._tracks: dict[Segment, Track] = {}
        self._ids = count(1)
        self._current: tuple[tuple[Track, ...], list[str]] = (), []
        self.unread = self.doubtful = 0
        """How many of the cues given so far were not read in full, and how many more are probably misread."""

    @property
    def picture(self) -> Box:
        return self.collector.selection.picture

    @picture.setter
    def picture(self, box: Box) -> None:
        self.collector.selection.picture = box

    @property
    def left_out(self) -> list[Cue]:
        """Text that stood still but was not taken for subtitles, as far as `take_cues` has come."""
        return list(self.collector.left_out)

    def process(self, frame: Frame) -> Result:
        last, events = self._last, tuple[Event, ...]()
        if last and (frame.time < last.time - LAG or frame.luma.shape != last.luma.shape):
            events = self.finish()
        elif last and frame.time > last.time:
            self._interval = frame.time - last.time
            if self._finder and self._interval > SHORTEST:  # a cue may have had just that one frame
                self._finder.process(Frame(last.luma, last.time + SHORTEST / 2, lambda: last.bgr), sweep=True)
        if self._finder is None:
            region, stride = region_of(frame, self._settings), self._settings.stride
            self._finder = RowFinder(frame, region, self._detector, self._cascade, stride)
        self._last, self.picture = frame, frame.box
        self._finder.process(frame)
        self.collector.add(self._finder.take_rows(frame.time, with_pictures=self._keep_pictures))
        events += self._events(self._finder.segments) if self._live else ()
        return Result(frame, tuple(self._tracks.values()), events)

    def finish(self) -> tuple[Event, ...]:
        """Ends the lines still in view. Call it after the last frame."""
        if self._finder and self._last:
            for segment in self._finder.segments:
                segment.catch_up()
                segment.end = min(segment.end, self._last.time + self._interval)
            self.collector.add(self._finder.take_rows(math.inf, with_pictures=self._keep_pictures))
        self._finder = self._last = None
        return self._events([])

    def current(self) -> list[str]:
        """The rows now in view that look like subtitles."""
        if (tracks := tuple(self._tracks.values())) != self._current[0]:
            rows = self.collector.selection.subtitles_among(sorted(self._undecided(), key=lambda row: row.start))
            now = self._last.time if self._last else math.inf
            self._current = tracks, [row.text for row in in_reading_order(rows) if row.text and row.end > now]
        return self._current[1]

    def take_cues(self, *, final: bool) -> list[Cue]:
        """The cues that can no longer change, each given once."""
        if final or self._last is None:
            cues = self.collector.take_cues()
        else:
            cues = self.collector.take_cues(self._undecided(), self._last.time) if self.collector.has_news else []
        self.unread += sum(cue.unread for cue in cues)
        self.doubtful += sum(cue.confidence < 0.5 and not cue.unread for cue in cues)
        return cues

    def _undecided(self) -> list[Row]:
        if not (self._finder and self._last):
            return []
        soon = self._last.time + 2 * SHORTEST
        segments = (segment for lane in self._finder.lanes for segment in lane.segments)
        return [Row.so_far(segment, segment.start, min(segment.end, soon)) for segment in segments]

    def _events(self, segments: list[Segment]) -> tuple[Event, ...]:
        """Each segment is a track."""
        events = [self._event("ended", gone, gone.end) for gone in self._tracks if gone not in segments]
        self._tracks = {segment: track for segment, track in self._tracks.items() if segment in segments}
        for segment in segments:
            known, view, reading = self._tracks.get(segment), segment.evidence.best_view, segment.evidence.reading
            if known is None or known.crop is not view.strip or known.text != reading.text:
                self._tracks[segment] = Track(
                    quad=segment.placement.quad,
                    text=reading.text,
                    confidence=reading.confidence,
                    unread=reading.unread,
                    id=known.id if known else next(self._ids),
                    start=segment.start,
                    crop=view.strip,
                    mask=view.mask,
                )
                events += [] if known else [self._event("appeared", segment, segment.start)]
        return tuple(events)

    def _event(self, kind: Literal["appeared", "ended"], segment: Segment, time: float) -> Event:
        track = self._tracks[segment]
        fields = {name: getattr(track, name) for name in track.__dataclass_fields__}
        captured = segment.captured and segment.captured + time - segment.start
        return Event(type=kind, source=self._source, time=time, captured=captured, **fields)
