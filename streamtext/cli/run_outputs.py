"""The outputs of `streamtext run`: some are shared by all sources, and some each has to itself."""

import logging
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

from streamtext.cli.options import STANDARD_OUTPUT
from streamtext.cli.terminal import printable
from streamtext.errors import UsageError
from streamtext.event import Result
from streamtext.jobs.search.recorder import Recorder
from streamtext.jobs.search.store import Index
from streamtext.outputs.crops import CropFolder
from streamtext.outputs.destinations import Destinations, counted
from streamtext.outputs.event_log import EventLog
from streamtext.outputs.kinds import LOG, VIDEO
from streamtext.pipeline.runner import Output
from streamtext.sources import Source

if TYPE_CHECKING:
    from streamtext.server import Server
    from streamtext.server.health import Delivery

log = logging.getLogger(__name__)

DAY_SECONDS = 86400


class EventCount:
    """An output that counts one source's events."""

    def __init__(self) -> None:
        self.by_type = Counter[str]()

    def __call__(self, result: Result) -> None:
        for event in result.events:
            self.by_type[event.type] += 1


def announce_found(result: Result) -> None:
    """An output that makes each `found` event stand out on a terminal, with a line in reverse video."""
    for event in result.events:
        if event.type == "found":
            found = click.style(printable(f" found {event.phrase} "), bold=True, reverse=True)
            log.info("%s %s", found, printable(f"in {event.source} at {event.time:.1f} s: {event.text}"))


class RunOutputs:
    """Raises at once if a destination is wrong, but touches none until `open`. `labels` tell the `sources` apart."""

    def __init__(
        self,
        sources: Sequence[Source],
        labels: Sequence[str],
        destinations: Destinations,
        *,
        events: Path | None,
        video: Path | None,
        crops: Path | None,
        mqtt: str | None,
        webhook: str | None,
        start: float | None,
        index: Path | None = None,
        keep_days: float | None = None,
    ) -> None:
        if STANDARD_OUTPUT in (video, crops, index):
            raise UsageError("only --events can go to standard output")
        if keep_days and not index:
            raise UsageError("--keep-days needs --index")
        if index:
            destinations.reserve(index)
        self._index_file, self._max_age = index, keep_days and keep_days * DAY_SECONDS
        if video:
            from streamtext.outputs.video_file import format_of

            format_of(video)
        self._sources, self._destinations, self._mqtt, self._webhook = sources, destinations, mqtt, webhook
        self.deliveries: list[Delivery] = []
        self._printing = events == STANDARD_OUTPUT
        self._log_file = destinations.file(None if self._printing else events, LOG) if events else None
        self._log = EventLog(self._log_file) if self._log_file else None
        self._videos = [destinations.file(path, VIDEO) for path in one_each(video, labels)]
        self._crops = [CropFolder(folder, destinations) for folder in one_each(crops, labels)]
        self._crop_folder, self._start = crops, start or 0.0
        self._counts = [EventCount() for _ in sources]
        destinations.summaries.append(self._summary)

    def open(self, stack: ExitStack, server: "Server | None" = None) -> list[list[Output]]:
        """The outputs of each source, until `stack` closes. A video takes its rate from a source that is open."""
        shared = self._open_shared(stack)
        outputs: list[list[Output]] = [[*shared, count] for count in self._counts]
        for own, crops in zip(outputs, self._crops, strict=False):
            own.append(crops)
        for own, file, source in zip(outputs, self._videos, self._sources, strict=False):
            from streamtext.outputs.video_file import VideoFile  # only a video needs the fonts

            own.append(self._destinations.writers.enter_context(VideoFile(file, source.rate, self._start)))
        if self._index_file:
            index = stack.enter_context(Index(self._index_file, create=True))
            if server:  # its History does the recording
                server.history.index, server.history.max_age = index, self._max_age
            else:
                for own, source in zip(outputs, self._sources, strict=True):
                    own.append(Recorder(index, source, self._max_age))
        return outputs

    def _summary(self) -> str:
        counts, written = sum((count.by_type for count in self._counts), Counter[str]()), self._destinations.written
        parts = [written(counted(counts.total(), "event"), self._log_file)] if self._log_file else []
        parts += [written("annotated video", file) for file in self._videos]
        if self._crop_folder and counts["ended"]:
            parts.append(f"crops of {counted(counts['ended'], 'text')} written to {self._crop_folder}")
        if self._index_file:
            parts.append(f"{counted(counts['appeared'], 'line')} added to {self._index_file}")
        return "; ".join(filter(None, parts))

    def _open_shared(self, stack: ExitStack) -> list[Output]:
        shared: list[Output] = [self._log] if self._log else []
        if self._printing and sys.stdout.isatty():
            from streamtext.cli.progress import above_the_bars

            shared[0] = above_the_bars(shared[0])
        if sys.stderr.isatty():
            shared.append(announce_found)
        if self._mqtt:
            from streamtext.outputs.mqtt import MqttClient
            from streamtext.outputs.mqtt_events import MqttEvents

            self.deliveries.append(broker := stack.enter_context(MqttClient(self._mqtt)))
            shared.append(MqttEvents(broker))
        if self._webhook:
            from streamtext.outputs.webhook import Webhook

            self.deliveries.append(webhook := stack.enter_context(Webhook(self._webhook)))
            shared.append(webhook)
        return shared


def one_each(path: Path | None, labels: Sequence[str]) -> list[Path]:
    """A destination for each source: out.mp4 becomes out-1.mp4, out-2.mp4 and so on, or out-dock.mp4."""
    if path is None or len(labels) == 1:
        return [path] if path else []
    return [path.with_stem(f"{path.stem}-{label}") if path.suffix else path / label for label in labels]
