"""What passes between a batch and its workers."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from streamtext.settings import Settings

OUTPUT = "{output}"
"""In a job's arguments, the file that the command is to write. Without it, the command's result is what it prints."""


@dataclass(frozen=True)
class Job:
    """A call of `streamtext` but for its input, which is named from `folder`."""

    command: str
    arguments: tuple[str, ...]
    suffix: str
    settings: Settings
    folder: Path


class Outcome(NamedTuple):
    """The whole output for one file, or else why there is none."""

    output: str = ""
    failure: str | None = None
    warnings: tuple[str, ...] = ()
    hopeless: bool = False
    """Whether every other file would fail alike."""


Submit = Callable[[Callable[[Job, str], Outcome], Job, str], Any]
"""Starts a call elsewhere. It gives a future, Python's or Dask's, with `add_done_callback` and `result`."""
