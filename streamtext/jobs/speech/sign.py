"""A block of watched lines: when it stands whole, and what there is to say of it."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from streamtext.geometry import Quad
from streamtext.jobs.speech.watched import REREADING, Edge, WatchedLine
from streamtext.jobs.speech.wording import (
    PART,
    PROBABLY,
    UNREADABLE,
    corrected_numbers,
    sayable,
    sound,
    spelled,
)
from streamtext.layout import Block

# Seconds without a change: for a line changed in place, for a new sign, and for one that may be partial.
SWITCHED, STANDING, GROWING = 0.08, 0.22, 0.9
PATIENCE = 1.0  # seconds for which a line that is seen but not read, or is hidden, is waited for
LINGERING = 3.0  # seconds for which a sign that has gone is expected back in its place
LONG = 160  # characters; a longer block is a board or a page, and is not read out again for one row


class Wording(NamedTuple):
    quad: Quad
    text: str


@dataclass(frozen=True)
class Sign(Block[WatchedLine]):
    """Its lines include those that have gone, and gaps: places that hold writing, but no track."""

    @property
    def read(self) -> list[WatchedLine]:
        return [line for line in self.lines if line.text]

    @property
    def in_view(self) -> list[WatchedLine]:
        return [line for line in self.read if line.gone is None]

    @property
    def cut(self) -> set[Edge]:
        return {edge for line in self.lines if not is_blot(line) for edge in line.cut}

    @property
    def changed(self) -> float:
        return max(line.changed for line in self.read)

    @property
    def due(self) -> float:
        """From when it stands, if nothing more happens to it."""
        unsaid = [line for line in self.read if not line.is_heard]
        if any(line.cut for line in self.read):
            return math.inf
        is_addition = any(line.added and line.said is None for line in unsaid) and any(line.said for line in self.read)
        if len(self.read) < len(self.lines) or is_addition:  # for an addition, all of it must be heard again
            wait = PATIENCE
        elif any(line.partial for line in unsaid):
            wait = GROWING
        elif not all(line.sure for line in unsaid):
            wait = REREADING
        else:
            wait = SWITCHED if unsaid and all(map(is_switched, unsaid)) else STANDING
        lost = (line.gone + PATIENCE for line in self.read if line.gone is not None and line.hidden)
        unread = (line.changed + PATIENCE for line in self.lines if not line.text and line.confidence and not line.cut)
        return max(self.changed + wait, *lost, *unread, *(line.entered for line in self.lines))

    @property
    def is_whole(self) -> bool:
        """Whether it stands, and a search since then has found no more of it to wait for."""
        return not self.cut and min(line.checked for line in self.in_view) >= self.due

    @property
    def news(self) -> list[WatchedLine]:
        """The lines that the listener lacks. A doubtful reading does not displace one that was said."""
        return [line for line in self.read if not line.is_heard and (line.sure or not line.said or has_grown(line))]

    def away(self, now: float) -> float:
        """For how long it has been out of view; negative if it is in view."""
        return now - max(math.inf if line.gone is None else line.gone for line in self.read)

    def wording(self, *, as_last_seen: bool = False, spell: bool = False) -> str:
        """All that there is of it. Where a line is not read, or is hidden now, that is said in its place."""
        words: list[Wording] = []
        for line in self.lines:
            if line.text and (as_last_seen or not line.hidden):
                hedged = sayable(line.text, sure=line.sure and not line.cut, likely=line.likely)
                letters = spelled(line.text) if line.sure else f"{PROBABLY} {spelled(line.text)}"
                words.append(Wording(line.quad, letters if spell else hedged))
            elif not is_blot(line) and not (words and words[-1].text == UNREADABLE):
                words.append(Wording(line.quad, UNREADABLE))
        text = ", space, ".join(word.text for word in words) if spell else Block(tuple(zip(words))).text
        return f"{PART}: {text}" if self.cut else text

    def report(self) -> tuple[Literal["text", "change"], str]:
        """What to say of its `news`."""
        news, whole = self.news, self.wording()
        if all(line.said and not has_grown(line) for line in news):
            numbers = corrected_numbers(" ".join(n.said or "" for n in news), " ".join(n.text or "" for n in news))
            return "text", f"Correction: {numbers}." if numbers else f"Correction: {whole}"
        if not all(line.replaced and line.replaced.said for line in news):
            return "text", whole
        rows = tuple(row for row in self.rows if any(line in news for line in row))
        is_board = len(whole) > LONG and 2 * len(rows) < len(self.rows)
        return "change", f"Changed row: {Sign(rows).wording()}" if is_board else whole

    def forget(self) -> None:
        for line in self.in_view:
            line.said = ""

    def mark_said(self) -> None:
        for line in self.read:
            if line.replaced:
                line.replaced.said = None  # it will be news if it comes back
            line.said, line.replaced, line.partial, line.expected = line.text, None, False, []


def is_blot(line: WatchedLine) -> bool:
    """Whether it is a gap that may well be an emblem or a pattern. It is waited for, but not mentioned."""
    return not line.text and line.gone is not None and not line.confidence


def has_grown(line: WatchedLine) -> bool:
    """Whether it is what was said and more. It must be much more if the reading is in doubt."""
    said, text = sound(line.said or ""), sound(line.text or "")
    return (line.sure and said in text) or len(text) > 1.3 * len(said) + 2


def is_switched(line: WatchedLine) -> bool:
    """Whether it took the place of a line as long, and so is not the start of something."""
    return bool(line.replaced and len(sound(line.replaced.text or "")) == len(sound(line.text or "")))
