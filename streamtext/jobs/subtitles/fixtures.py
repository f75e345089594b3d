"""A faint watermark is found, lost and read anew without end, but always as about the same words in the same place."""

from dataclasses import dataclass

from streamtext.jobs.subtitles.segment import Segment
from streamtext.jobs.subtitles.wording import has_same_words

LASTING, LONGEST_PAUSE = 8.0, 5.0  # seconds
RETURNS = 3


@dataclass
class Recurrence:
    latest: Segment
    since: float
    returns: int = 0


class Fixtures:
    def __init__(self) -> None:
        self._recurrences: list[Recurrence] = []

    def include(self, segment: Segment) -> bool:
        """Give it each new segment."""
        self._recurrences = [seen for seen in self._recurrences if seen.latest.end > segment.start - LONGEST_PAUSE]
        for seen in self._recurrences:
            old = seen.latest
            if old.placement.covers(segment.placement) and has_same_words(segment.text, old.text):
                seen.latest, seen.returns = segment, seen.returns + 1
                return seen.returns >= RETURNS and segment.start - seen.since > LASTING
        self._recurrences.append(Recurrence(segment, segment.start))
        return False
