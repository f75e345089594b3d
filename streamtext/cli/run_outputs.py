"""The outputs of `streamtext run`: some are shared by all sources, and some each has to itself."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from streamtext.cli.options import STANDARD_OUTPUT
from streamtext.errors import UsageError
from streamtext.outputs.crops import CROP_NAMES, CropFolder
from streamtext.outputs.destinations import check_destinations
from streamtext.outputs.event_log import EventLog
from streamtext.outputs.video_file import VideoFile, format_of
from streamtext.pipeline.runner import Output
from streamtext.sources import Source


class RunOutputs:
    """Raises at once if a destination is wrong, but touches none until `open`. `labels` tell the `sources` apart."""

    def __init__(
        self,
        sources: Sequence[Source],
        labels: Sequence[str],
        *,
        events: Path | None,
        video: Path | None,
        crops: Path | None,
        mqtt: str | None,
    ) -> None:
        if STANDARD_OUTPUT in (video, crops):
            raise UsageError("only --events can go to standard output")
        if video:
            format_of(video)
        self._sources, self._events, self._mqtt = sources, events, mqtt
        self._videos, self._folders = one_each(video, labels), one_each(crops, labels)
        log_file = [events] if events and events != STANDARD_OUTPUT else []
        old_crops = [file for folder in self._folders for file in folder.glob(CROP_NAMES)]
        inputs = [file for source in sources for file in source.files()]
        check_destinations([*log_file, *self._videos, *old_crops], inputs)

    def open(self, stack: ExitStack) -> list[list[Output]]:
        """The outputs of each source, until `stack` closes. A video takes its rate from a source that is open."""
        shared = self._open_shared(stack)
        outputs = [[*shared] for _ in self._sources]
        for own, folder in zip(outputs, self._folders, strict=False):
            own.append(CropFolder(folder))
        for own, path, source in zip(outputs, self._videos, self._sources, strict=False):
            own.append(stack.enter_context(VideoFile(path, source.rate)))
        return outputs

    def _open_shared(self, stack: ExitStack) -> list[Output]:
        shared: list[Output] = []
        if self._events == STANDARD_OUTPUT:
            shared.append(stack.enter_context(EventLog(None)))
            if sys.stdout.isatty():
                from streamtext.cli.progress import above_the_bars

                shared[0] = above_the_bars(shared[0])
        elif self._events:
            shared.append(stack.enter_context(EventLog(self._events)))
        if self._mqtt:
            from streamtext.outputs.mqtt import MqttClient
            from streamtext.outputs.mqtt_events import MqttEvents

            shared.append(MqttEvents(stack.enter_context(MqttClient(self._mqtt))))
        return shared


def one_each(path: Path | None, labels: Sequence[str]) -> list[Path]:
    """A destination for each source: out.mp4 becomes out-1.mp4, out-2.mp4 and so on, or out-dock.mp4."""
    if path is None or len(labels) == 1:
        return [path] if path else []
    return [path.with_stem(f"{path.stem}-{label}") if path.suffix else path / label for label in labels]
