"""The options that the commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, get_args

import click

from streamtext.settings import DetectorName, ReaderName, Settings

PATH = click.Path(path_type=Path, readable=False)
SHARED = (
    click.option("--detector", type=click.Choice(get_args(DetectorName), False), help="How text is found."),
    click.option("--reader", type=click.Choice(get_args(ReaderName), False), help="How text is read."),
    click.option("--models", metavar="DIR", help="A folder that holds the PP-OCRv6 reader."),
    click.option("--stride", metavar="N", type=int, help="Frames between full searches for text."),
    click.option("--region", metavar="X0,Y0,X1,Y1", help="Look only inside this box."),
    click.option("--charset", metavar="CHARS", help="Read only these characters."),
    click.option("--pattern", metavar="REGEX", help="Report only lines that match this."),
    click.option("--words", metavar="A,B,...", help="Report only these labels."),
    click.option("--offline/--online", default=None, help="Never contact the model hub."),
    click.option("--reconnect/--no-reconnect", default=None, help="Wait for a stream that is away; the default."),
    click.option("--config", metavar="FILE", help="A TOML file of these options; STREAMTEXT_<NAME> overrides it."),
)
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster: tcp://HOST:PORT.")


def shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the shared options to `command`, which receives them as one `settings` argument."""

    @wraps(command)
    def with_settings(config: str | None, **arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in Settings.__struct_fields__}
        command(settings=Settings.load(config, **given), **arguments)

    decorated: Callable[..., None] = with_settings
    for option in reversed(SHARED):
        decorated = option(decorated)
    return decorated
