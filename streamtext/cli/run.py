"""`streamtext run`."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from streamtext.cli.options import PATH, scheduler_option, shared_options
from streamtext.cli.serving import open_server, serving_options
from streamtext.cli.terminal import say_once
from streamtext.errors import UsageError
from streamtext.settings import Settings


@click.command()
@click.argument("specs", metavar="SOURCE...", nargs=-1)
@click.option("--serve", is_flag=True, help="Show the annotated picture and its text in a browser.")
@click.option("--events", metavar="FILE", type=PATH, help="Write events as JSON Lines; - is standard output.")
@click.option("--video", metavar="FILE", type=PATH, help="Write the annotated video: .mp4, .mov, .mkv or .ts.")
@click.option("--crops", metavar="DIR", type=PATH, help="Save each text's picture and stroke mask.")
@click.option("--mqtt", metavar="URL", envvar="STREAMTEXT_MQTT", help="Publish events to mqtt://HOST[:PORT][/PREFIX].")
@scheduler_option
@serving_options
@shared_options
def run(
    specs: tuple[str, ...],
    serve: bool,
    events: Path | None,
    video: Path | None,
    crops: Path | None,
    mqtt: str | None,
    scheduler: str | None,
    settings: Settings,
    **serving: Any,
) -> None:
    """Find, follow and read the text in videos.

    A SOURCE is a file, a folder of pictures, a ROS bag, camera:0, screen, browser, or an rtsp, rtmp, srt, udp or
    http(s) URL. It may also name a camera of the --config file; with no SOURCE, all of those run.
    With no output named, events are printed.
    """
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    from streamtext.cli.session import drive
    from streamtext.outputs.crops import CROP_NAMES, CropFolder
    from streamtext.outputs.destinations import check_destinations
    from streamtext.outputs.event_log import EventLog
    from streamtext.outputs.video_file import VideoFile, format_of
    from streamtext.pipeline.runner import Output, Runner
    from streamtext.sources.cameras import choose_cameras

    if Path("-") in (video, crops):
        raise UsageError("only --events can go to standard output")
    if scheduler and (serve or video):
        raise UsageError("the pictures stay on the cluster, so --serve and --video cannot go with --scheduler")
    cameras = choose_cameras(specs, click.get_current_context().params["config"], settings)
    printing = events == Path("-") or not (events or serve or video or crops or mqtt)
    serve |= any(camera.spec == "browser" for camera in cameras)
    events = None if printing else events
    sources = [camera.source(served=not scheduler) for camera in cameras]
    labels = [camera.name or str(number) for number, camera in enumerate(cameras, 1)]
    videos, folders = one_each(video, labels), one_each(crops, labels)
    if video:
        format_of(video)
    old_crops = [file for folder in folders for file in folder.glob(CROP_NAMES)]
    inputs = [file for source in sources for file in source.files()]
    check_destinations([*filter(None, [events]), *videos, *old_crops], inputs)
    if cameras[1:]:
        say_once("streamtext.pipeline.readers")  # each would report the same missing model

    with ExitStack() as stack:
        server = open_server(stack, serving, sources) if serve else None
        feeds: list[Output] = []
        if mqtt:
            from streamtext.outputs.mqtt import Publisher
            from streamtext.outputs.mqtt_events import MqttEvents

            feeds.append(MqttEvents(stack.enter_context(Publisher(mqtt))))
        log: Output | None = stack.enter_context(EventLog(events)) if events or printing else None
        if scheduler:
            from streamtext.cli.remote import watch_on_cluster

            shared = [log, *feeds] if log else feeds
            own = [[CropFolder(folder)] for folder in folders] or [[]] * len(cameras)
            watch_on_cluster(scheduler, cameras, [[*shared, *rest] for rest in own])
            return
        runners = [
            Runner(source, camera.settings, real_time=serve, may_fail=bool(camera.name and cameras[1:]))
            for source, camera in zip(sources, cameras, strict=True)
        ]
        with ThreadPoolExecutor(len(runners)) as together:  # or the waits for silent cameras would add up
            list(together.map(stack.enter_context, runners))

        outputs: dict[Runner, list[Output]] = {runner: [*feeds] for runner in runners}
        for runner, folder in zip(runners, folders, strict=False):
            outputs[runner].append(CropFolder(folder))
        for runner, path in zip(runners, videos, strict=False):
            outputs[runner].append(stack.enter_context(VideoFile(path, runner.source.rate)))
        if sys.stderr.isatty() and not serve:
            from streamtext.cli.progress import above_the_bars, progress_bar

            log = above_the_bars(log) if log and printing and sys.stdout.isatty() else log
            for runner in runners:
                if not runner.source.live:
                    outputs[runner].append(stack.enter_context(progress_bar(runner.source)))
        asyncio.run(drive({runner: [log, *rest] if log else rest for runner, rest in outputs.items()}, server))


def one_each(path: Path | None, labels: list[str]) -> list[Path]:
    """A destination for each source: out.mp4 becomes out-1.mp4, out-2.mp4 and so on, or out-dock.mp4."""
    if path is None or len(labels) == 1:
        return [path] if path else []
    return [path.with_stem(f"{path.stem}-{label}") if path.suffix else path / label for label in labels]
