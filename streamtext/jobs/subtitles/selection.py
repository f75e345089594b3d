"""Tells subtitles from logos, watermarks, clocks, name captions and signs, by their look and behaviour.

Subtitles come in a series: one size, one level, one alignment, with ever new words that are switched on and off apart
from the scene. A line elsewhere is one of them if it looks like them and keeps time with them.
"""

import re
from bisect import bisect_left
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from streamtext.geometry import Box
from streamtext.jobs.subtitles.placement import Placement
from streamtext.jobs.subtitles.row import TOGETHER, Row, has_letters
from streamtext.recognition.evidence import UNSURE
from streamtext.recognition.text_probability import LIKELY

SHORTEST, LONGEST_ALONE, LONGEST = 0.15, 12.0, 60.0  # seconds
ESTABLISHED = 3  # different texts
SIZES_IN_SERIES = 1.8  # ratio of heights; in Hebrew or Arabic, one line may have no tall letter and the next many
MOST_SERIES, RECENT = 64, 8
ADDRESS = re.compile(r"(https?://|www\.|@)\S+")  # a watermark, when it stands alone
CLOCK = re.compile(r"[\d\s./-]*\d\d?[:.]\d\d(?:[:.]\d+)*\s*(?:[AP]M)?", re.IGNORECASE)
KANA = re.compile(r"[\u3040-\u30ff\s]+")
RUBY_SIZE = 0.72


@dataclass(eq=False)
class Series:
    """`recent` holds the latest of its rows that had new words, and `texts` counts them all."""

    recent: deque[Row]
    texts: int = 1
    switched: bool = False

    def takes(self, row: Row) -> bool:
        place = row.placement
        return self._is_aligned_with(place) and any(
            place.is_level_with(other.placement)
            and place.has_size_of(other.placement, SIZES_IN_SERIES)
            and ((row.switched and other.switched) or row.style.is_like(other.style))
            for other in self.recent
        )

    def _is_aligned_with(self, place: Placement) -> bool:
        """At the start, the centre or the end: at whichever its rows have kept to."""
        anchors = np.array(
            [(p.start, (p.start + p.end) / 2, p.end) for p in (*(r.placement for r in self.recent), place)]
        )
        near = np.abs(anchors[:, None] - anchors) < max(place.height, self.recent[-1].height)
        kept = near[:-1, :-1].sum(1).max(0)
        return bool((near[-1, :-1].any(0) & (kept == kept.max())).any())

    def looks_like(self, row: Row) -> bool:
        return any(row.placement.has_size_of(o.placement) and row.style.is_like(o.style) for o in self.recent)

    @property
    def strength(self) -> int:
        """One text that came and went with the scene is a sign. Several, all alike, are captions timed to the cuts."""
        return self.texts if self.switched or self.texts >= ESTABLISHED else 0


