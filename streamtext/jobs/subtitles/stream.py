"""What `streamtext.subtitles` gives."""

from collections.abc import Generator

from streamtext.jobs.stream import JobStream, breaks_in, require_reader
from streamtext.jobs.subtitles.capture import Capture
from streamtext.jobs.subtitles.cues import Cue
from streamtext.settings import Settings
from streamtext.sources import Source


class CueStream(JobStream[Cue]):
    """A recording gives its cues at its end, when all of it has shown what its subtitles are like."""

    def __init__(
        self, source: Source, settings: Settings, *, real_time: bool = False, keep_pictures: bool = False
    ) -> None:
        require_reader(settings, "subtitles")
        self._real_time = real_time
        self.capture = Capture(settings, source=source.name, live=source.live or real_time, keep_pictures=keep_pictures)
        super().__init__(source, settings, self.capture, real_time)

    def _run(self) -> Generator[Cue]:
        for stopped in breaks_in(self.runner):
            if stopped or self._real_time or self.runner.source.live:
                yield from self.capture.take_cues(final=stopped)
