"""What passes between a batch and its workers."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from streamtext.jobs.search.entry import Entry
from streamtext.settings import Settings

FORMATS = {
    "run": ("jsonl",),
    "subtitles": ("srt", "vtt", "ass", "txt"),
    "scoreboard": ("jsonl",),
    "image": ("json", "txt"),
}
"""For each command, the formats that it writes, the usual one first."""


@dataclass(frozen=True)
class Job:
    """What is to be done to each file. Relative names of files are taken from `folder`."""

    command: str
    format: str
    settings: Settings
    folder: Path
    layout: Path | None = None
    line: bool = False
    find: tuple[str, ...] = ()


class Outcome(NamedTuple):
    """The output for one file. With a `failure`, it is what had been read until then."""

    output: bytes = b""
    has_content: bool = False
    failure: str | None = None
    warnings: tuple[str, ...] = ()
    lacked_reader: str | None = None
    """Why a line had to do without PP-OCR."""
    hopeless: bool = False
    """Whether every other file would fail alike."""
    entries: tuple[Entry, ...] = ()
    """For an index, in place of `output`."""


Submit = Callable[[Callable[[Job, str], Outcome], Job, str], Any]
"""Starts a call elsewhere. It gives a future, Python's or Dask's, with `add_done_callback` and `result`."""
