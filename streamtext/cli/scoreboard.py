"""`streamtext scoreboard`."""

import logging
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from streamtext.cli.options import (
    PATH,
    STANDARD_OUTPUT,
    files_read,
    mqtt_option,
    overwrite_option,
    shared_options,
)
from streamtext.cli.serving import open_server, serving_options
from streamtext.errors import UsageError
from streamtext.settings import Settings

log = logging.getLogger(__name__)

DEFAULT_LAYOUT = Path("scoreboard.toml")


@click.command()
@click.argument("spec", metavar="SOURCE")
@click.option("--layout", "path", metavar="FILE", type=PATH, help="The fields to read; the page saves them here.")
@click.option("--auto", is_flag=True, help="Find the board and its fields, with no layout.")
@click.option(
    "--sport", metavar="NAME", help="The sport, such as tennis or ice-hockey: it says which fields there are."
)
@click.option("--swap-sides", is_flag=True, help="Exchange home and away, where the visitors are listed first.")
@click.option("--loop", is_flag=True, help="Play a recording over and over in the page.")
@click.option("--serve", is_flag=True, help="Serve the set-up page, the overlay, and the values over HTTP.")
@click.option("--events", metavar="FILE", type=PATH, help="Write a JSON line at each change; - is standard output.")
@click.option("--files", metavar="DIR", type=PATH, help="Keep a text file for each field, for OBS.")
@click.option(
    "--obs", metavar="URL", envvar="STREAMTEXT_OBS", help="Set OBS's text sources: ws://[:PASSWORD@]HOST[:PORT]."
)
@mqtt_option
@overwrite_option
@serving_options
@shared_options
def scoreboard(
    spec: str,
    path: Path | None,
    auto: bool,
    sport: str | None,
    swap_sides: bool,
    loop: bool,
    serve: bool,
    events: Path | None,
    files: Path | None,
    obs: str | None,
    mqtt: str | None,
    overwrite: bool,
    settings: Settings,
    **serving: Any,
) -> None:
    """Read the clock and scores of a scoreboard or a broadcast.

    With neither --auto nor --layout it serves the set-up page, which keeps its layout in scoreboard.toml.
    Otherwise, with no output named, each change is printed.
    """
    import asyncio

    from streamtext.cli.session import drive
    from streamtext.jobs.scoreboard.finding.proposal import NEEDS_SPORT
    from streamtext.jobs.scoreboard.layout import Layout
    from streamtext.jobs.scoreboard.sports import SPORTS
    from streamtext.jobs.scoreboard.stream import StateStream
    from streamtext.outputs.destinations import Destinations
    from streamtext.outputs.event_log import EventLog
    from streamtext.outputs.kinds import LOG
    from streamtext.outputs.scoreboard import FieldFiles, FieldTopics, saved_layouts
    from streamtext.sources import open_source
    from streamtext.sources.playback import Looped

    if STANDARD_OUTPUT in (path, files):
        raise UsageError("only --events can be -")
    if auto and path and not serve:
        raise UsageError("--auto reads no layout; with --serve, --layout names the file that the page saves")
    setting_up = not (auto or path)
    if swap_sides and setting_up:
        raise UsageError("--swap-sides needs --auto or --layout; in the page, press Swap sides")
    serve, path = serve or loop or setting_up or spec == "browser", path or DEFAULT_LAYOUT
    layout = Layout({}) if auto or (serve and not path.exists()) else Layout.load(path)
    if not (layout.fields or serve or auto):
        raise UsageError(f"{path} has no fields; add --serve to draw them")
    printing = events == STANDARD_OUTPUT or not (events or serve or files or obs or mqtt)
    events = None if printing else events
    source = open_source(spec, served=True, draft=not serve)
    inputs = source.files()
    destinations = Destinations([source], [*files_read(), *filter(Path.exists, [path])], overwrite=overwrite)
    if serve and not path.exists():
        destinations.reserve(path)
    log_file = destinations.file(events, LOG) if events or printing else None
    event_log = EventLog(log_file) if log_file else None
    if log_file:
        destinations.summaries.append(lambda: destinations.written("scoreboard log", log_file))
    # There must be a picture to draw on, however long that takes.
    if inputs and (loop or not (auto or layout.fields) or (setting_up and not events)):
        source = Looped(source, source.name)

    with destinations, ExitStack() as stack:
        saved = saved_layouts(path) if auto and serve else {}
        stream = StateStream(
            source,
            None if auto else layout,
            settings,
            real_time=serve,
            sport=sport or "",
            swap_sides=swap_sides,
            saved=[*saved.values()],
        )
        job = stream.job
        field_files = None
        if files:
            job.publisher.outputs.append(field_files := FieldFiles(files, destinations))
            stack.callback(field_files.close)
            destinations.summaries.append(lambda: f"fields written to {files}" if job.publisher.state.fields else None)
            field_files.check({name for each in SPORTS.values() for name in each.fields} if auto else layout.fields)
        server = open_server(stack, serving, [source]) if serve else None
        if server:
            from streamtext.server.layout_editor import LayoutEditor
            from streamtext.server.scoreboard import ScoreboardRoutes

            ScoreboardRoutes(job).add_to(server)
            LayoutEditor(job, path, saved, field_files.check if field_files else None).add_to(server)
        if mqtt:
            from streamtext.outputs.mqtt import MqttClient

            job.publisher.outputs.append(FieldTopics(broker := stack.enter_context(MqttClient(mqtt))))
            if server:
                server.deliveries.append(broker)
        if obs:
            from streamtext.outputs.obs import ObsTextSources

            job.publisher.outputs.append(sources := stack.enter_context(ObsTextSources(obs)))
            if server:
                server.deliveries.append(sources)
        if event_log:
            job.publisher.outputs.append(event_log.add_state)
        runner = stack.enter_context(stream.runner)

        async def run() -> None:
            def finish() -> None:
                on_air.close()  # the last line of the log says that every value is stale
                if event_log:  # the page stays up, and can still override a value
                    job.publisher.outputs.remove(event_log.add_state)
                destinations.finish()

            with ExitStack() as on_air:
                if serve or source.live:
                    on_air.enter_context(job.on_air())
                await drive({runner: []}, server, progress=not (printing and sys.stdout.isatty()), finish=finish)

        asyncio.run(run())
    if job.finder and not job.publisher.state.fields:
        log.warning("no scoreboard was found: %s; without --auto, draw its fields in the page", job.finder.doubt)
    elif job.finder and job.finder.doubt == NEEDS_SPORT:
        log.warning("no scores were read: %s", NEEDS_SPORT)
    if unread := [name for name, text in job.publisher.state.fields.items() if text is None]:
        log.warning("never read: %s%s", ", ".join(unread), "" if serve else "; add --serve to see where the boxes lie")
