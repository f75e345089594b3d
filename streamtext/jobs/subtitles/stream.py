"""What `streamtext.subtitles` gives."""

import logging
import threading
from collections.abc import Callable, Generator

from streamtext.errors import SourceError
from streamtext.jobs.stream import JobStream, breaks_in, require_reader
from streamtext.jobs.subtitles.capture import Capture
from streamtext.jobs.subtitles.cues import Cue
from streamtext.jobs.subtitles.parts import findings_in, parts_of, stitched
from streamtext.jobs.subtitles.row import Row
from streamtext.settings import Settings
from streamtext.sources import Source

log = logging.getLogger(__name__)


class CueStream(JobStream[Cue]):
    """A recording gives its cues at its end, when all of it has shown what its subtitles are like."""

    def __init__(
        self, source: Source, settings: Settings, *, real_time: bool = False, keep_pictures: bool = False
    ) -> None:
        require_reader(settings, "subtitles")
        self._settings, self._real_time, self._keep_pictures = settings, real_time, keep_pictures
        self.parts = [] if real_time else parts_of(source)
        """If there are any, `read_parts` takes the place of `runner`."""
        self.capture = Capture(settings, source=source.name, live=source.live or real_time, keep_pictures=keep_pictures)
        super().__init__(source, settings, self.capture, real_time)

    def read_parts(
        self, cores: int = 1, progress: Callable[[float], None] | None = None, stopped: threading.Event | None = None
    ) -> None:
        """Fills `capture`. A damaged recording gives all that can be read, and then raises."""
        rows: list[Row] = []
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
            for index, found in enumerate(findings):
                rows = stitched(rows, found.rows, self.parts[index].start) if index else found.rows
                self.capture.picture = found.picture or self.capture.picture
                damage |= {found.damage: None} if found.damage else {}
                for warning in set(found.warnings) - said:
                    said.add(warning)
                    log.warning(warning)
        finally:
            self.capture.collector.add(sorted(rows, key=lambda row: row.end))
        if damage:
            raise SourceError("; ".join(damage))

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
