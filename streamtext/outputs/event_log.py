"""Events as JSON Lines."""

import json
import os
import sys
import threading
from pathlib import Path
from typing import Any, BinaryIO, Self

from streamtext.event import Result
from streamtext.outputs.destinations import writing


class EventLog:
    """Writes to `path`, which is created with the first result, or to standard output for None.

    Several sources may share it. Nothing is buffered, so a reader sees each event at once, and a kill loses none.
    """

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._file: BinaryIO | None = None
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._file:
            self._file.close()

    def __call__(self, result: Result) -> None:
        if result.events or not self._file:
            self.write([event.to_dict() for event in result.events])

    def write(self, records: list[dict[str, Any]]) -> None:
        text = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
        lines = text.encode(errors="backslashreplace")  # for a file name that is not Unicode; it is JSON's own escape
        with self._lock, writing(self._path or "standard output"):
            self._file = self._file or self._open()
            while lines:
                lines = lines[self._file.write(lines) :]

    def _open(self) -> BinaryIO:
        return self._path.open("wb", 0) if self._path else os.fdopen(sys.stdout.fileno(), "wb", 0, closefd=False)
