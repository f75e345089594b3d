"""The synchronous core: a frame in, a result out."""

import math
from collections.abc import Callable
from concurrent.futures import Executor
from copy import copy
from functools import partial
from typing import Any, Protocol

import cv2

from streamtext.detection import QuadFinder, create_detector
from streamtext.detection.cuts import Cuts
from streamtext.errors import UsageError
from streamtext.event import Event, Result
from streamtext.frame import Frame
from streamtext.geometry import Image
from streamtext.pipeline.background import BackgroundTask
from streamtext.pipeline.readers import create_recognizer
from streamtext.pipeline.search import Detectors, Search, known_lines, region_of
from streamtext.recognition.lattice import EVEN
from streamtext.recognition.readers import CustomReader
from streamtext.recognition.view import View
from streamtext.settings import DetectorName, ReaderName, Settings
from streamtext.tracking.evidence import Evidence
from streamtext.tracking.history import HISTORY_SECONDS, Moment
from streamtext.tracking.observation import Observation
from streamtext.tracking.policy import OVERLAYS, SCENE, Policy
from streamtext.tracking.scheduler import SOON, Scheduler
from streamtext.tracking.track import LineTrack
from streamtext.tracking.tracker import Tracker

DEFAULT_INTERVAL = 1 / 30
WORTH_REFINING = 0.3  # text probability
FEW_TRACKS = 4  # that cost less to compare than the whole picture does
MAX_STILL_DIFFERENCE = 8  # grey levels, at half size


class Core(Protocol):
    """What a runner needs of a `Pipeline`, or of a job that wraps one."""

    def process(self, frame: Frame, /) -> Result: ...

    def finish(self) -> tuple[Event, ...]: ...


