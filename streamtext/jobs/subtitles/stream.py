"""What `streamtext.subtitles` gives."""

import logging
import math
import threading
from collections.abc import Callable, Generator

from streamtext.errors import SourceError, StreamtextError
from streamtext.jobs.stream import JobStream, breaks_in, require_reader
from streamtext.jobs.subtitles.capture import Capture
from streamtext.jobs.subtitles.cues import Cue
from streamtext.jobs.subtitles.parts import findings_in, parts_of, stitched
from streamtext.jobs.subtitles.row import Row
from streamtext.settings import Settings
from streamtext.sources import Source

log = logging.getLogger(__name__)


class CueStream(JobStream[Cue]):
    """A recording gives its cues at its end, when all of it has shown what its subtitles are like.

    A long one is read `in_parts`, which other processes can share, unless that is turned off.
    """

    def __init__(
        self,
        source: Source,
        settings: Settings,
        *,
        real_time: bool = False,
        keep_pictures: bool = False,
        in_parts: bool = True,
    ) -> None:
        require_reader(settings, "subtitles")
        self._settings, self._real_time, self._keep_pictures = settings, real_time, keep_pictures
        self.parts = parts_of(source) if in_parts and not real_time else []
        """If there are any, `read_parts` takes the place of `runner`."""
        self.capture = Capture(settings, source=source.name, live=source.live or real_time, keep_pictures=keep_pictures)
        super().__init__(source, settings, self.capture, real_time)

    def read_parts(
        self, cores: int = 1, progress: Callable[[float], None] | None = None, stopped: threading.Event | None = None
    ) -> None:
        """Fills `capture`. If the recording is damaged or reading is `stopped`, it keeps what was read, then raises."""
        rows: list[Row] = []
        spans: list[tuple[float, float]] = []
        damage: dict[str, None] = {}
        said: set[str] = set()
        findings = findings_in(
            self.parts,
            self._settings,
            keep_pictures=self._keep_pictures,
            cores=cores,
            progress=progress or (lambda _: None),
            stopped=stopped or threading.Event(),
        )
        try:
            for part, found in zip(self.parts, findings, strict=True):
                cut_off = spans[-1][1] if spans else part.start
                if found.reached > max(cut_off, part.start):
                    rows = stitched(rows, found.rows, part.start, cut_off)
                    since = spans.pop()[0] if spans and cut_off >= part.start else part.start
                    spans.append((since, found.reached))
                self.capture.picture = found.picture or self.capture.picture
                damage |= {found.damage: None} if found.damage else {}
                for warning in set(found.warnings) - said:
                    said.add(warning)
                    log.warning(warning)
        finally:
            self.capture.collector.add(sorted(rows, key=lambda row: row.end))
        problems = [*damage, *filter(None, [self._stop_message(spans)])]
        if problems:
            raise (SourceError if damage else StreamtextError)("; ".join(problems))

    def _stop_message(self, spans: list[tuple[float, float]]) -> str | None:
        """Names the `spans` of time that were read, unless they are the whole recording."""
        start, end = self.parts[0].start, self.parts[-1].end
        reached = spans[0][1] if spans and spans[0][0] == start else start
        if reached == end:
            return None
        later = [
            f"from {since:.1f} s to " + ("the end" if until == math.inf else f"{until:.1f} s")
            for since, until in spans
            if since > start
        ]
        message = f"stopped at {reached:.1f} s of {self.runner.source.name}; what was read is kept"
        return f"{message}, also {', '.join(later)}" if later else message

    def _run(self) -> Generator[Cue]:
        if self.parts:
            try:
                self.read_parts()
            except SourceError:
                yield from self.capture.take_cues(final=True)
                raise
            yield from self.capture.take_cues(final=True)
            return
        for stopped in breaks_in(self.runner):
            if stopped or self._real_time or self.runner.source.live:
                yield from self.capture.take_cues(final=stopped)
