"""Events as JSON Lines."""

import json
import sys
import threading
from pathlib import Path
from typing import Self

from streamtext.event import Result
from streamtext.outputs.destinations import writing


class EventLog:
    """Writes to `path`, or to standard output for None. Several sources may share it.

    Nothing is buffered, so a reader sees each event at once, and a kill loses none.
    """

    def __init__(self, path: Path | None) -> None:
        self._path, self._name = path, path or "standard output"
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        with writing(self._name):
            self._file = open(self._path or sys.stdout.fileno(), "wb", buffering=0, closefd=bool(self._path))
        return self

    def __exit__(self, *exception: object) -> None:
        self._file.close()

    def __call__(self, result: Result) -> None:
        for event in result.events:
            # The escape for a file name that is not Unicode happens to be JSON's own.
            line = (json.dumps(event.to_dict(), ensure_ascii=False) + "\n").encode(errors="backslashreplace")
            with self._lock, writing(self._name):
                while line:
                    line = line[self._file.write(line) :]
