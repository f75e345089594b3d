"""`streamtext run`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from streamtext.cli.options import (
    PATH,
    STANDARD_OUTPUT,
    files_read,
    find_option,
    mqtt_option,
    overwrite_option,
    scheduler_option,
    shared_options,
    span_options,
    trace_option,
)
from streamtext.cli.serving import open_server, serving_options
from streamtext.cli.terminal import say_once
from streamtext.errors import UsageError
from streamtext.settings import Settings


@click.command()
@click.argument("specs", metavar="SOURCE...", nargs=-1)
@click.option("--serve", is_flag=True, help="Show the annotated picture and its text in a browser.")
@click.option("--events", metavar="FILE", type=PATH, help="Write events as JSON Lines; - is standard output.")
@click.option("--video", metavar="FILE", type=PATH, help="Write the annotated video: .mp4, .mov, .mkv or .ts.")
@click.option("--crops", metavar="DIR", type=PATH, help="Save a crop and a binary mask of each text.")
@click.option("--index", metavar="FILE", type=PATH, help="Add the texts to this index, for `streamtext search`.")
@click.option(
    "--keep-days",
    metavar="N",
    type=click.FloatRange(0, min_open=True),
    help="Delete these live sources' index entries after N days.",
)
@span_options
@mqtt_option
@click.option("--webhook", metavar="URL", envvar="STREAMTEXT_WEBHOOK", help="Post each event to this address as JSON.")
@find_option
@trace_option
@overwrite_option
@scheduler_option
@serving_options
@shared_options
def run(
    specs: tuple[str, ...],
    serve: bool,
    events: Path | None,
    video: Path | None,
    crops: Path | None,
    index: Path | None,
    keep_days: float | None,
    start: float | None,
    end: float | None,
    mqtt: str | None,
    webhook: str | None,
    find: tuple[str, ...],
    trace: Path | None,
    overwrite: bool,
    scheduler: str | None,
    settings: Settings,
    **serving: Any,
) -> None:
    """Detect, track and recognize the text in videos.

    A SOURCE is a file, a folder of pictures, a ROS bag, camera:0, screen, browser, or an rtsp, rtmp, srt, udp or
    http(s) URL. It may also name a camera of the --config file; with no SOURCE, all of those run.
    If no output is given, events are printed.
    """
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    from streamtext.cli.run_outputs import RunOutputs
    from streamtext.cli.session import drive
    from streamtext.cli.trace import trace_outputs
    from streamtext.jobs.stream import require_reader
    from streamtext.outputs.destinations import Destinations
    from streamtext.pipeline.runner import Runner
    from streamtext.sources.cameras import choose_cameras

    if scheduler and (serve or video):
        raise UsageError("--serve and --video cannot be used with --scheduler: frames stay on the cluster")
    if scheduler and index:
        raise UsageError("--index cannot be used with --scheduler: frames stay on the cluster")
    if scheduler and trace:
        raise UsageError("--trace cannot be used with --scheduler: the tracker runs on the cluster")
    is_excerpt = start is not None or end is not None
    if scheduler and is_excerpt:
        raise UsageError("--start and --end cannot be used with --scheduler")
    if not (events or serve or video or crops or index or mqtt or webhook):
        events = STANDARD_OUTPUT
    cameras = choose_cameras(specs, click.get_current_context().params["config"], settings)
    for camera in cameras if find or index else ():
        require_reader(camera.settings, "--find" if find else "--index")
    if trace and cameras[1:]:
        raise UsageError(f"--trace follows one source at a time, and there are {len(cameras)}; name one")
    has_browser = any(camera.spec == "browser" for camera in cameras)
    if has_browser and is_excerpt:
        raise UsageError("--start and --end cannot be used with the browser source")
    serve |= has_browser
    sources = [camera.source(start=start, end=end, served=not scheduler) for camera in cameras]
    labels = [camera.name or str(number) for number, camera in enumerate(cameras, 1)]
    destinations = Destinations(sources, files_read(), overwrite=overwrite)
    tracing = trace_outputs(trace, destinations)
    outputs = RunOutputs(
        sources,
        labels,
        destinations,
        events=events,
        video=video,
        crops=crops,
        mqtt=mqtt,
        webhook=webhook,
        start=start,
        index=index,
        keep_days=keep_days,
    )
    if cameras[1:]:
        say_once("streamtext.pipeline.readers")  # each would report the same missing model

    with destinations, ExitStack() as stack:
        if scheduler:
            from streamtext.cli.remote import watch_on_cluster

            watch_on_cluster(scheduler, cameras, find, sources, outputs.open(stack))
            destinations.finish()
            return
        server = open_server(stack, serving, sources) if serve else None
        runners = [
            Runner(source, camera.settings, real_time=serve, find=find, may_fail=bool(camera.name and cameras[1:]))
            for source, camera in zip(sources, cameras, strict=True)
        ]
        with ThreadPoolExecutor(len(runners)) as together:  # or the waits for silent cameras would add up
            list(together.map(stack.enter_context, runners))
        into = {runner: [*own, *tracing] for runner, own in zip(runners, outputs.open(stack, server), strict=True)}
        if server:
            server.deliveries += outputs.deliveries
        asyncio.run(drive(into, server, finish=destinations.finish))
