"""The synchronous core: a frame in, a result out."""

import math
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import Any

from streamtext.detection import create_detector
from streamtext.detection.activity import Activity
from streamtext.detection.overlays import OverlayActivity
from streamtext.errors import UsageError
from streamtext.event import Event, Result, Track
from streamtext.frame import Frame
from streamtext.geometry import Image
from streamtext.pipeline.background import BackgroundTask
from streamtext.pipeline.readers import create_cascade
from streamtext.pipeline.schedule import Schedule
from streamtext.pipeline.search import Search, region_of
from streamtext.recognition.evidence import Evidence
from streamtext.settings import Settings
from streamtext.tracking.overlays import OverlayTracker
from streamtext.tracking.sighting import Known
from streamtext.tracking.subject import Moment
from streamtext.tracking.tracker import PATIENCE, Tracker

DEFAULT_INTERVAL = 1 / 30


class Pipeline:
    """Finds, follows and reads the text in a sequence of frames.

    `options` are the shared settings by name. The same frames always give the same events, unless an `executor`
    is given: searching and reading then run on it, and `process` never waits for them. With `overlays` it looks only
    for level text that is switched on and stands still, as subtitles do, which costs far less.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        source: str = "frames",
        executor: Executor | None = None,
        overlays: bool = False,
        **options: Any,
    ) -> None:
        if settings and options:
            raise UsageError("give either settings or options by name, not both")
        self._settings = settings or Settings.load(**options)
        self._detector = create_detector(self._settings.detector, thorough=not overlays)
        self._cascade = create_cascade(self._settings, wait=executor is None)
        self._tracker = OverlayTracker(source) if overlays else Tracker(source)
        self._overlays = overlays
        self._search, self._review = BackgroundTask(executor), BackgroundTask(executor)
        self._reviews_at_once = None if executor is None else 2  # more would hold up the next search
        self._activity: Activity | None = None
        self._last: Frame | None = None
        self._interval = DEFAULT_INTERVAL
        self._schedule = Schedule(self._settings.stride, sparing=overlays)
        self._tracks: tuple[Track, ...] = ()
        self._settled = False

    def process(self, picture: Image | Frame, time: float | None = None) -> Result:
        """`picture` is BGR or grey. Without a `time`, in seconds, frames are taken to come thirty a second."""
        frame = picture if isinstance(picture, Frame) else Frame.from_array(picture, self._time_for(time))
        last = self._last
        if last and (frame.time <= last.time - PATIENCE or frame.luma.shape != last.luma.shape):
            self._start_over()
        elif last and frame.time > last.time:
            self._interval = frame.time - last.time
        repeats = self._activity.repeats(last, frame) if last and self._activity else []
        earlier = tuple(event for repeat in repeats for event in self._step(repeat).events)
        self._last, result = frame, self._step(frame)
        return replace(result, events=earlier + result.events) if earlier else result

    def finish(self) -> tuple[Event, ...]:
        """Ends the lines still in view. Call it after the last frame."""
        self._start_over()
        return self._report(math.inf)

    def _step(self, frame: Frame) -> Result:
        watch = OverlayActivity if self._overlays else Activity
        activity = self._activity = self._activity or watch(frame, region_of(frame, self._settings))
        self._tracker.remember(frame)
        self._schedule.tick()
        waiting = self._search.pending or self._review.pending
        if not waiting and activity.may_skip(frame) and self._tracker.all_in_place(frame):
            return Result(frame, self._tracks, ())
        activity.update(frame)
        self._settled &= not activity.moved
        if not self._settled:
            self._tracker.advance(frame, self._interval, activity)
        busy = self._search.collect() | self._review.collect()
        busy |= self._search_if_due(frame, activity)
        if self._settled and not busy:  # a still picture costs no more for having a hundred lines in it
            return Result(frame, self._tracks, ())
        self._review_doubts(frame.time)
        events = self._report(frame.time)
        self._tracks = self._tracker.tracks()
        self._settled = self._tracker.is_settled(frame.time)
        return Result(frame, self._tracks, events, activity.cut)

    def _time_for(self, time: float | None) -> float:
        if time is None:
            return self._last.time + DEFAULT_INTERVAL if self._last else 0.0
        if not math.isfinite(time):
            raise UsageError(f"expected a finite time in seconds, got {time}")
        return time

    def _start_over(self) -> None:
        if last := self._last:
            self._search.collect(wait=True)
            self._review.collect(wait=True)
            self._tracker.end_all(Moment(last.time + self._interval, last.captured or 0))
        self._last = self._activity = None
        self._schedule = Schedule(self._settings.stride, sparing=self._overlays)
        self._settled = False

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
        known = [Known.of(subject) for subject in self._tracker.subjects]
        region = region_of(frame, self._settings)
        search = Search(self._detector, self._cascade, frame, region, known, activity.screen(), self._overlays)
        self._search.start(partial(search.of, areas), partial(self._tracker.take_in, frame))
        return True

    def _review_doubts(self, now: float) -> None:
        if self._review.pending:
            return
        doubts = [(s, s.evidence) for s in self._tracker.subjects if s.is_worth_review(now)][: self._reviews_at_once]

        def take_in(reviews: list[Evidence]) -> None:
            for (subject, _), review in zip(doubts, reviews, strict=True):
                subject.add_review(review)

        if doubts:
            self._review.start(lambda: [evidence.second_pass() for _, evidence in doubts], take_in)

    def _report(self, now: float) -> tuple[Event, ...]:
        events = self._tracker.report(now)
        for event in events:
            aside = self._overlays and self._last and not event.box.x0 < self._last.box.centre[0] < event.box.x1
            self._cascade.explain_unread(None if aside else event.unread)  # there, it is no subtitle that goes unread
            if event.type == "appeared":
                self._schedule.found_news()
        return events
