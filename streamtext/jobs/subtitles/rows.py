"""Mends the showings of one row: pieces that stand side by side, and steps that follow one another."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import reduce

from streamtext.geometry import Box
from streamtext.jobs.subtitles.showing import TOGETHER, UNSPACED, Showing, has_same_words, spaced

WIDEST_GAP = 2.0  # line heights between two pieces of a row
FLICKER = 0.35  # seconds; too short for a cue that only varies its neighbour
SAME_PLACE, MUCH_THE_SAME_PLACE = 0.9, 0.7  # overlap
DOUBTFUL, SURE = 0.5, 0.9  # confidence
NEIGHBOURS = 8  # rows, in the order of their start, among which the one before or after is
SLOWEST_WORD = 1.0  # seconds for which a word-by-word caption may pause

Mend = Callable[[Showing, Showing], Showing | None]


def whole_rows(showings: Iterable[Showing]) -> list[Showing]:
    rows = reduce(mended, (side_by_side, grown, flickered, reread), list(showings))
    return reduce(mended, (grown, side_by_side), without_slips(rows))


def without_slips(rows: list[Showing]) -> list[Showing]:
    """A row that turns into another by one letter and straight back was misread in between."""
    rows = list(rows)
    for index, row in enumerate(rows):
        earlier, later = rows[max(index - NEIGHBOURS, 0) : index], rows[index + 1 : index + NEIGHBOURS]
        before = next((other for other in earlier if other.gives_way_to(row, SAME_PLACE)), None)
        after = next((other for other in later if row.gives_way_to(other, SAME_PLACE)), None)
        if before and after and before.text == after.text and len(row.text) == len(before.text):
            changed = [pair for pair in zip(row.text, before.text, strict=True) if pair[0] != pair[1]]
            if len(changed) == 1 and "".join(changed[0]).isalpha():
                rows[index] = replace(row, text=before.text)
    return rows


def mended(showings: Iterable[Showing], mend: Mend) -> list[Showing]:
    """Applies `mend` to each showing and the earlier ones that reach it in time, in one sweep."""
    done: list[Showing] = []
    current: list[Showing] = []
    for showing in sorted(showings, key=lambda showing: (showing.start, showing.box.x0)):
        done += [earlier for earlier in current if earlier.end < showing.start - TOGETHER]
        current = [earlier for earlier in current if earlier.end >= showing.start - TOGETHER]
        for earlier in list(current):
            if joined := mend(earlier, showing):
                current.remove(earlier)
                showing = joined
        current.append(showing)
    return sorted(done + current, key=lambda showing: showing.start)


def side_by_side(first: Showing, second: Showing) -> Showing | None:
    """Two pieces of a row that a wide space, or a word-by-word caption, kept apart."""
    left, right = sorted([first, second], key=lambda showing: showing.box.x0)
    height = max(left.box.height, right.box.height)
    if not left.is_level_with(right) or height > 2 * min(left.box.height, right.box.height):
        return None
    if first.shared_time(second) <= TOGETHER or abs(first.end - second.end) > 2 * TOGETHER:
        return None
    if right.box.x0 - left.box.x1 > WIDEST_GAP * height or first.rolled != second.rolled:
        return None
    longer = max(first, second, key=lambda showing: len(showing.text))
    text = longer.text if left.box.overlap(right.box) > 0.6 else spaced(left.text, right.text)
    start = longer.start if abs(first.start - second.start) < TOGETHER else min(first.start, second.start)
    confidence = min(first.confidence, second.confidence)
    box = Box.around([left.box, right.box])
    return replace(longer, text=text, confidence=confidence, box=box, start=start, ids=first.ids | second.ids)


def grown(first: Showing, second: Showing) -> Showing | None:
    """A word-by-word caption: `second` takes over from `first` and only adds to it."""
    if not first.gives_way_to(second):
        return None
    added = second.text.removeprefix(first.text)
    if not second.text.startswith(first.text) or not (added[:1] in ("", " ") or UNSPACED.match(added)):
        return None
    if added and first.duration > SLOWEST_WORD * len(first.ids):
        return None
    return replace(second, start=first.start, switched=first.switched or second.switched, ids=first.ids | second.ids)


def flickered(first: Showing, second: Showing) -> Showing | None:
    """One of the two is the other, misread for a moment."""
    brief, lasting = sorted([first, second], key=lambda showing: showing.duration)
    if brief.duration > FLICKER or not first.gives_way_to(second, MUCH_THE_SAME_PLACE):
        return None
    if not has_same_words(brief.text, lasting.text) or not any(map(str.isalpha, brief.text)):
        return None
    return replace(lasting, start=first.start, end=second.end, ids=first.ids | second.ids)


def reread(first: Showing, second: Showing) -> Showing | None:
    """One row, read anew as the picture behind it changed, with other accents or, when in doubt, other marks."""
    if not first.gives_way_to(second, SAME_PLACE):
        return None
    doubted, surer = sorted([first, second], key=lambda showing: showing.confidence)
    ignored = r"[\W_]" if doubted.confidence < DOUBTFUL else r"[\u0300-\u036f]"
    bare, other = (re.sub(ignored, "", unicodedata.normalize("NFD", row.text)) for row in (first, second))
    if bare != other or doubted.confidence > SURE or not any(map(str.isalpha, bare)):
        return None
    return replace(surer, start=first.start, end=second.end, ids=first.ids | second.ids)
