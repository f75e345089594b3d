"""The terminal: its streams, its signals, and messages fit for it, which untrusted text must not steer."""

import io
import logging
import os
import sys

from streamtext.outputs.writing import standard_output

PART_OF_SPELLING = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}\N{NO-BREAK SPACE}\N{IDEOGRAPHIC SPACE}"


def prepare_streams() -> None:
    """What is redirected is UTF-8, whatever Windows' code page, and a failure to write it is an `OutputError`."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    if sys.stdout is None:  # it was closed, and only a command that has something to print need fail
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), closefd=False)
    if not sys.stdout.isatty():
        sys.stdout = io.TextIOWrapper(standard_output(), "utf-8", "backslashreplace", write_through=True)


def printable(text: str) -> str:
    """`text` on one line, with control characters spelled out."""
    return "".join(c if c.isprintable() or c in PART_OF_SPELLING else c.encode("unicode_escape").decode() for c in text)


def say_once(module: str) -> None:
    """Drops the repeats among the messages of `module`."""
    said = set[str]()

    def is_new(record: logging.LogRecord) -> bool:
        new = (message := record.getMessage()) not in said
        said.add(message)
        return new

    logging.getLogger(module).addFilter(is_new)


def about(name: str, message: object) -> str:
    """`message`, printable, and with the `name` of the source that it is about unless it has that already."""
    return printable(str(message) if name in str(message) else f"{name}: {message}")
