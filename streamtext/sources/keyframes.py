"""Where a recording can be cut so that little is decoded twice."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import av

from streamtext.errors import SourceError
from streamtext.sources.demuxing import MAY_BE_SPLICED
from streamtext.sources.selection import main_stream, stated_duration

SHORTEST_PART, LONGEST_PART, USUAL_PARTS = 60.0, 300.0, 32  # seconds, seconds, and how many between those lengths


def cutting_points(path: Path, start: float, end: float) -> list[float]:
    """The times of keyframes that part a span evenly. None if it is short, or if times may jump, as in a broadcast.

    Whatever is wrong with the file is left for its reader to report.
    """
    points: list[float] = []
    with suppress(av.FFmpegError, SourceError):
        points.extend(keyframes_in(path, start, end))
    return points


def keyframes_in(path: Path, start: float, end: float) -> Iterator[float]:
    with av.open(f"file:{path}", metadata_errors="replace", container_options={"protocol_whitelist": "file"}) as video:
        first, stream = video.start_time, main_stream(video, path.name, live=False)
        duration = stated_duration(video, stream)
        if first is None or not duration or video.format.flags & MAY_BE_SPLICED:
            return
        end = min(end, duration)
        length, last = min(max((end - start) / USUAL_PARTS, SHORTEST_PART), LONGEST_PART), start
        for number in range(1, round((end - start) / length)):
            aim = start + number * length
            video.seek(first + round(aim * av.time_base))
            packet = next(video.demux(stream), None)
            if packet is None or packet.pts is None or not packet.is_keyframe:
                return
            if last + length / 2 < (time := float(packet.pts * packet.time_base) - first / av.time_base) <= aim + 1:
                yield (last := time)
