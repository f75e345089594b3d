"""`streamtext app`."""

import os
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from streamtext.cli.options import PATH, given_shared_options, shared_options, together
from streamtext.cli.serving import open_server, serving_options
from streamtext.settings import Settings, data_folder

if TYPE_CHECKING:
    from streamtext.pipeline.runner import Runner
    from streamtext.server import Server
    from streamtext.sources import Source

app_options = together(
    click.option("--open/--no-open", "opens", default=None, help="Open the browser; on by default on a desktop."),
    click.option(
        "--folder",
        metavar="DIR",
        type=PATH,
        envvar="STREAMTEXT_FOLDER",
        help="Where to keep results; by default in the user's data folder.",
    ),
    click.option(
        "--upload-limit",
        metavar="GB",
        type=click.FloatRange(0, 1e6),
        default=100,
        help="The largest upload, 100 GB by default.",
    ),
    click.option(
        "--allow-sources",
        is_flag=True,
        help="Let users with the token open this machine's files, cameras and screen, and any URL.",
    ),
    serving_options,
    shared_options,
)


@click.command()
@app_options
def app(**options: Any) -> None:
    """Open the start page: choose a video or a camera, and a job."""
    serve_app(None, **options)


def serve_app(
    demo: "Source | None",
    settings: Settings,
    opens: bool | None,
    folder: Path | None,
    upload_limit: float,
    allow_sources: bool,
    **serving: Any,
) -> None:
    """Serves the start page until a signal comes. Until the first job starts, the live page shows the `demo`."""
    import asyncio

    from streamtext.pipeline.runner import Runner
    from streamtext.server.start import StartPage
    from streamtext.server.start.uploads import GIGABYTE
    from streamtext.server.start.workspace import Workspace

    folder = folder or data_folder() / "results"
    traversal = {f"STREAMTEXT_{name.upper()}": serving[name] for name in ("stun", "turn") if serving[name]}
    with ExitStack() as stack:
        server = open_server(stack, serving)
        workspace = Workspace(folder, settings, given_shared_options(), traversal, round(upload_limit * GIGABYTE))
        runner = stack.enter_context(Runner(demo, settings, real_time=True)) if demo else None
        # There is a token off loopback, and behind a reverse proxy, whose visitors all seem to be local.
        is_private = server.token is None
        stop_demo = runner.stop if runner else None
        StartPage(workspace, allow_sources=allow_sources or is_private, stop_demo=stop_demo).add_to(server)
        if opens is None:
            opens = is_private and is_at_a_desktop()
        asyncio.run(serve(server, runner, opens=opens))


async def serve(server: "Server", demo: "Runner | None", *, opens: bool) -> None:
    import asyncio
    import threading
    import webbrowser

    from streamtext.cli.session import on_signal, sweep

    loop, interrupted = asyncio.get_running_loop(), asyncio.Event()
    view = demo and server.show(demo)
    server.link_to_start_page("Open your own video")
    with on_signal(lambda: loop.call_soon_threadsafe(interrupted.set)):
        async with server:
            sweeping = asyncio.create_task(sweep())
            if opens:  # on a thread, since some browsers return only when they are closed
                threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
            if demo and view:
                stopping = asyncio.create_task(interrupted.wait())
                stopping.add_done_callback(lambda _: demo.stop())
                await demo.run([view])
            await interrupted.wait()
            sweeping.cancel()


def is_at_a_desktop() -> bool:
    """Not in a script, nor over SSH, where a text browser would take the terminal."""
    has_display = sys.platform in ("win32", "darwin") or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}
    return bool(has_display) and sys.stderr.isatty() and "SSH_CONNECTION" not in os.environ
