"""`streamtext subtitles`."""

import logging
import shlex
import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from streamtext.cli.options import (
    PATH,
    STANDARD_OUTPUT,
    files_read,
    overwrite_option,
    shared_options,
    span_options,
    trace_option,
)
from streamtext.cli.serving import open_server, serving_options
from streamtext.cli.supervised import is_watched
from streamtext.cli.terminal import printable
from streamtext.settings import Settings

if TYPE_CHECKING:
    from streamtext.jobs.subtitles.stream import CueStream

log = logging.getLogger(__name__)

HEADER_ONLY = {"probesize": "32", "protocol_whitelist": "file"}


@click.command()
@click.argument("spec", metavar="SOURCE")
@click.option("-o", "--output", metavar="FILE", type=PATH, default="-", help="An .srt, .vtt, .ass or .txt file.")
@span_options
@click.option("--review", metavar="FILE", type=PATH, help="Write an HTML editor for correcting the cues.")
@click.option("--serve", is_flag=True, help="Show the current cue and the transcript in a browser.")
@trace_option
@overwrite_option
@serving_options
@shared_options
def subtitles(
    spec: str,
    output: Path,
    start: float | None,
    end: float | None,
    review: Path | None,
    serve: bool,
    trace: Path | None,
    overwrite: bool,
    settings: Settings,
    **serving: Any,
) -> None:
    """Extract burned-in subtitles from a video or a live stream.

    Without -o, they are printed as SubRip.
    """
    import asyncio

    from streamtext.cli.session import drive
    from streamtext.cli.trace import trace_outputs
    from streamtext.jobs.subtitles.stream import CueStream
    from streamtext.outputs.destinations import Destinations
    from streamtext.outputs.transcript import Transcript
    from streamtext.pipeline.runner import Output
    from streamtext.sources import open_source
    from streamtext.sources.video import Video

    path = None if output == STANDARD_OUTPUT else output
    source = open_source(spec, start=start, end=end, draft=not serve)
    destinations = Destinations([source], files_read(), overwrite=overwrite)
    tracing = trace_outputs(trace, destinations)
    stream = CueStream(source, settings, real_time=serve, keep_pictures=bool(review), in_parts=not trace)
    video = next(filter(Path.is_file, source.files()), None) if isinstance(source, Video) else None
    transcript = Transcript(stream.capture, source.name, destinations, path, review, served=serve, video=video)
    if video:
        mention_text_track(video)

    with destinations, ExitStack() as stack:
        if stream.parts:
            read_on_every_core(stream)
            destinations.finish()
            return
        server = open_server(stack, serving) if serve else None
        runner = stack.enter_context(stream.runner)
        outputs: list[Output] = [transcript, *tracing]
        if server:
            from streamtext.server.captions import Captions

            outputs.append(Captions(transcript, server.messages))
        asyncio.run(drive({runner: outputs}, server, finish=destinations.finish))


def mention_text_track(video: Path) -> None:
    """Subtitles that the file holds as text can be copied out exactly, and at once."""
    import av

    with suppress(av.FFmpegError), av.open(f"file:{video}", metadata_errors="replace", options=HEADER_ONLY) as film:
        for number, track in enumerate(film.streams.subtitles):
            if track.codec_context and track.codec_context.codec.text_sub:
                language = f" ({track.language})" if track.language not in (None, "und") else ""
                command = f"ffmpeg -i {shlex.quote(str(video))} -map 0:s:{number} track.srt"
                advice = f"only burned-in subtitles are read here, and `{command}` copies the track"
                log.info(printable(f"{video} has a text subtitle track{language}; {advice}"))
                return


def read_on_every_core(stream: "CueStream") -> None:
    from streamtext.cli.progress import time_bar
    from streamtext.cli.session import on_signal
    from streamtext.processes import usable_cores

    source, stopped = stream.runner.source, threading.Event()
    with source, on_signal(stopped.set), ExitStack() as stack:
        progress = stack.enter_context(time_bar(source)) if is_watched() else None
        stream.read_parts(usable_cores(), progress, stopped)
