"""Keeps rows until it is known which cues they make, if any."""

import math
import re
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace

from streamtext.geometry import Box
from streamtext.jobs.subtitles.cues import Cue, cues_of, with_rolls_joined
from streamtext.jobs.subtitles.row import Row
from streamtext.jobs.subtitles.selection import NEIGHBOURS, probability_alone, subtitle_probabilities
from streamtext.jobs.subtitles.spelling import Vocabulary
from streamtext.jobs.subtitles.wording import has_same_words, is_clock
from streamtext.recognition.lattice import EVEN
from streamtext.recognition.reading import SURE
from streamtext.recognition.text_probability import LIKELY
from streamtext.trace import trace

MIN_PROBABILITY = 0.35  # a lost cue is worse than an extra one
MIN_PROBABILITY_ALONE = 0.05
MAX_CUE_SECONDS = 60.0
MAX_LEFT_OUT_LIVE = 1000
KANA = re.compile(r"[\u3040-\u30ff\s]+")
MAX_RUBY_SIZE = 0.72  # of the height of the line that it spells out


class Collector:
    """Turns rows into cues, in time order.

    With `anywhere` the user has marked the area, and every still line in it is a subtitle. With `only_known_scripts`
    the user has named the languages, and rows in other scripts are left out. A `live` collector keeps only the latest
    of what it leaves out.
    """

    def __init__(self, *, anywhere: bool = False, only_known_scripts: bool = False, live: bool = False) -> None:
        self._anywhere, self._only_known_scripts, self._live = anywhere, only_known_scripts, live
        self.picture = Box(0, 0, 1, 1)
        self.rows: list[Row] = []
        """Those that are neither in a cue nor left out yet."""
        self.left_out = deque[Cue](maxlen=MAX_LEFT_OUT_LIVE if live else None)
        self.has_news = False
        self._vocabulary = Vocabulary()
        self._context = deque[Row](maxlen=NEIGHBOURS)
        """The latest rows that have been decided on."""
        self._offered = deque[Row](maxlen=NEIGHBOURS)
        self._given_until = -math.inf

    def add(self, rows: Iterable[Row]) -> None:
        for row in rows:
            is_evidence = self._vocabulary.learn(row)
            self.rows.append(row if is_evidence or row.rivals else replace(row, lettering=None))
            self.has_news = True

    def is_promising(self, row: Row) -> bool:
        """Whether it may turn out to be a subtitle, whatever comes after it."""
        if self._anywhere and is_still_text(row):
            return True
        return not is_clock(row.text) and probability_alone(row, self.picture) > MIN_PROBABILITY_ALONE

    def subtitles_among(self, rows: Sequence[Row]) -> list[Row]:
        """Of `rows` that have not been given out; in the order of their start."""
        return [row for row, reason in self._judged(rows).items() if reason is None]

    def take_cues(self, undecided: Sequence[Row] = (), now: float = math.inf) -> list[Cue]:
        """Those that no longer depend on the rows that are `undecided` at the time `now`."""
        self.has_news = False
        self.rows = with_rolls_joined(map(self._vocabulary.respelt, self.rows))
        reasons = self._judged(with_rolls_joined([*self.rows, *undecided]))
        decided = set(reasons).intersection(self.rows)
        ready = settled(cues_of([row for row, reason in reasons.items() if reason is None]), decided)
        given = {row for cue in ready for row in cue.rows}
        self._given_until = max((cue.start for cue in ready), default=self._given_until)
        # A row that was refused is kept a while: its series may yet prove to be the subtitles.
        refused = [row for row in self.rows if row in decided and reasons[row] and row.end < now - MAX_CUE_SECONDS]
        self.left_out += cues_of([row for row in refused if self._is_worth_offering(row)])
        done = given.union(refused)
        for row in filter(done.__contains__, self.rows):
            decision = "not a subtitle" if reasons[row] else "subtitle"
            trace(decision, row.start, row.text, row.box, end=row.end, reason=reasons[row])
            self._context.append(row)
        self.rows = [row for row in self.rows if row not in done]
        return ready

    def _judged(self, rows: Sequence[Row]) -> dict[Row, str | None]:
        """For each row, in the order of their start, why it is no subtitle; None if it is one."""
        everything = sorted([*self._context, *rows], key=lambda row: row.start)
        chances = dict(zip(everything, subtitle_probabilities(everything, self.picture).tolist(), strict=True))
        for row in self._context:
            del chances[row]
        reasons = {row: self._objection(row, chance) for row, chance in chances.items()}
        taken = [row for row, reason in reasons.items() if reason is None]
        for at, row in enumerate(taken):
            shown = [other for other in taken[max(at - 8, 0) : at + 8] if row.shared_time(other) > row.duration / 2]
            if any(is_ruby(row, other) or is_piece(row, other) for other in shown):
                reasons[row] = "furigana, or a piece of another row"
        return reasons

    def _objection(self, row: Row, chance: float) -> str | None:
        if row.text == "" or (self._only_known_scripts and row.unread == "script"):
            return "not in a wanted script"
        if row.start < self._given_until:
            return "a later cue has been written"
        if row.duration > MAX_CUE_SECONDS and (self._live or not self._anywhere):  # or it would hold up all later cues
            return f"shown for over {MAX_CUE_SECONDS:g} s"
        if self._anywhere:
            return None if chance > EVEN or is_still_text(row) else "moving, or not text"
        return None if chance > MIN_PROBABILITY else f"probability {chance:.2f}"

    def _is_worth_offering(self, row: Row) -> bool:
        """A clock, or a logo that comes back with each shot, is offered once."""
        if row.probability < LIKELY:
            return False
        there = [other for other in self._offered if other.placement.covers(row.placement)]
        if any(
            (is_clock(row.text) and is_clock(other.text)) or has_same_words(row.text, other.text) for other in there
        ):
            return False
        self._offered.append(row)
        return True


def settled(cues: list[Cue], decided: set[Row]) -> list[Cue]:
    """The `cues` before the first that has an undecided row, or shares a row with a cue that has to wait."""
    count = next((at for at, cue in enumerate(cues) if not decided.issuperset(cue.rows)), len(cues))
    waiting = {row for cue in cues[count:] for row in cue.rows}
    for at in reversed(range(count)):
        if not waiting.isdisjoint(cues[at].rows):
            waiting.update(row for cue in cues[at:count] for row in cue.rows)
            count = at
    return cues[:count]


def is_still_text(row: Row) -> bool:
    return row.drifting < EVEN and row.probability >= LIKELY


def is_piece(row: Row, whole: Row) -> bool:
    """Whether it lies on a longer row, or is a doubtful scrap at an end of one."""
    reach = whole.quad.padded(1.2 if row.confidence < SURE and len(row.text or "") < 3 else 0, 0).box
    return row.box.overlap(reach) > EVEN and row.placement.length < whole.placement.length and not row.rolled


def is_ruby(row: Row, base: Row) -> bool:
    """Furigana: small kana that spell out the line beside them."""
    is_small = row.height < MAX_RUBY_SIZE * base.height and row.placement.is_stacked_with(base.placement)
    return is_small and bool(KANA.fullmatch(row.text or "")) and row.placement.reach_beyond(base.placement) < 1
