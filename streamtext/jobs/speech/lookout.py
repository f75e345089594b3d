"""Watches for words that the listener has asked about."""

import math
from collections.abc import Collection, Iterable

from streamtext.jobs.speech.line import Line
from streamtext.jobs.speech.wording import contains

AWAY = 3.0  # seconds for which a word must have been out of view to be announced again


class Lookout:
    def __init__(self, phrases: Iterable[str] = ()) -> None:
        self._last_seen = dict.fromkeys(phrases, -math.inf)
        self._unannounced: dict[str, Line] = {}

    @property
    def has_news(self) -> bool:
        return bool(self._unannounced)

    def observe(self, lines: Collection[Line], now: float) -> None:
        for phrase, last_seen in self._last_seen.items():
            # By the words as they would be said, so that an uncertain number matches nothing.
            line = next((line for line in lines if line.legible and contains(" ".join(line.words), phrase)), None)
            if line is None:
                if self._unannounced.pop(phrase, None):
                    self._last_seen[phrase] = -math.inf
                continue
            if now - last_seen > AWAY or phrase in self._unannounced:
                self._unannounced[phrase] = line
            self._last_seen[phrase] = now

    def take(self) -> Line | None:
        line = next(iter(self._unannounced.values()), None)
        self._unannounced = {phrase: other for phrase, other in self._unannounced.items() if other is not line}
        return line
