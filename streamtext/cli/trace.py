"""`--trace FILE`: the records of the `streamtext.trace` logger, as JSON Lines."""

import logging
from logging.handlers import QueueHandler
from pathlib import Path
from queue import SimpleQueue

from streamtext.cli.options import STANDARD_OUTPUT
from streamtext.errors import UsageError
from streamtext.event import Result
from streamtext.outputs.destinations import Destinations, counted
from streamtext.outputs.kinds import Kind, text_file
from streamtext.pipeline.runner import Output
from streamtext.trace import logger

TRACE = Kind("a trace", text_file(start=rb'\{"decision": '))


class TraceFile:
    """An output. Records wait in a queue until the frame is done, so that no failed write interrupts the tracker.

    Create it before any output that still makes decisions as it closes: the first to be created closes last.
    """

    def __init__(self, path: Path, destinations: Destinations) -> None:
        if path == STANDARD_OUTPUT:
            raise UsageError("--trace needs a file, and cannot go to standard output")
        self._destinations, self._file = destinations, destinations.file(path, TRACE)
        self._records = SimpleQueue[logging.LogRecord]()
        self._written = 0
        handler = QueueHandler(self._records)
        destinations.writers.callback(self._flush)
        destinations.writers.callback(logger.removeHandler, handler)
        destinations.writers.callback(logger.setLevel, logger.level)
        destinations.summaries.append(self._summary)
        logger.addHandler(handler)
        logger.setLevel(logging.DEBUG)

    def __call__(self, _: Result) -> None:
        self._file.open()
        self._flush()

    def _flush(self) -> None:
        if lines := [self._records.get().getMessage() + "\n" for _ in range(self._records.qsize())]:
            self._file.write("".join(lines).encode(errors="backslashreplace"))
            self._file.has_content = True
            self._written += len(lines)

    def _summary(self) -> str | None:
        return self._destinations.written(counted(self._written, "decision"), self._file)


def trace_outputs(path: Path | None, destinations: Destinations) -> list[Output]:
    """The output for `--trace`, if that was given."""
    return [TraceFile(path, destinations)] if path else []
