"""The sources that have been chosen on the start page, and a frame of each to draw a region on."""

import secrets
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import cv2

from streamtext.errors import SourceError, UsageError
from streamtext.frame import Frame
from streamtext.redaction import without_secrets
from streamtext.server.broadcast import viewing_size
from streamtext.settings import Settings
from streamtext.sources import open_source
from streamtext.sources.folder import holds_stills

Medium = Literal["recording", "picture", "live", "browser"]


@dataclass
class Chosen:
    """A source that has given a frame. The browser's camera has not: it is sent only once a job runs."""

    spec: str = field(repr=False)
    """What `open_source` takes."""
    medium: Medium
    file: Path | None = None
    is_upload: bool = False
    size: tuple[int, int] | None = None
    duration: float | None = None
    first_frame: bytes = field(default=b"", repr=False)
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    chosen_at: float = field(default_factory=time.monotonic)

    @property
    def name(self) -> str:
        return self.file.name if self.file else without_secrets(self.spec)

    @property
    def argument(self) -> str:
        """For a command in a job's folder, into which an upload is linked."""
        return self.name if self.is_upload else self.spec

    @property
    def stem(self) -> str:
        return (self.file and self.file.stem.lstrip("-.")) or "capture"

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.id, "name": self.name, "medium": self.medium, "size": self.size, "duration": self.duration}


def examine(spec: str, settings: Settings, *, is_upload: bool = False) -> Chosen:
    """Opens `spec` for one frame. Raises SourceError or UsageError, naming the cause, if it has none."""
    if spec == "browser":
        return Chosen(spec, "browser")
    is_path = not (spec == "screen" or spec.startswith("camera:") or "://" in spec)
    file = Path(spec).expanduser().absolute() if is_path else None
    if file and not file.is_file():
        raise UsageError(f"there is no file {without_secrets(spec)}; for a folder, use `streamtext batch`")
    spec = str(file or spec)
    with open_source(spec, settings=settings) as source:
        frame = next(iter(source), None)
        if frame is None:
            raise SourceError(f"cannot read {source.name}: it gave no picture")
        medium: Medium = "live" if source.live else "picture" if holds_stills(spec) else "recording"
        size = round(frame.box.width), round(frame.box.height)
        return Chosen(spec, medium, file, is_upload, size, source.duration, jpeg(frame))


def frame_at(chosen: Chosen, seconds: float, settings: Settings) -> bytes:
    """As a JPEG. Only a recording is opened again, so that looking at the page never turns a camera on."""
    if chosen.medium != "recording" or not seconds:
        return chosen.first_frame
    with open_source(chosen.spec, start=seconds, settings=settings) as source:
        return next(map(jpeg, source), chosen.first_frame)


def jpeg(frame: Frame) -> bytes:
    picture = cv2.resize(frame.bgr, viewing_size(frame), interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", picture)[1].tobytes()
