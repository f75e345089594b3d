"""The synchronous core: a frame in, a result out."""

import math
from concurrent.futures import Executor
from copy import copy
from functools import partial
from typing import Any

from streamtext.detection import QuadFinder, create_detector
from streamtext.detection.activity import Activity
from streamtext.errors import UsageError
from streamtext.event import Event, Result, Track
from streamtext.frame import Frame
from streamtext.geometry import Image
from streamtext.pipeline.background import BackgroundTask
from streamtext.pipeline.policy import OVERLAYS, SCENE
from streamtext.pipeline.readers import create_cascade
from streamtext.pipeline.schedule import Schedule
from streamtext.pipeline.search import Search, region_of
from streamtext.recognition.evidence import Evidence
from streamtext.recognition.readers import CustomReader
from streamtext.settings import DetectorName, ReaderName, Settings
from streamtext.tracking.follower import Moment
from streamtext.tracking.tracker import Tracker

DEFAULT_INTERVAL = 1 / 30


class Pipeline:
    """Finds, follows and reads the text in a sequence of frames.

    `options` are the shared settings by name; `detector` and `reader` may also be objects of your own. The same frames
    always give the same events, unless an `executor` is given: searching and reading then run on it, and `process`
    never waits for them. With `overlays` it searches less and ends lines sooner, which suits captions and costs less.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        source: str = "frames",
        executor: Executor | None = None,
        overlays: bool = False,
        detector: DetectorName | QuadFinder | None = None,
        reader: ReaderName | CustomReader | None = None,
        **options: Any,
    ) -> None:
        options |= {name: part for name, part in (("detector", detector), ("reader", reader)) if isinstance(part, str)}
        if settings and options:
            raise UsageError("give either settings or options by name, not both")
        self._settings = settings = settings or Settings.load(**options)
        self._policy = policy = OVERLAYS if overlays else SCENE
        chosen = settings.detector if detector is None or isinstance(detector, str) else detector
        self._detector = create_detector(chosen, thorough=policy.thorough)
        self._cascade = create_cascade(settings, reader=None if isinstance(reader, str) else reader, wait=not executor)
        self._tracker = Tracker(source, policy.patience)
        self._search, self._second_pass = BackgroundTask(executor), BackgroundTask(executor)
        self._passes_at_once = None if executor is None else 2  # more would hold up the next search
        self._last: Frame | None = None
        self._interval = DEFAULT_INTERVAL
        self._tracks: tuple[Track, ...] = ()

    def process(self, picture: Image | Frame, time: float | None = None) -> Result:
        """`picture` is BGR or grey. Without a `time`, in seconds, frames are taken to come thirty a second."""
        frame = picture if isinstance(picture, Frame) else Frame.from_array(picture, self._time_for(time))
        last = self._last
        if not last or frame.time <= last.time - SCENE.patience or frame.luma.shape != last.luma.shape:
            self._end_all()
            self._activity = Activity(frame, region_of(frame, self._settings))
            self._schedule, self._settled = Schedule(self._settings.stride, self._policy.sweep), False
        elif frame.time > last.time:
            self._interval = frame.time - last.time
        self._last = frame
        return self._step(frame, self._activity)

    def finish(self) -> tuple[Event, ...]:
        """Ends the lines still in view. Call it after the last frame."""
        self._end_all()
        return self._report()

    def _step(self, frame: Frame, activity: Activity) -> Result:
        self._tracker.remember(frame)
        self._schedule.tick()
        activity.update(frame)
        self._settled &= not activity.moved
        if not self._settled:
            self._tracker.advance(activity)
        busy = self._search.collect() | self._second_pass.collect()
        busy |= self._search_if_due(frame, activity)
        if self._settled and not busy:  # a still picture costs no more for having a hundred lines in it
            return Result(frame, self._tracks, ())
        self._read_doubts_again()
        events = self._report()
        self._tracks, self._settled = self._tracker.tracks(), self._tracker.is_settled()
        return Result(frame, self._tracks, events, activity.cut)

    def _time_for(self, time: float | None) -> float:
        if time is None:
            return self._last.time + DEFAULT_INTERVAL if self._last else 0.0
        if not math.isfinite(time):
            raise UsageError(f"expected a finite time in seconds, got {time}")
        return time

    def _end_all(self) -> None:
        if last := self._last:
            self._search.collect(wait=True)
            self._second_pass.collect(wait=True)
            self._tracker.end_all(Moment(last.time + self._interval, last.captured or 0))
        self._last = None

    def _search_if_due(self, frame: Frame, activity: Activity) -> bool:
        if self._search.pending:
            return False
        due = self._schedule.take_regular(frame.time)
        if not (due or self._schedule.may_hurry(frame.time)):
            return False
        if due:
            self._tracker.request_looks(activity)
        areas = activity.take_areas(only_urgent=not (due and self._schedule.take_sweep(frame.time)))
        if not areas:
            return False
        if not due:
            self._schedule.hurried(frame.time)
        tracks = [track.snapshot() for track in self._tracker.tracklets.values()]
        search = Search(self._detector, copy(self._cascade), frame, region_of(frame, self._settings), tracks)
        self._search.start(partial(search.of, areas), self._tracker.take_in)
        return True

    def _read_doubts_again(self) -> None:
        if self._second_pass.pending:
            return
        tracks = self._tracker.tracklets.values()
        doubts = [(t, t.evidence) for t in tracks if t.is_worth_second_pass][: self._passes_at_once]

        def take_in(passes: list[Evidence]) -> None:
            for (track, _), evidence in zip(doubts, passes, strict=True):
                if track.evidence.holds(evidence.best_view):  # else the line has been read anew in the meantime
                    track.evidence = track.evidence.joined(evidence)

        if doubts:
            self._second_pass.start(lambda: [evidence.second_pass() for _, evidence in doubts], take_in)

    def _report(self) -> tuple[Event, ...]:
        events = self._tracker.report()
        for event in events:
            self._cascade.explain_unread(event.unread)
            if event.type == "appeared":
                self._cascade.remember(event.text)
                self._schedule.found_news()
        return events
