"""What the listener has heard, so that a text which comes back under a new id is not said again.

Readings that sound the same are the same text. Where they differ, the strokes decide between a misreading and a
change; how alike the strings are only picks which strokes are worth comparing.
"""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import lru_cache
from string import ascii_letters

from streamtext.event import Track
from streamtext.frame import Frame
from streamtext.jobs.speech.likeness import likeness
from streamtext.jobs.speech.line import SURE, Line
from streamtext.jobs.speech.wording import UNCERTAIN, contains, is_number, key, keys

GLANCE, REMEMBERED = 10.0, 60.0  # seconds out of view
MOST_REMEMBERED = 500
MOST_COMPARED = 3
RELATED = 0.33
# The likeness needed if two readings agree, if they differ but one is doubtful, and if they differ and both are sure.
UNLIKE, ALIKE, IDENTICAL = 0.25, 0.5, 0.9


@dataclass
class Heard:
    track: Track
    sure: bool
    seen: float
    said: list[str] = field(default_factory=list)
    """Every wording that it has been said in."""
    whole: bool = False
    """Whether any of those was of the whole line."""

    @property
    def text(self) -> str:
        return self.track.text or ""


class Memory:
    def __init__(self) -> None:
        self._heard: dict[int, Heard] = {}

    def __contains__(self, track_id: int | None) -> bool:
        return track_id in self._heard

    def refresh(self, in_view: Collection[Line], now: float) -> None:
        for line in in_view:
            if heard := self._heard.pop(line.track.id, None):  # to the end, so that the oldest stays first
                self._heard[line.track.id], heard.seen = heard, now
                if line.sure or not heard.sure:
                    heard.track, heard.sure = line.track, line.sure
        while self._heard:
            oldest, heard = next(iter(self._heard.items()))
            if now - heard.seen < REMEMBERED and len(self._heard) <= MOST_REMEMBERED + len(in_view):
                break
            del self._heard[oldest]

    def recognise(self, line: Line, frame: Frame, in_view: Collection[Line]) -> None:
        """Looks for `line` among the texts heard earlier. It may be one of them, part of one, or several joined."""
        elsewhere = {other.track.id for other in in_view if not other.track.quad.overlap(line.track.quad) > 0.4}
        earlier = {i: h for i, h in reversed(self._heard.items()) if i != line.track.id and i not in elsewhere}
        if same := next((i for i, heard in earlier.items() if sounds_the_same(frame, line, heard)), None):
            matches = [self._heard.pop(same)]  # so that it cannot also stand for a second sign with these words
        else:
            ranked = sorted((-kinship(line.text, heard.text), i) for i, heard in earlier.items())[:MOST_COMPARED]
            related = [earlier[i] for share, i in ranked if -share >= RELATED]
            matches = [heard for heard in related if shows(frame, line, heard)]
        for match in matches:
            entry = self._entry(line, frame.time)
            entry.said, entry.whole = list(dict.fromkeys(entry.said + match.said)), entry.whole or match.whole

    def news(self, line: Line) -> str:
        """All of a line that is new. Of one that was heard, the words it has gained, or those now surely different."""
        words = line.words
        if not (heard := self._heard.get(line.track.id)):
            return " ".join(words)
        said = [keys(wording.replace(UNCERTAIN, "")) for wording in heard.said]
        fresh = [index for index, word in enumerate(words) if not any(is_among(word, wording) for wording in said)]
        if not fresh or sound(line.text) in map("".join, said) or (fresh == [0] and may_be_a_logo(words)):
            return ""
        if has_grown(line, heard.said):  # a word in front, such as "not", means nothing without the rest
            return " ".join(words[fresh[0] :])
        surely = [index for index in fresh if line.sure and (line.clear or is_number(words[index]))]
        return "Correction: " + " ".join(words[surely[0] : surely[-1] + 1]) if surely else ""

    def was_whole(self, line: Line) -> bool:
        return line.track.id in self and self._heard[line.track.id].whole

    def note(self, line: Line, now: float) -> None:
        """`line` has been said. What it has taken the place of will be news if that comes back."""
        if line.sure:
            for track_id, heard in list(self._heard.items()):
                renumbered = heard.seen < line.track.start and only_numbers_differ(line.text, heard.text)
                if renumbered or track_id == line.replaces:
                    self.forget(track_id)
        entry = self._entry(line, now)
        entry.said.append(" ".join(line.words))
        entry.whole |= not line.cut

    def forget(self, track_id: int) -> None:
        self._heard.pop(track_id, None)

    def _entry(self, line: Line, now: float) -> Heard:
        return self._heard.setdefault(line.track.id, Heard(line.track, line.sure, now))


def shows(frame: Frame, line: Line, heard: Heard) -> bool:
    """Whether the strokes of `heard` are still there, where `line` is."""
    both_sure = line.sure and heard.sure
    if only_numbers_differ(line.text, heard.text):
        if both_sure:  # "Gate 12" has all the strokes of "Gate 1"
            return False
        strict = line.replaces == heard.track.id
    else:
        agree = contains(line.text, heard.text) or contains(heard.text, line.text)
        strict = both_sure and not agree and min(line.track.confidence, heard.track.confidence) >= SURE
    return likeness(heard.track.crop, frame, line.track.quad) >= (IDENTICAL if strict else ALIKE)


def may_be_a_logo(words: list[str]) -> bool:
    """Whether it starts with a lone letter before a word, as emblems and arrows are read. "B 12" is no such line."""
    return len(words) > 1 and words[0] in set(ascii_letters) and not is_number(words[1])


def has_grown(line: Line, said: list[str]) -> bool:
    """Whether it is what was said and more. It must be much more if the reading is in doubt."""
    pieces = dict.fromkeys(wording for wording in said if UNCERTAIN not in wording)
    if line.sure and any(contains(line.text, piece) for piece in pieces):
        return True
    return len(pieces) == len(said) and len(sound(line.text)) > 1.3 * len(sound(" ".join(pieces))) + 2


def sounds_the_same(frame: Frame, line: Line, heard: Heard) -> bool:
    """After more than a glance away, the same words in plainly other lettering are another sign."""
    if sound(line.text) != sound(heard.text):
        return False
    return frame.time - heard.seen < GLANCE or likeness(heard.track.crop, frame, line.track.quad) >= UNLIKE


def kinship(text: str, other: str) -> float:
    """From 0 to 1: how many runs of three letters the two share, of all theirs or, counting less, of the shorter's."""
    a, b = triples(text), triples(other)
    inner = sum(" " not in triple for triple in a & b)
    return max(2 * len(a & b) / (len(a) + len(b)), 0.6 * inner / max(min(len(a), len(b)) - 4, 1))


@lru_cache(2 * MOST_REMEMBERED)
def triples(text: str) -> frozenset[str]:
    padded = f"  {sound(text)}  "
    return frozenset(padded[start : start + 3] for start in range(len(padded) - 2))


@lru_cache(2 * MOST_REMEMBERED)
def sound(text: str) -> str:
    """Without spaces, which readers add and drop."""
    return "".join(keys(text))


def only_numbers_differ(text: str, other: str) -> bool:
    a, b = ([None if is_number(word) else key(word) for word in each.split()] for each in (text, other))
    return a == b and keys(text) != keys(other)


def is_among(word: str, said: list[str]) -> bool:
    """Part of a word that was said counts too, but not part of a number."""
    return key(word) in said if is_number(word) else key(word) in "".join(said)
