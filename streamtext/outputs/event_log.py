"""Events, or a scoreboard's states, as JSON Lines."""

import json
import threading
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from streamtext.event import Result
from streamtext.outputs.output_file import OutputFile

if TYPE_CHECKING:
    from streamtext.jobs.scoreboard.publisher import State


def json_lines(records: Iterable[dict[str, Any]]) -> bytes:
    text = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return text.encode(errors="backslashreplace")  # for a file name that is not Unicode; it is JSON's own escape


class EventLog:
    """An output, which several sources may share. Its file is opened with the first result."""

    def __init__(self, file: OutputFile) -> None:
        self._file = file
        self._lock = threading.Lock()

    def __call__(self, result: Result) -> None:
        self._write([event.to_dict() for event in result.events], has_content=bool(result.events))

    def add_state(self, state: "State") -> None:
        self._write([state.to_dict()], has_content=any(state.fields.values()))

    def _write(self, records: list[dict[str, Any]], *, has_content: bool) -> None:
        with self._lock:
            self._file.write(json_lines(records))
            self._file.has_content |= has_content
