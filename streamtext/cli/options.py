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


def seconds(text: str) -> float:
    """From `90`, `1:30` or `0:01:30.5`."""
    try:
        return sum(float(part) * 60**place for place, part in enumerate(reversed(text.split(":", 2))))
    except ValueError:
        raise ValueError(f"expected seconds or h:mm:ss, as in 90 or 1:30, got {text}") from None


settings_options = together(
    click.option(
        "--detector",
        type=click.Choice(get_args(DetectorName), False),
        help="The text detector. auto, the default, is a neural network; the others are classical methods.",
    ),
    click.option(
        "--reader",
        type=click.Choice(get_args(ReaderName), False),
        help="The text recognizer. auto, the default, is builtin plus ppocr for doubtful words; none only detects.",
    ),
    click.option("--models", metavar="DIR", help="A folder that holds PP-OCRv6, a fine-tuned reader.onnx, or both."),
    click.option(
        "--stride",
        metavar="N",
        type=int,
        help="Run text detection on changed areas every N frames. Sudden changes are still read sooner.",
    ),
    click.option("--region", metavar="X0,Y0,X1,Y1", help="Detect text only inside this box, in pixels."),
    click.option("--language", metavar="NAMES", help="Limit the alphabet to these languages: english, or zh,en."),
    click.option("--charset", metavar="CHARS", help="Recognize only these characters."),
    click.option("--pattern", metavar="REGEX", help="Report only lines that match this regular expression in full."),
    click.option("--words", metavar="A,B,...|FILE", help="Report only these labels. A FILE has one on each line."),
    click.option("--offline/--online", default=None, help="Never download a model; the default is online."),
    click.option("--reconnect/--no-reconnect", default=None, help="Reconnect to a lost stream; on by default."),
    click.option("--camera-size", metavar="WxH", help="One of the sizes that `streamtext devices` lists."),
    click.option("--camera-rate", metavar="N", type=float, help="The camera's frames per second."),
    click.option("--ca-file", metavar="FILE", help="Trust the certificates in this PEM file, not the system's."),
    click.option("--verify/--no-verify", default=None, help="Verify a source's TLS certificate; on by default."),
    click.option("--config", metavar="FILE", help="A TOML file of settings, such as language and region."),
)
span_options = together(
    click.option("--start", metavar="TIME", type=seconds, help="Skip to this time, in seconds or as h:mm:ss."),
    click.option("--end", metavar="TIME", type=seconds, help="Stop at this time."),
)
trace_option = click.option("--trace", metavar="FILE", type=PATH, help="Log each decision about a text, as JSON Lines.")
mqtt_option = click.option(
    "--mqtt", metavar="URL", envvar="STREAMTEXT_MQTT", help="Publish to mqtt://HOST[:PORT][/PREFIX]."
)
find_option = click.option(
    "--find", metavar="PHRASE", multiple=True, help="Add a found event when PHRASE appears; may be repeated."
)
overwrite_option = click.option("--overwrite", is_flag=True, help="Replace a file that would otherwise be kept.")
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster: tcp://HOST:PORT.")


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
