"""`streamtext demo`."""

from pathlib import Path
from typing import Any

import click

from streamtext.cli.app import app_options, serve_app

CLIP = Path(__file__).with_name("demo.mp4")


@click.command()
@app_options
def demo(**options: Any) -> None:
    """Show the live page on a bundled clip.

    No camera or network is needed. The page links to the start page of `streamtext app`.
    """
    from streamtext.sources import open_source
    from streamtext.sources.playback import Looped

    serve_app(Looped(open_source(CLIP), name="demo"), **options)
