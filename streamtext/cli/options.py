"""The options that the commands share."""

import os
from collections.abc import Callable
from functools import reduce, wraps
from pathlib import Path
from typing import Any, get_args

import click

from streamtext.settings import DetectorName, ReaderName, Settings, config_file

Command = Callable[..., None]

PATH = click.Path(path_type=Path, readable=False)
STANDARD_OUTPUT = Path("-")


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """One decorator for `options`, which help lists in this order."""
    return lambda command: reduce(lambda decorated, option: option(decorated), reversed(options), command)


settings_options = together(
    click.option("--detector", type=click.Choice(get_args(DetectorName), False), help="How text is found."),
    click.option("--reader", type=click.Choice(get_args(ReaderName), False), help="How text is read."),
    click.option("--models", metavar="DIR", help="A folder that holds the PP-OCRv6 reader."),
    click.option("--stride", metavar="N", type=int, help="Frames between full searches for text."),
    click.option("--region", metavar="X0,Y0,X1,Y1", help="Look only inside this box."),
    click.option("--language", metavar="NAMES", help="Read only these languages' letters, as in english or zh,en."),
    click.option("--charset", metavar="CHARS", help="Read only these characters."),
    click.option("--pattern", metavar="REGEX", help="Report only lines that match this."),
    click.option("--words", metavar="A,B,...|FILE", help="Report only these labels, or those on the lines of a file."),
    click.option("--offline/--online", default=None, help="Never contact the model hub."),
    click.option("--reconnect/--no-reconnect", default=None, help="Wait for a stream that is away; the default."),
    click.option("--camera-size", metavar="WxH", help="One of the sizes that `streamtext devices` lists."),
    click.option("--camera-rate", metavar="N", type=float, help="The camera's frames a second."),
    click.option("--ca-file", metavar="FILE", help="Trust the certificates in this PEM file, and not the system's."),
    click.option("--verify/--no-verify", default=None, help="Check a source's certificate; the default."),
    click.option("--config", metavar="FILE", help="A TOML file of settings, such as language and region."),
)
mqtt_option = click.option(
    "--mqtt", metavar="URL", envvar="STREAMTEXT_MQTT", help="Publish to mqtt://HOST[:PORT][/PREFIX]."
)
find_option = click.option(
    "--find", metavar="PHRASE", multiple=True, help="Add a found event when it appears; may be repeated."
)
overwrite_option = click.option("--overwrite", is_flag=True, help="Replace a file that would otherwise be kept.")
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster: tcp://HOST:PORT.")


def shared_options(command: Command) -> Command:
    """Adds the shared options to `command`, which receives them as one `settings` argument."""

    @wraps(command)
    def with_settings(config: str | None, **arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in Settings.__struct_fields__}
        command(settings=Settings.load(config, **given), **arguments)

    return settings_options(with_settings)


def given_shared_options() -> list[str]:
    """The shared options of this call, as arguments for a command that runs in another folder."""
    context, arguments = click.get_current_context(), []
    for option in context.command.params:
        name = option.name or ""
        if name not in (*Settings.__struct_fields__, "config"):
            continue
        value = context.params[name]
        if name in ("models", "words", "ca_file", "config"):  # a variable's relative path would break too
            value = value or os.environ.get(f"STREAMTEXT_{name.upper()}") or None
            if value and os.path.lexists(value):
                value = Path(value).absolute()
        if isinstance(value, bool):
            arguments.append(option.opts[0] if value else option.secondary_opts[0])
        elif value is not None:
            arguments += [option.opts[0], str(value)]
    return arguments


def files_read() -> list[Path]:
    """Those that the shared and serving options name, which no output may replace."""
    given = click.get_current_context().params
    names = config_file(given.get("config")), *map(given.get, ("words", "ca_file", "certificate", "key"))
    return [Path(name) for name in names if name and os.path.isfile(name)]  # noqa: PTH113 (words are too long a name)
