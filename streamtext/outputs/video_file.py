"""The annotated video, as a file."""

from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import av.container

from streamtext.errors import UsageError
from streamtext.event import Result
from streamtext.frame import Frame
from streamtext.outputs.h264 import TICK, configure, even_size, picture_for
from streamtext.outputs.output_file import OutputFile
from streamtext.outputs.writing import writing

FORMATS = {".mp4": "mp4", ".mov": "mov", ".mkv": "matroska", ".ts": "mpegts"}
# MP4 is written in fragments, which stay playable if the process is killed, and becomes a plain file on closing.
MUXING = {
    "movflags": "frag_keyframe+hybrid_fragmented+delay_moov",
    "frag_duration": "500000",  # microseconds
    "cluster_time_limit": "500",  # milliseconds; the same for Matroska
    "flush_packets": "1",
}
LONGEST_SIDE = 16384  # x264's limit
LONGEST_FRAME = round(3600 / TICK)
"""A longer outage is bridged by repeating a picture, since MP4 keeps a frame's duration in 31 bits."""


def format_of(path: Path) -> str:
    if path.suffix.lower() not in FORMATS:
        raise UsageError(f"cannot write {path}: a video's name must end in one of {', '.join(FORMATS)}")
    return FORMATS[path.suffix.lower()]


class VideoFile:
    """H.264 with the source's own times, counted from `start`. The first frame creates the file and sets its size."""

    def __init__(self, file: OutputFile, rate: float, start: float = 0.0) -> None:
        self._file, self._rate, self._origin = file, rate, start
        self._container: av.container.OutputContainer | None = None
        self._last: Frame | None = None
        self._ticks = -1000

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._container:
            with writing(self._path), self._container:
                if self._last:
                    self._container.mux(self._stream.encode())

    def _start(self, frame: Frame) -> av.container.OutputContainer:
        self._path = Path(self._file.open().name)
        container = av.open(f"file:{self._path}", "w", format_of(self._path), container_options=MUXING)
        options = {"preset": "veryfast", "crf": "21", "bf": "0", "g": str(max(round(2 * self._rate), 1))}
        self._stream = container.add_stream("libx264", Fraction(self._rate).limit_denominator(1001), options)
        self._stream.thread_type = "AUTO"
        configure(self._stream.codec_context, even_size(frame, min(LONGEST_SIDE / max(frame.box), 1)))
        return container

    def __call__(self, result: Result) -> None:
        if result.frame is self._last:
            return
        self._container = self._container or self._start(result.frame)
        encoder = self._stream.codec_context
        # Frames must lie a millisecond apart, which is all that Matroska can tell.
        ticks = max(round((result.frame.time - self._origin) / TICK), 0, self._ticks + 90)
        bridge = range(self._ticks + LONGEST_FRAME, ticks - 90, LONGEST_FRAME) if self._last else ()
        self._ticks, self._last = ticks, None
        with writing(self._path):
            for moment in (*bridge, ticks):
                self._container.mux(self._stream.encode(picture_for(encoder, result, moment)))
        self._last = result.frame  # stays None after a failure, so that closing tries no more writing
        self._file.has_content = True
