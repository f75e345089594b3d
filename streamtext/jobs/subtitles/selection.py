"""Tells subtitles from logos, watermarks, clocks, name captions and signs, by their look and behaviour.

Subtitles come in a series: one size, one level, one alignment, with ever new words that are switched on and off apart
from the scene. A line elsewhere is one of them if it looks like them and keeps time with them.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from streamtext.geometry import Box
from streamtext.jobs.subtitles.rereading import UNSURE
from streamtext.jobs.subtitles.row import TOGETHER, Row
from streamtext.jobs.subtitles.series import ESTABLISHED, Series
from streamtext.jobs.subtitles.wording import has_letters, is_dots
from streamtext.recognition.text_probability import LIKELY

SHORTEST, TICK, LONGEST_ALONE, LONGEST = 0.15, 1.1, 12.0, 60.0  # seconds
MOST_SERIES = 64
ADDRESS = re.compile(r"(https?://|www\.|@)\S+")  # a watermark, when it stands alone
CLOCK = re.compile(r"\d[:.]\d\d")
KANA = re.compile(r"[\u3040-\u30ff\s]+")
RUBY_SIZE = 0.72


@dataclass
class Selection:
    """With `anywhere`, the user has marked the area, and every still line in it is taken."""

    anywhere: bool = False
    picture: Box = field(default_factory=lambda: Box(0, 0, 1, 1))
    _series: list[Series] = field(default_factory=list)

    def learn(self, row: Row) -> None:
        """Takes each row once."""
        if not could_be_spoken(row) or is_ticking(row) or row.probability < LIKELY / 2:
            return
        if row.text is not None and not has_letters(row.text):
            return
        if series := self._series_of(row):
            series.add(row)
        else:
            self._series.append(Series.of(row))
        self._series.sort(key=lambda series: (-series.strength, -series.recent[-1].end))
        if len(self._series) > MOST_SERIES:
            self._series.pop()

    def subtitles_among(self, rows: Sequence[Row]) -> list[Row]:
        """`rows` are in the order of their start."""
        if self.anywhere:
            return [row for row in rows if is_still_text(row) and (is_probable(row) or row.confidence > UNSURE)]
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
            if own in leading and (own.texts >= ESTABLISHED or not is_ticking(row)):
                is_clear = row.confidence > (UNSURE / 2 if own.looks_like(row) else UNSURE) or is_dots(row.text)
                return row.probability > LIKELY / 2 or (row.switched and is_clear)
            if row in crossing or is_ticking(row) or (own and intruders[own] > own.texts / 4):
                return False
            if row.switched and any(found.admits(row) for found in leading):
                return is_probable(row)
            if strength[row] >= ESTABLISHED:
                return is_probable(row)
            return not leading and is_probable(row) and row.is_legible and (row.switched or self._has_usual_place(row))

        taken = set(filter(is_taken, rows))
        return [
            row
            for row in rows
            if (row in taken or any(other in taken and is_companion(row, other) for other in around(row)))
            and not any(is_ruby(row, other) or (other in taken and is_piece(row, other)) for other in around(row))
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
    """Whether it is a running clock: a time that is brief, or has next to no words with it."""
    text = row.text or ""
    is_bare = sum(map(str.isdigit, text)) > 2 * sum(map(str.isalpha, text))
    return bool(CLOCK.search(text)) and (row.duration < TICK or is_bare)


def could_be_spoken(row: Row) -> bool:
    return is_still_text(row) and row.duration <= LONGEST and not ADDRESS.fullmatch(row.text or "")


def is_probable(row: Row) -> bool:
    """A cue of a letter or two is seldom likely text by itself, but it may be read beyond doubt."""
    return row.probability >= LIKELY or (row.confidence > UNSURE and has_letters(row.text))


def crosses(row: Row, other: Row) -> bool:
    """Whether `row` stays on while `other` comes or goes, and is not one more line of the same cue."""
    place = row.placement
    adjoins = place.is_stacked_with(other.placement) and place.is_aligned_with(other.placement)
    if adjoins and place.has_size_of(other.placement) and row.style.is_like(other.style):
        return False
    return any(row.start + 2 * TOGETHER < moment < row.end - 2 * TOGETHER for moment in (other.start, other.end))


def is_companion(row: Row, subtitle: Row) -> bool:
    """A second language, say, in a style of its own."""
    return row.is_timed_with(subtitle) and row.placement.is_stacked_with(subtitle.placement) and is_probable(row)


def is_piece(row: Row, whole: Row) -> bool:
    inside = row.box.overlap(whole.box) > 0.5 and row.placement.length < whole.placement.length
    return inside and not row.rolled and row.shared_time(whole) > row.duration / 2


def is_ruby(row: Row, base: Row) -> bool:
    """Furigana: small kana that spell out the line beside them."""
    small = row.height < RUBY_SIZE * base.height and row.placement.is_stacked_with(base.placement)
    return small and bool(KANA.fullmatch(row.text or "")) and row.placement.reach_beyond(base.placement) < 1