@dataclass
class Selection:
    """With `anywhere`, the user has marked the area, and every still line in it is taken."""

    anywhere: bool = False
    picture: Box = field(default_factory=lambda: Box(0, 0, 1, 1))
    _series: list[Series] = field(default_factory=list)

    def learn(self, row: Row) -> None:
        """Takes each row once."""
        if not (could_be_spoken(row) and row.probability > LIKELY / 2 and (row.text is None or has_letters(row.text))):
            return
        if (series := self._series_of(row)) is None:
            self._series.append(series := Series(deque([row], RECENT)))
        elif not any(has_same_words(row.text, other.text) for other in series.recent):
            series.recent.append(row)
            series.texts += 1
        series.switched |= row.switched
        self._series.sort(key=lambda series: (-series.strength, -series.recent[-1].end))
        if len(self._series) > MOST_SERIES:
            self._series.pop()

    def subtitles_among(self, rows: Sequence[Row]) -> list[Row]:
        """`rows` are in the order of their start."""
        if self.anywhere:
            return [row for row in rows if is_still_text(row)]
        rows = [row for row in rows if could_be_spoken(row)]
        series = {row: self._series_of(row) for row in rows}
        strength = {row: found.strength if (found := series[row]) else 0 for row in rows}
        strongest = max(self._series[0].strength if self._series else 0, 1)
        leading = [found for found in self._series if 2 * found.strength > strongest]
        starts = [row.start for row in rows]

        def around(row: Row) -> list[Row]:
            near = rows[bisect_left(starts, row.start - LONGEST) : bisect_left(starts, row.end)]
            return [other for other in near if other is not row and row.shared_time(other) > 0]

        crossing = {r for r in rows if any(strength[o] >= max(2 * strength[r], 1) and crosses(r, o) for o in around(r))}
        intruders = Counter(series[row] for row in crossing)

        def is_taken(row: Row) -> bool:
            own = series[row]
            if own in leading:
                legible = row.confidence > (UNSURE / 2 if own.looks_like(row) else UNSURE)
                return row.probability > LIKELY / 2 or (row.switched and legible)
            if row in crossing or (own and intruders[own] > own.texts / 4):
                return False
            if row.probability < LIKELY or strength[row] >= ESTABLISHED:
                return row.probability >= LIKELY
            if leading:
                return row.switched and any(found.looks_like(row) for found in leading)
            return row.switched or self._has_usual_place(row)

        taken = set(filter(is_taken, rows))
        return [
            row
            for row in rows
            if (row in taken or any(other in taken and is_companion(row, other) for other in around(row)))
            and not any(is_ruby(row, other) for other in around(row))
        ]

    def _has_usual_place(self, row: Row) -> bool:
        """All there is to go by if a clip lies wholly within one cue."""
        (x, y), picture = row.box.centre, self.picture
        return abs(x - picture.centre[0]) < row.height and y > 2 / 3 * picture.height and row.duration < LONGEST_ALONE

    def _series_of(self, row: Row) -> Series | None:
        return next((series for series in self._series if series.takes(row)), None)


def is_still_text(row: Row) -> bool:
    return row.duration >= SHORTEST and not row.moving and row.text != ""


def is_ticking(row: Row) -> bool:
    return bool(CLOCK.fullmatch(row.text or "")) and row.duration < 1.1


def could_be_spoken(row: Row) -> bool:
    return (
        is_still_text(row) and row.duration <= LONGEST and not is_ticking(row) and not ADDRESS.fullmatch(row.text or "")
    )


def crosses(row: Row, other: Row) -> bool:
    """Whether `row` stays on while `other` comes or goes, and is not one more line of the same cue."""
    place = row.placement
    adjoins = place.is_stacked_with(other.placement) and place.is_aligned_with(other.placement)
    if adjoins and place.has_size_of(other.placement) and row.style.is_like(other.style):
        return False
    return any(row.start + 2 * TOGETHER < moment < row.end - 2 * TOGETHER for moment in (other.start, other.end))


def is_companion(row: Row, subtitle: Row) -> bool:
    """A second language, say, in a style of its own."""
    return (
        row.is_timed_with(subtitle) and row.placement.is_stacked_with(subtitle.placement) and row.probability > LIKELY
    )


def is_ruby(row: Row, base: Row) -> bool:
    """Furigana: small kana that spell out the line beside them."""
    small = row.height < RUBY_SIZE * base.height and row.placement.is_stacked_with(base.placement)
    return small and bool(KANA.fullmatch(row.text or "")) and row.placement.reach_beyond(base.placement) < 1


def has_same_words(text: str | None, other: str | None) -> bool:
    """A watermark that is read in several ways is still one text."""
    return bool(text and other) and 2 * len(letter_pairs(text) & letter_pairs(other)) >= len(letter_pairs(text))


def letter_pairs(text: str | None) -> set[str]:
    letters = " " + "".join(filter(str.isalpha, (text or "").casefold())) + " "
    return {letters[index : index + 2] for index in range(len(letters) - 1)}
