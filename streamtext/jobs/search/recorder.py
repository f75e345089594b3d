"""Writes what a running source shows into an index, as it happens."""

import math
import time
from collections.abc import Callable
from functools import cached_property

from streamtext.event import Result
from streamtext.jobs.search.collector import Collector
from streamtext.jobs.search.store import Index
from streamtext.sources import Source

EXPIRY_INTERVAL_SECONDS = 60.0


class Recorder:
    """An output. Entries of a live source are deleted `max_age` seconds after their end, if that is given.

    Unless there is a `name`, a recording is filed under its path, as `streamtext index` does.
    """

    def __init__(self, index: Index, source: Source, max_age: float | None = None, name: str | None = None) -> None:
        self.index, self.source, self._max_age = index, source, max_age
        files = source.files()
        self._file = files[0].resolve() if len(files) == 1 else None
        self.name = name or str(self._file or source.name)
        self.in_view = frozenset[int]()
        """The ids of the entries that are on screen."""
        self.on_change: Callable[[], object] = lambda: None
        self._collector = Collector()
        self._ids: dict[int, int | None] = {}
        self._expired_at = -math.inf

    @cached_property
    def source_id(self) -> int:
        return self.index.source_id(self.name, self._file)

    def __call__(self, result: Result) -> None:
        if changes := self._collector.update(result):
            before = [self._ids.get(key) for key in changes]
            after = self.index.revise(self.source_id, zip(before, changes.values(), strict=True))
            states = zip(after, changes.values(), strict=True)
            shown = {number for number, entry in states if number and entry and entry.in_view}
            self.in_view = self.in_view.difference(before) | shown
            self._ids |= zip(changes, after, strict=True)
            self._ids = {key: self._ids[key] for key in self._collector.open_keys & self._ids.keys()}
            self.on_change()
        if self._max_age and time.monotonic() - self._expired_at > EXPIRY_INTERVAL_SECONDS:
            self._expired_at = time.monotonic()
            self.index.expire(self.source_id, time.time() - self._max_age)
