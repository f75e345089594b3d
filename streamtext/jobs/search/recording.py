"""Reads one recording for the index: its text subtitle tracks, and the text in its picture."""

import logging
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import av
from av.subtitles.subtitle import AssSubtitle
from msgspec.structs import replace

from streamtext.errors import SourceError
from streamtext.event import Result
from streamtext.frame import Frame
from streamtext.jobs.search.collector import Changes, Collector
from streamtext.jobs.search.entry import Entry, Row
from streamtext.pipeline.core import Pipeline
from streamtext.settings import Settings
from streamtext.sources import open_source
from streamtext.sources.video import Video

log = logging.getLogger(__name__)

SAMPLE_SECONDS = 0.2  # an index needs no exact frame
SAMPLES_PER_SWEEP = 5  # between searches of all that has changed; text that is switched on is found without one


def entries_of(file: str, settings: Settings, progress: Callable[[float], object] = id) -> Iterator[Entry]:
    """A damaged file gives the entries that could be read, and then raises SourceError.

    `progress` is told the time of each frame.
    """
    source = open_source(file, draft=True, settings=settings)
    if isinstance(source, Video):
        source.skips_frames = True
    collector, entries, frame, failure = Collector(), Changes(), None, None
    with source:
        pipeline = Pipeline(replace(settings, stride=settings.stride or SAMPLES_PER_SWEEP), source=source.name)
        try:
            for frame in sampled(source):
                entries |= collector.update(pipeline.process(frame))
                progress(frame.time)
        except SourceError as error:
            failure = error
    if frame:
        entries |= collector.update(Result(frame, (), pipeline.finish()))
    yield from filter(None, entries.values())
    if isinstance(source, Video):
        yield from subtitle_entries(Path(file))
    if failure:
        raise failure


def sampled(frames: Iterable[Frame]) -> Iterator[Frame]:
    """The frame on show at each multiple of SAMPLE_SECONDS.

    One that stays on show, as in a screen recording, is repeated until it is sure to have been searched.
    """
    shown, due = None, 0
    for frame in frames:
        passed = range(due, math.ceil(frame.time / SAMPLE_SECONDS - 1e-6))
        for sample in passed[: 2 * SAMPLES_PER_SWEEP]:
            if shown:
                yield retimed(shown, sample * SAMPLE_SECONDS)
        shown, due = frame, max(due, passed.stop)
    if shown:
        yield retimed(shown, due * SAMPLE_SECONDS)


def retimed(frame: Frame, time: float) -> Frame:
    same = frame.uncached()
    same.time = time
    return same


def subtitle_entries(file: Path) -> Iterator[Entry]:
    """The cues of every text track. Damage to the file is reported by the reading of its picture."""
    options = {"protocol_whitelist": "file"}
    with suppress(av.FFmpegError), av.open(f"file:{file}", metadata_errors="replace", options=options) as film:
        tracks = [each for each in film.streams.subtitles if each.codec_context and each.codec_context.codec.text_sub]
        origin, unreadable = (film.start_time or 0) / av.time_base, 0
        for packet in film.demux(tracks) if tracks else ():
            if packet.pts is None or not packet.size:
                continue
            start = max(float(packet.pts * packet.time_base) - origin, 0)
            end = start + float((packet.duration or 0) * packet.time_base)
            try:
                parts = [part.dialogue for part in packet.decode() if isinstance(part, AssSubtitle)]
            except av.FFmpegError:
                unreadable += 1
                continue
            if rows := b"\n".join(parts).decode(errors="replace").strip().splitlines():
                yield Entry(rows=tuple(Row(row, start, end) for row in rows))
        if unreadable:
            log.warning("cues of its subtitle tracks that cannot be decoded: %d", unreadable)
