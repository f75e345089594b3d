"""Keeps rows until it is known which cues they make, if any."""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace

from streamtext.jobs.subtitles.cues import Cue, cues_of, with_rolls_joined
from streamtext.jobs.subtitles.row import Row
from streamtext.jobs.subtitles.selection import LONGEST, Selection, is_still_text, is_ticking
from streamtext.jobs.subtitles.spelling import Vocabulary
from streamtext.jobs.subtitles.wording import has_same_words
from streamtext.recognition.text_probability import LIKELY

MOST_LEFT_OUT_LIVE = 1000
FIXTURES = 32


class Collector:
    """With `anywhere`, every still line is a subtitle. A `live` one keeps only the latest of what it leaves out."""

    def __init__(self, *, anywhere: bool = False, live: bool = False) -> None:
        self.selection = Selection(anywhere)
        self.rows: list[Row] = []
        """Those that are neither in a cue nor left out yet."""
        self.left_out = deque[Cue](maxlen=MOST_LEFT_OUT_LIVE if live else None)
        self.has_news = False
        self._vocabulary = Vocabulary()
        self._fixtures = deque[Row](maxlen=FIXTURES)

    def add(self, rows: Iterable[Row]) -> None:
        for row in rows:
            self.selection.learn(row)
            is_evidence = self._vocabulary.learn(row)
            self.rows.append(row if is_evidence or row.rivals else replace(row, lettering=None))
            self.has_news = True

    def take_cues(self, undecided: Sequence[Row] = (), now: float = math.inf) -> list[Cue]:
        """Those that have nothing to do with the rows that are `undecided` at the time `now`."""
        self.has_news = False
        self.rows = with_rolls_joined(map(self._vocabulary.respelt, self.rows))
        rows = with_rolls_joined([*self.rows, *undecided])
        decided = set(rows).intersection(self.rows)
        cues = cues_of(self.selection.subtitles_among(rows))
        for cue in reversed(cues):  # a row may be part of two cues
            if not decided.issuperset(cue.rows):
                decided.difference_update(cue.rows)
        ready = [cue for cue in cues if decided.issuperset(cue.rows)]
        given = {row for cue in ready for row in cue.rows}
        # A row that was refused is kept a while: its series may yet prove to be the subtitles.
        refused = [row for row in self.rows if row in decided and row not in given and row.end < now - LONGEST]
        self.left_out += cues_of([row for row in refused if self._is_worth_offering(row)])
        done = given.union(refused)
        self.rows = [row for row in self.rows if row not in done]
        return ready

    def _is_worth_offering(self, row: Row) -> bool:
        """A clock, or a logo that comes back with each shot, is offered once."""
        if not is_still_text(row) or row.probability < LIKELY:
            return False
        if row.switched and not is_ticking(row):
            return True
        there = [other for other in self._fixtures if other.placement.covers(row.placement)]
        if any((is_ticking(row) and is_ticking(other)) or has_same_words(row.text, other.text) for other in there):
            return False
        self._fixtures.append(row)
        return True
