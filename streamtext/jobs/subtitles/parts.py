"""Reads a long recording in parts, on as many cores as there are.

The parts depend on the recording alone, so any number of cores gives the same cues. Each runs a little into the next,
and the rows that both saw are joined.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor, wait
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from streamtext.errors import SourceError
from streamtext.geometry import Box
from streamtext.jobs.subtitles.capture import Capture
from streamtext.jobs.subtitles.row import TOGETHER_SECONDS, Row
from streamtext.processes import ProcessPool, held_log
from streamtext.settings import Settings
from streamtext.sources import Source
from streamtext.sources.keyframes import cutting_points
from streamtext.sources.video import Video

OVERLAP = 2.0  # seconds
FEWEST_PARTS = 5  # a shorter recording would spend much of what it gains on starting workers
POLLING = 0.2  # seconds


class Part(NamedTuple):
    path: Path
    start: float
    end: float


class Findings(NamedTuple):
    """What one part gave. It was read up to the time `reached`, which is its end unless it was stopped."""

    rows: list[Row]
    reached: float
    picture: Box | None = None
    damage: str | None = None
    warnings: tuple[str, ...] = ()


def parts_of(source: Source) -> list[Part]:
    """None unless it is a long recording in a plain file."""
    if not isinstance(source, Video) or not (paths := [path for path in source.files() if path.is_file()]):
        return []
    start, end = source.span
    if len(points := cutting_points(paths[0], start, end)) + 1 < FEWEST_PARTS:
        return []
    return [Part(paths[0], a, min(b + OVERLAP, end)) for a, b in zip([start, *points], [*points, end], strict=True)]


def read_part(
    part: Part, settings: Settings, keep_pictures: bool, go_on: Callable[[float], bool], *, alone: bool = False
) -> Findings:
    """Reads until `go_on`, which is told each frame's time, says no. Unless `alone`, the other cores are busy."""
    if not go_on(part.start):
        return Findings([], part.start)
    capture, reached, picture, damage = Capture(settings, keep_pictures=keep_pictures), part.end, None, None
    video = Video(str(part.path), part.start, part.end, draft=True)
    video.threads = video.threads if alone else 1
    try:
        with video:
            for frame in video:
                picture = capture.process(frame).frame.box
                if not go_on(frame.time):
                    reached = max(frame.time, part.start)
                    break
    except SourceError as error:
        damage = str(error)
    capture.finish()
    return Findings(capture.collector.rows, reached, picture, damage)


def read_part_in_worker(part: Part, settings: Settings, keep_pictures: bool) -> Findings:
    with held_log() as records:
        findings = read_part(part, settings, keep_pictures, lambda _: not ProcessPool.stopping.value)
        return findings._replace(warnings=tuple(record.getMessage() for record in records))


def findings_in(
    parts: Sequence[Part],
    settings: Settings,
    *,
    keep_pictures: bool,
    cores: int,
    progress: Callable[[float], object],
    stopped: threading.Event,
) -> Iterator[Findings]:
    """The findings of every part, in order. Once `stopped` is set, each gives what it has so far.

    `progress` is told the time that reading on one core would have reached.
    """

    def go_on(time: float) -> bool:
        if not stopped.is_set():
            progress(time)
        return not stopped.is_set()

    def here(part: Part) -> Findings:
        return read_part(part, settings, keep_pictures, lambda _: not pool.stopping.value)

    def in_worker(part: Part) -> Findings:
        if pool.stopping.value:
            return Findings([], part.start)
        try:
            return pool.submit(read_part_in_worker, part, settings, keep_pictures).result()
        except BrokenExecutor:
            pool.stopping.value = True
            return Findings([], part.start, damage="a worker process was killed, perhaps for want of memory")

    def wherever_is_free(part: Part) -> Findings:
        reader = free.pop()
        try:
            return reader(part)
        finally:
            free.append(reader)

    if (cores := min(cores, len(parts))) == 1:
        yield from (read_part(p, settings, keep_pictures, go_on, alone=True) for p in parts)
        return
    # This process has paid for its start already, so it takes a share.
    free = [*[in_worker] * (cores - 1), here]
    with ProcessPool(cores - 1) as pool, ThreadPoolExecutor(cores, "streamtext-parts") as threads:
        try:
            futures = [threads.submit(wherever_is_free, part) for part in parts]
            lengths = dict(zip(futures, (later.start - part.start for part, later in pairwise(parts)), strict=False))
            for future in futures:
                while wait([future], POLLING).not_done:
                    if not go_on(parts[0].start + sum(length for other, length in lengths.items() if other.done())):
                        pool.stopping.value = True
                yield future.result()
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            pool.stopping.value = True
            pool.kill()


def stitched(earlier: list[Row], later: list[Row], start: float, cut_off: float) -> list[Row]:
    """The rows of the parts so far, which were read until `cut_off`, with those of the part that begins at `start`.

    The seam is amid the overlap. After a stop there may be a gap instead.
    """
    if cut_off <= start:
        return earlier + later
    seam = (start + cut_off) / 2
    rows = [row for row in earlier if row.start < seam]
    at_seam = [index for index, row in enumerate(rows) if row.end > start]
    for row in (row for row in later if row.end > seam):
        for index in at_seam if row.start < cut_off else ():
            if rows[index].placement.covers(row.placement) and rows[index].shared_time(row) > TOGETHER_SECONDS:
                rows[index] = joined(rows[index], row, cut_off)
                break
        else:
            rows.append(row)
    return rows


def joined(first: Row, second: Row, cut_off: float) -> Row:
    """Two sights of one row, of which the `first` could not last beyond `cut_off`."""
    if first.end < cut_off - TOGETHER_SECONDS:
        return first
    has_grown = second.grew and second.placement.reach_beyond(first.placement) > 0
    better = second if has_grown or second.confidence > first.confidence else first
    whole = replace(better, start=first.start, switched_on=first.switched_on, grew=first.grew or second.grew)
    return replace(whole, end=second.end, switched_off=second.switched_off)
