"""Does for file names what a shell on Windows does not. click would do it to every argument, and spoil patterns."""

import glob
import os
import sys
from pathlib import Path
from typing import Any

import click

SHELL_EXPANDS = sys.platform != "win32"


def expand_file_names(command: click.Command) -> click.Command:
    for parameter in command.params:
        parameter.callback = parameter.callback or expanded
    return command


def expanded(_: click.Context, parameter: click.Parameter, value: Any) -> Any:
    if SHELL_EXPANDS:
        return value
    if isinstance(value, Path):
        return Path(os.path.expanduser(value))  # noqa: PTH111 (which leaves ~a.mp4 alone)
    if not isinstance(parameter, click.Argument) or value is None:
        return value
    if parameter.nargs == -1:
        return tuple(file for name in value for file in matches(name))
    file, *others = matches(value)
    if others:
        raise click.BadParameter(f"{value} matches {1 + len(others)} files, and only one can be taken")
    return file


def matches(name: str) -> list[str]:
    name = os.path.expanduser(name)  # noqa: PTH111
    is_literal = "://" in name or os.path.lexists(name)
    return [name] if is_literal else sorted(glob.glob(name, recursive=True)) or [name]  # noqa: PTH207
