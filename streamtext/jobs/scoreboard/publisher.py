"""What goes on air: the values as read, under whatever the operator has set by hand."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from streamtext.jobs.scoreboard.board import Values

FORMAT_VERSION = 1


@dataclass(frozen=True)
class State:
    """The values of a scoreboard. States that differ only in their times are equal.

    Attributes:
        fields: Each field's text, or None if it has no value.
        stale: The names of the fields that cannot be read now, so their values may be out of date.
        overridden: The names of the fields whose values were set by hand.
        time: That of the frame at which it was published, in seconds.
        captured: For a live source, the Unix time at which that frame arrived.
    """

    fields: dict[str, str | None] = field(default_factory=dict)
    stale: list[str] = field(default_factory=list)
    overridden: list[str] = field(default_factory=list)
    time: float = field(default=0.0, compare=False)
    captured: float | None = field(default=None, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """The published JSON form."""
        record = {"version": FORMAT_VERSION, "time": round(self.time, 3), "fields": self.fields, "stale": self.stale}
        if self.overridden:
            record["overridden"] = self.overridden
        if self.captured is not None:
            record["captured"] = round(self.captured, 3)
        return record


class Publisher:
    """Calls each of its `outputs` with each new state, in order. Any thread may use it."""

    def __init__(self) -> None:
        self.state = State()
        self.outputs: list[Callable[[State], None]] = []
        self._read = Values({}, [])
        self._overrides: dict[str, str] = {}
        self._time = 0.0
        self._lock = threading.Lock()

    def update(self, values: Values, time: float, captured: float | None = None) -> None:
        with self._lock:
            # A field that is being read anew, after a change of layout, must not go blank on air meanwhile.
            held = {name: self._read.fields.get(name) if text is None else text for name, text in values.fields.items()}
            self._read, self._time = Values(held, values.stale), max(time, self._time)
            self._publish(captured)

    def mark_stale(self) -> None:
        """For when frames have stopped coming."""
        with self._lock:
            self._read = self._read._replace(stale=list(self._read.fields))
            self._publish()

    def override(self, values: Mapping[str, str | None]) -> None:
        """Puts `values` on air in place of what is read. None gives a field back to the camera."""
        with self._lock:
            self._overrides = {name: text for name, text in {**self._overrides, **values}.items() if text is not None}
            self._publish()

    def rename(self, renamed: Mapping[str, str], names: list[str]) -> None:
        """The fields are now `names`. One that is `renamed` takes its value and its override along."""
        with self._lock:
            fields, overrides = (
                {renamed.get(name, name): text for name, text in values.items()}
                for values in (self._read.fields, self._overrides)
            )
            stale = {renamed.get(name, name) for name in self._read.stale} | (set(names) - fields.keys())
            fields = {name: fields.get(name) for name in names}
            self._read = Values(fields, [name for name in fields if name in stale])
            self._overrides = {name: text for name, text in overrides.items() if text is not None}
            self._publish()

    def _publish(self, captured: float | None = None) -> None:
        fields, stale = self._read
        self._overrides = by_hand = {name: self._overrides[name] for name in fields if name in self._overrides}
        state = State(fields | by_hand, [n for n in stale if n not in by_hand], list(by_hand), self._time, captured)
        if state != self.state or list(state.fields) != list(self.state.fields):
            self.state = state
            for output in self.outputs:
                output(state)
