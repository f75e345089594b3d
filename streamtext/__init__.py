"""Real-time video OCR on an ordinary CPU: text detection, tracking and recognition.

`read_image` reads a picture. `events` and `watch` read a video, and `Pipeline` reads frames from your own loop.
`subtitles`, `scoreboard`, `index` and `search` do what the commands of those names do.

Example:
    >>> import streamtext
    >>> for event in streamtext.events("talk.mp4"):
    ...     print(event.time, event.type, event.text)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from streamtext.errors import ModelError, OutputError, SourceError, StreamtextError, UsageError

if TYPE_CHECKING:
    from streamtext.api import events, read_image, scoreboard, subtitles, watch
    from streamtext.batch.indexing import index
    from streamtext.calibration import Calibration, Direction
    from streamtext.event import Event, Line, Result, Track, Word
    from streamtext.frame import Frame
    from streamtext.geometry import Box, Quad
    from streamtext.jobs.scoreboard.publisher import State
    from streamtext.jobs.search.entry import Hit
    from streamtext.jobs.search.query import search
    from streamtext.jobs.subtitles.cues import Cue
    from streamtext.pipeline.core import Pipeline
    from streamtext.pipeline.nonblocking import NonBlockingPipeline
    from streamtext.settings import Settings

__all__ = [
    "Box",
    "Calibration",
    "Cue",
    "Direction",
    "Event",
    "Frame",
    "Hit",
    "Line",
    "ModelError",
    "NonBlockingPipeline",
    "OutputError",
    "Pipeline",
    "Quad",
    "Result",
    "Settings",
    "SourceError",
    "State",
    "StreamtextError",
    "Track",
    "UsageError",
    "Word",
    "events",
    "index",
    "read_image",
    "scoreboard",
    "search",
    "subtitles",
    "watch",
]

# Imported on first use, so that the command line's help does not wait for NumPy and OpenCV.
_HOMES = {
    "api": ("events", "read_image", "scoreboard", "subtitles", "watch"),
    "batch.indexing": ("index",),
    "calibration": ("Calibration", "Direction"),
    "event": ("Event", "Line", "Result", "Track", "Word"),
    "frame": ("Frame",),
    "geometry": ("Box", "Quad"),
    "jobs.scoreboard.publisher": ("State",),
    "jobs.search.entry": ("Hit",),
    "jobs.search.query": ("search",),
    "jobs.subtitles.cues": ("Cue",),
    "pipeline.core": ("Pipeline",),
    "pipeline.nonblocking": ("NonBlockingPipeline",),
    "settings": ("Settings",),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
