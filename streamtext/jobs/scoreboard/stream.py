"""What `streamtext.scoreboard` gives."""

from collections import deque
from collections.abc import Generator
from typing import Any

from streamtext.jobs.scoreboard.job import Scoreboard
from streamtext.jobs.scoreboard.layout import Layout
from streamtext.jobs.scoreboard.publisher import State
from streamtext.jobs.stream import JobStream, breaks_in, require_reader
from streamtext.settings import Settings
from streamtext.sources import Source


class StateStream(JobStream[State]):
    def __init__(
        self, source: Source, layout: Layout | None, settings: Settings, *, real_time: bool = False, **options: Any
    ) -> None:
        """`options` are those of `Scoreboard`."""
        require_reader(settings, "scoreboard")
        self.job = Scoreboard(layout, settings, live=real_time or not source.files(), **options)
        super().__init__(source, settings, self.job, real_time)

    def _run(self) -> Generator[State]:
        states = deque[State]()
        self.job.publisher.outputs.append(states.append)
        for stopped in breaks_in(self.runner):
            if stopped and self.runner.source.live:
                self.job.publisher.mark_stale()
            while states:
                yield states.popleft()
