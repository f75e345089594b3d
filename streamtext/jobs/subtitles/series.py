"""Rows of one size, level and alignment, with ever new words: the way subtitles come."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from streamtext.jobs.subtitles.placement import Placement
from streamtext.jobs.subtitles.row import Row
from streamtext.jobs.subtitles.wording import has_same_words

ESTABLISHED = 3  # different texts
SIZES_IN_SERIES = 1.8  # ratio of heights; in Hebrew or Arabic, one line may have no tall letter and the next many
RECENT = 8


@dataclass(eq=False)
class Series:
    """`recent` holds the latest of its rows that had new words, and `texts` counts them all."""

    recent: deque[Row]
    texts: int = 1
    switched: bool = False
    """Whether a legible row of it was."""

    @classmethod
    def of(cls, first: Row) -> "Series":
        return cls(deque([first], RECENT), switched=first.switched and first.is_legible)

    def add(self, row: Row) -> None:
        self.switched |= row.switched and row.is_legible
        if not any(has_same_words(row.text, other.text) for other in self.recent):
            self.recent.append(row)
            self.texts += 1

    def takes(self, row: Row) -> bool:
        place = row.placement
        return self._is_aligned_with(place) and any(
            place.is_level_with(other.placement)
            and place.has_size_of(other.placement, SIZES_IN_SERIES)
            and ((row.switched and other.switched) or row.style.is_like(other.style, outline=self.texts < ESTABLISHED))
            for other in self.recent
        )

    def _is_aligned_with(self, place: Placement) -> bool:
        """At the start, the centre or the end: at whichever its rows have kept to."""
        anchors = np.array([(p.start, p.centre, p.end) for p in (*(r.placement for r in self.recent), place)])
        near = np.abs(anchors[:, None] - anchors) < max(place.height, self.recent[-1].height)
        kept = near[:-1, :-1].sum(1).max(0)
        return bool((near[-1, :-1].any(0) & (kept == kept.max())).any())

    def looks_like(self, row: Row) -> bool:
        return any(row.placement.has_size_of(o.placement) and row.style.is_like(o.style) for o in self.recent)

    def admits(self, row: Row) -> bool:
        """Whether a row at another level may be of its kind. A voice from off screen may have a colour of its own."""
        has_size = any(row.placement.has_size_of(other.placement) for other in self.recent)
        return self.looks_like(row) or (has_size and row.is_legible and self._is_aligned_with(row.placement))

    @property
    def strength(self) -> int:
        """One text that came and went with the scene is a sign. Several, all alike, are captions timed to the cuts."""
        return self.texts if self.switched or self.texts >= ESTABLISHED else 0
