"""`streamtext demo`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from streamtext.cli.options import shared_options
from streamtext.cli.serving import open_server, serving_options
from streamtext.settings import Settings

CLIP = Path(__file__).with_name("demo.mp4")


@click.command()
@serving_options
@shared_options
def demo(settings: Settings, **serving: Any) -> None:
    """Show the live page on a bundled clip.

    No camera or network is needed.
    """
    import asyncio

    from streamtext.cli.session import drive
    from streamtext.pipeline.runner import Runner
    from streamtext.sources import open_source
    from streamtext.sources.playback import Looped

    source = Looped(open_source(CLIP), name="demo")
    with ExitStack() as stack:
        server = open_server(stack, serving)
        runner = stack.enter_context(Runner(source, settings, real_time=True))
        asyncio.run(drive({runner: []}, server))