class Pipeline:
    """Text detection, tracking and recognition on a sequence of frames.

    Args:
        settings: The shared settings. Leave it out to give them by name, as `options`.
        source: The name in the events.
        executor: Runs detection and recognition, so that `process` never waits for them. Without one, the same frames
            always give the same events.
        overlays: Expect text that is drawn over the picture, such as captions. That costs less.
        detector: A name, or an object of your own.
        reader: The same, for the recognizer.
        policy: For jobs: in place of `overlays`, all that is expected of the text.
        on_end: For jobs: is given each track as it ends, with its evidence.
        wait_for_models: Whether a frame may wait for a download. It never does if there is an `executor`.

    Raises:
        UsageError: If a setting is wrong.

    Example:
        >>> pipeline = Pipeline(reader="builtin")
        >>> events = [event for picture in pictures for event in pipeline.process(picture).events]
        >>> events += pipeline.finish()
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
        policy: Policy | None = None,
        on_end: Callable[[LineTrack], object] = id,
        wait_for_models: bool = True,
        **options: Any,
    ) -> None:
        options |= {name: part for name, part in (("detector", detector), ("reader", reader)) if isinstance(part, str)}
        if settings and options:
            raise UsageError("give either settings or options by name, not both")
        self._settings = settings = settings or Settings.load(**options)
        self._policy = policy = policy or (OVERLAYS if overlays else SCENE)
        self._detectors = Detectors(
            *(create_detector(detector or settings.detector, still=still) for still in (False, True))
        )
        own_reader = None if isinstance(reader, str) else reader
        self.recognizer = create_recognizer(settings, reader=own_reader, wait=wait_for_models and not executor)
        self.tracker = Tracker(source, policy, on_end)
        self._search, self._refinement = BackgroundTask(executor), BackgroundTask(executor)
        self._max_refined_at_once = None if executor is None else 2  # more would hold up the next search
        self._last: Result | None = None
        self._interval = DEFAULT_INTERVAL

    def process(self, picture: Image | Frame, time: float | None = None) -> Result:
        """Takes the next frame, and gives the texts in view and the events since the last call.

        Args:
            picture: A BGR or grey array of bytes, which may be reused afterwards; or a `Frame`.
            time: In seconds. Without it, frames are taken to come thirty a second.

        Raises:
            UsageError: If the array has another shape or type, or the region lies outside it.
        """
        frame = picture if isinstance(picture, Frame) else Frame.from_array(picture, self._time_for(time))
        last, events = self._last and self._last.frame, tuple[Event, ...]()
        if not last or frame.time <= last.time - HISTORY_SECONDS or frame.luma.shape != last.luma.shape:
            events = self.finish()
            self._restart(frame)
        elif frame.time > last.time:
            self._interval = frame.time - last.time
        self._last = self._step(frame, events)
        return self._last

    def finish(self) -> tuple[Event, ...]:
        """Ends the lines still in view, and gives their events. Call it after the last frame."""
        if not self._last:
            return ()
        last, self._last = self._last.frame, None
        self._search.collect(wait=True)
        self._refinement.collect(wait=True)
        return self._explained(self.tracker.finish(Moment(last.time + self._interval, last.captured or 0)))

    def _restart(self, frame: Frame) -> None:
        self._region = region_of(frame, self._settings)
        self._scheduler = Scheduler(frame, self._region, self._policy, self._settings.stride)
        self._cuts = Cuts()
        self._still: Image | None = None

    def _step(self, frame: Frame, events: tuple[Event, ...]) -> Result:
        tracker = self.tracker
        is_still = (
            self._still is not None and cv2.norm(frame.level(1), self._still, cv2.NORM_INF) < MAX_STILL_DIFFERENCE
        )
        tracker.predict(frame, has_changed=not is_still)
        has_news = self._search.collect() | self._refinement.collect()
        has_news |= self._search_if_due(frame)
        if is_still and self._last and not has_news:  # a still picture costs no more for having a hundred lines in it
            return Result(frame, self._last.tracks, (), tentative=self._last.tentative)
        unrefined = self._refine(frame.time)
        for ticker in [] if self._policy.reads_tickers else tracker.end_tickers():
            self._scheduler.ignore_ticker(ticker.quad, frame)
        events += self._explained(tracker.report(unrefined))
        is_settled = len(tracker.tracks) > FEW_TRACKS and all(
            track.is_at_rest and frame.time - track.evidence.grown_at > SOON for track in tracker.tracks
        )
        self._still = frame.level(1) if is_settled else None
        cut = self._cuts.is_cut(frame)
        return Result(frame, tracker.in_view(reported=True), events, cut, tracker.in_view(reported=False))

    def _time_for(self, time: float | None) -> float:
        if time is None:
            return self._last.frame.time + DEFAULT_INTERVAL if self._last else 0.0
        if not math.isfinite(time):
            raise UsageError(f"expected a finite time in seconds, got {time}")
        return time

    def _search_if_due(self, frame: Frame) -> bool:
        tracks = self.tracker.tracks
        if self._search.pending or not (request := self._scheduler.update(frame, tracks)):
            return False
        ranked = sorted(tracks, key=lambda track: -track.evidence.best.letters)
        legible = (track.quad for track in ranked if track.id and track.evidence.best.legibility > EVEN)
        search = Search(
            detectors=self._detectors,
            recognizer=copy(self.recognizer),
            policy=self._policy,
            frame=frame,
            region=self._region,
            legible={quad: quad.box for quad in legible},
            known=known_lines(tracks, frame.time),
            earlier=[self.tracker.history.at(frame.time - ago) for ago in (SOON, SOON / 2)],
            request=request,
        )
        self._search.start(search.run, partial(self.tracker.update, frame, sought=request.sought))
        return True

    def _due_for_refinement(self, now: float) -> dict[LineTrack, Observation]:
        """The slower recognizers wait while a second look may settle an unconfirmed line, and while a line grows."""
        due = {}
        for track in self.tracker.tracks if self._policy.refines and self.recognizer.can_refine else ():
            evidence = track.evidence
            if not (seen := evidence.next_to_refine):
                continue
            is_last_chance = track.lost_at and evidence.probability > WORTH_REFINING
            is_growing = evidence.refinements and now - evidence.grown_at < SOON
            if is_last_chance or (not is_growing and (evidence.count > 1 or self.tracker.is_confirmed(track))):
                due[track] = seen
        return due

    def _refine(self, now: float) -> set[LineTrack]:
        """Gives the tracks whose best view is still waiting for it."""
        due = self._due_for_refinement(now)
        if due and not self._refinement.pending:
            self._start_refining([(track.evidence, seen) for track, seen in due.items()])
            due = self._due_for_refinement(now)
        return {track for track, seen in due.items() if track.evidence.best is seen}

    def _start_refining(self, due: list[tuple[Evidence, Observation]]) -> None:
        chosen = sorted(due, key=lambda pair: pair[0].refinements)[: self._max_refined_at_once]

        def take_in(views: list[View]) -> None:
            for (evidence, observation), view in zip(chosen, views, strict=True):
                evidence.take_refined(observation, view)

        self._refinement.start(lambda: [self.recognizer.refine(seen.view) for _, seen in chosen], take_in)

    def _explained(self, events: tuple[Event, ...]) -> tuple[Event, ...]:
        for event in events:
            if self._policy.refines:
                self.recognizer.explain_unread(event.unread)
            if event.type == "appeared" and (track := next((t for t in self.tracker.tracks if t.id == event.id), None)):
                self._scheduler.note_new(track)
                if track.evidence.probability > EVEN:
                    self.recognizer.remember(event.text)
        return events
