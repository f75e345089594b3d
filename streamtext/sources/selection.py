"""Picks the video track of whatever FFmpeg has opened, or says why there is none to read."""

import av
import av.container
import av.stream

from streamtext.errors import SourceError
from streamtext.sources.failures import OutageError
from streamtext.sources.source import MOST_PIXELS

TEXT_FORMATS = ("tty", "bin", "xbin", "adf", "idf")  # FFmpeg would play these files as terminal art
AVI_UNKNOWN_FRAMES = 2**30  # the count in the header of an AVI that was written to a pipe


def moving_streams(container: av.container.InputContainer) -> list[av.VideoStream]:
    """The video tracks, less cover art."""
    return [video for video in container.streams.video if not video.disposition & av.stream.Disposition.attached_pic]


def main_stream(container: av.container.InputContainer, name: str, live: bool) -> av.VideoStream:
    streams = container.streams
    moving = moving_streams(container)
    if live and not (moving or streams.audio):  # RTMP and UDP name their tracks only as they come
        raise OutageError(f"cannot open {name}: it sends no video")
    if container.format.name in TEXT_FORMATS or not moving:
        raise SourceError(f"cannot open {name}: it " + ("has only sound" if streams.audio else "is not a video"))
    best = streams.best("video")
    stream = next((video for video in moving if video is best), moving[0])
    if stream.codec_context is None:
        raise SourceError(f"cannot open {name}: there is no decoder for its video")
    if stream.width * stream.height > MOST_PIXELS:
        raise SourceError(f"cannot open {name}: {stream.width}x{stream.height} is larger than 8K, the limit")
    return stream


def stated_duration(container: av.container.InputContainer, stream: av.VideoStream) -> float | None:
    """The length of the media in seconds, if it states one."""
    if not container.duration or (container.format.name == "avi" and stream.frames >= AVI_UNKNOWN_FRAMES):
        return None
    return container.duration / av.time_base
