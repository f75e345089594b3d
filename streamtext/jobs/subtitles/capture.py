"""The subtitle job's core: frames in, and cues out."""

import math

from streamtext.event import Event, Result, Track
from streamtext.frame import Frame
from streamtext.geometry import Box, Image
from streamtext.jobs.subtitles.collector import Collector
from streamtext.jobs.subtitles.cues import Cue, in_reading_order
from streamtext.jobs.subtitles.lane import Run, best_runs, lanes_of
from streamtext.jobs.subtitles.row import Row
from streamtext.jobs.subtitles.segment import Segment
from streamtext.pipeline.core import Pipeline
from streamtext.recognition.lattice import EVEN
from streamtext.settings import Settings
from streamtext.tracking.policy import SUBTITLES
from streamtext.tracking.track import LineTrack

LAG_SECONDS = 1.3  # after which no later frame changes a row
PICTURE_MARGINS = 1.2, 0.25  # line heights: enough to show a mark that was missed


class Capture:
    """Give it to a `Runner` as its core, or call `process` with each frame and then `finish`.

    For a file, call `take_cues` once at the end, when the whole of it has shown what its subtitles are like.
    For a `live` source, call it as often as you like.
    """

    def __init__(
        self, settings: Settings, *, source: str = "frames", live: bool = False, keep_pictures: bool = False
    ) -> None:
        self._pipeline = Pipeline(
            settings, source=source, policy=SUBTITLES, on_end=self._keep, wait_for_models=not live
        )
        self._keep_pictures = keep_pictures
        self.collector = Collector(
            anywhere=bool(settings.region), only_known_scripts=bool(settings.language), live=live
        )
        self._ended: list[Segment] = []
        """Those that are in no row yet."""
        self._now, self._decide_at = 0.0, math.inf
        self._shown: tuple[Track, ...] = ()
        self._current: tuple[list[str | None], list[str]] = [], []
        self.unread = self.doubtful = 0
        """How many of the cues given so far were not read in full, and how many more are probably misread."""

    @property
    def picture(self) -> Box:
        return self.collector.picture

    @picture.setter
    def picture(self, box: Box) -> None:
        self.collector.picture = box

    @property
    def left_out(self) -> list[Cue]:
        """Text that was not taken for subtitles, as far as `take_cues` has come."""
        return list(self.collector.left_out)

    def process(self, frame: Frame) -> Result:
        result = self._pipeline.process(frame)
        has_jumped_back = frame.time < self._now - LAG_SECONDS
        self._now, self._shown, self.picture = frame.time, result.tracks, frame.box
        if has_jumped_back or frame.time >= self._decide_at:
            self._make_rows(math.inf if has_jumped_back else frame.time - LAG_SECONDS)
        return result

    def finish(self) -> tuple[Event, ...]:
        """Ends the lines still in view. Call it after the last frame."""
        events, self._shown = self._pipeline.finish(), ()
        self._make_rows(math.inf)
        return events

    def current(self) -> list[str]:
        """The rows now in view that look like subtitles."""
        if (texts := [track.text for track in self._shown]) != self._current[0] or self.collector.has_news:
            rows = self.collector.subtitles_among([*self.collector.rows, *self._undecided()])
            in_view = [row for row in rows if row.end > self._now]
            self._current = texts, [row.text for row in in_reading_order(in_view) if row.text]
        return self._current[1]

    def take_cues(self, *, final: bool) -> list[Cue]:
        """The cues that can no longer change, each given once."""
        if final:
            cues = self.collector.take_cues()
        else:
            cues = self.collector.take_cues(self._undecided(), self._now) if self.collector.has_news else []
        self.unread += sum(cue.unread for cue in cues)
        self.doubtful += sum(cue.confidence < EVEN and not cue.unread for cue in cues)
        return cues

    def _keep(self, track: LineTrack) -> None:
        assert track.start and track.end
        if track.end > track.start:
            picture = self._picture_of(track) if self._keep_pictures else None
            self._ended.append(Segment.of(track, track.end.time, picture))
            self._decide_at = min(self._decide_at, track.end.time + LAG_SECONDS)

    def _picture_of(self, track: LineTrack) -> Image:
        frame = self._pipeline.tracker.history.at(track.unchanged_at)
        if frame.time > track.unchanged_at or track.sighting_at(frame.time).comparison.gain < 0.9:
            return track.evidence.best.view.crop
        colour, inside = frame.bgr_around(track.sighting_at(frame.time).quad.padded(*PICTURE_MARGINS))
        return colour[inside.box.slices].copy()

    def _runs(self) -> list[Run]:
        """Of the segments that have ended, and of the open tracks, which are taken to last a little longer."""
        tracks = (track for track in self._pipeline.tracker.tracks if track.id)
        ends = {track: track.lost_at.time if track.lost_at else self._now + LAG_SECONDS / 2 for track in tracks}
        segments = [*self._ended, *(Segment.of(track, end) for track, end in ends.items())]
        return [run for lane in lanes_of(segments) for run in best_runs(lane)]

    def _make_rows(self, until: float) -> None:
        ended = set(self._ended)
        runs = [run for run in self._runs() if ended.issuperset(run.segments) and run.segments[-1].end <= until]
        runs.sort(key=lambda run: run.segments[-1].end)
        self.collector.add(map(self._row_of, runs))
        done = {segment for run in runs for segment in run.segments}
        self._ended = [segment for segment in self._ended if segment not in done]
        later = (segment.end + LAG_SECONDS for segment in self._ended if segment.end > until)
        self._decide_at = min(later, default=math.inf)

    def _row_of(self, run: Run) -> Row:
        """Careful reading is slow, so it is kept for the rows that may be subtitles."""
        row = Row.of(run, None)
        return Row.of(run, self._pipeline.recognizer) if self.collector.is_promising(row) else row

    def _undecided(self) -> list[Row]:
        return [Row.of(run, None) for run in self._runs()]
