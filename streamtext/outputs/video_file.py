"""The annotated video, as a file."""

from fractions import Fraction
from pathlib import Path
from typing import Self

import av

from streamtext.errors import UsageError
from streamtext.event import Result
from streamtext.frame import Frame
from streamtext.outputs.destinations import writing
from streamtext.outputs.h264 import TICK, configure, even_size, picture_for

FORMATS = {".mp4": "mp4", ".mov": "mov", ".mkv": "matroska", ".ts": "mpegts"}
# MP4 is written in fragments, which stay playable if the process is killed, and becomes a plain file on closing.
MUXING = {
    "movflags": "frag_keyframe+hybrid_fragmented+delay_moov",
    "frag_duration": "500000",  # microseconds
    "cluster_time_limit": "500",  # milliseconds; the same for Matroska
    "flush_packets": "1",
}
LONGEST_FRAME = round(3600 / TICK)
"""A longer outage is bridged by repeating a picture, since MP4 keeps a frame's duration in 31 bits."""


def format_of(path: Path) -> str:
    if path.suffix.lower() not in FORMATS:
        raise UsageError(f"cannot write {path}: a video's name must end in one of {', '.join(FORMATS)}")
    return FORMATS[path.suffix.lower()]


class VideoFile:
    """H.264 with the source's own times, at the size of the first frame. The file is created with that frame."""

    def __init__(self, path: Path, rate: float) -> None:
        self._path = path
        self._container = av.open(f"file:{path}", "w", format_of(path), container_options=MUXING)
        options = {"preset": "veryfast", "crf": "21", "bf": "0", "g": str(max(round(2 * rate), 1))}
        self._stream = self._container.add_stream("libx264", Fraction(rate).limit_denominator(1001), options)
        self._stream.thread_type = "AUTO"
        self._last: Frame | None = None
        self._ticks = -1000

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with writing(self._path), self._container:
            if self._last:
                self._container.mux(self._stream.encode())

    def __call__(self, result: Result) -> None:
        if result.frame is self._last:
            return
        encoder = self._stream.codec_context
        if self._last is None:
            configure(encoder, even_size(result.frame))
        # Frames must lie a millisecond apart, which is all that Matroska can tell.
        ticks = max(round(result.frame.time / TICK), self._ticks + 90)
        bridge = range(self._ticks + LONGEST_FRAME, ticks - 90, LONGEST_FRAME) if self._last else ()
        self._ticks, self._last = ticks, None
        with writing(self._path):
            for moment in (*bridge, ticks):
                self._container.mux(self._stream.encode(picture_for(encoder, result, moment)))
        self._last = result.frame  # stays None after a failure, so that closing tries no more writing
