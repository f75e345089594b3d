"""Parts the segments that follow one another in one place into rows, by a fixed-lag Viterbi pass.

The states are the texts that the segments were read as. A segment emits a text as its lattices say, so a misreading
costs little to overrule and a real change much. Against that stand a cost for each new row, which is lower where the
strokes changed outright, and a prior against rows too brief to be read.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from streamtext.jobs.subtitles.segment import SLOWEST_WORD, Segment

LAG = 1.3  # seconds after which no later frame changes a decision
OUTRIGHT, SUBTLE, CEASELESS = 1.0, 3.0, 13.0  # cost of a new row, by how the strokes changed. Costs are in nats
ILLEGIBLE, CERTAIN = 3.0, 12.0  # the most that a segment can hold against a text, at no confidence and at full
MISSED_MARK = 2.5  # the most that it holds against other ends, which are easily mistaken
PASSER_BY = 1.0  # the most that changing strokes hold for letters at an end, which may be a logo drifting past
RESTLESS_DOUBT = 4  # power of the confidence, for strokes that something is passing through
READABLE, TOO_BRIEF = 0.45, 10.0  # seconds, and the cost of a row of no duration
MOST_SEGMENTS = 24


class Lane:
    """Segments with no clear gap between them."""

    def __init__(self, first: Segment) -> None:
        self.segments = [first]
        self._decided: tuple[Segment, bool, float] | None = None
        """The last segment at the latest pass, whether it was open, and when the first run then ended."""

    @property
    def last(self) -> Segment:
        return self.segments[-1]

    def add(self, segment: Segment) -> None:
        self.last.end = min(self.last.end, segment.start)
        self.segments = [*(old for old in self.segments if old.duration > 0), segment]

    def take_runs(self, now: float) -> list[tuple[Segment, list[Segment]]]:
        """The runs of segments that have become rows for good, each with the segment whose text it bears."""
        overfull, state = len(self.segments) > MOST_SEGMENTS, (self.last, self.last.is_open)
        soonest = self._decided[2] if self._decided and self._decided[:2] == state else self.segments[0].end
        if not overfull and soonest >= now - LAG:
            return []
        runs = best_runs(self.segments)
        self._decided = *state, next((run[-1].end for _, run in runs if run[-1].end >= now - LAG), 0)
        settled = [(bearer, run) for bearer, run in runs if run[-1].end < now - LAG]
        self.segments = self.segments[sum(len(run) for _, run in settled) :]
        if overfull and not settled:  # a logo may be misread in ever new ways for hours
            bearer, run = runs[0]
            if len(older := run[: MOST_SEGMENTS // 2]) > 1:
                kept = bearer if bearer in older else older[0]
                kept.switched, kept.first_placement = older[0].switched, older[0].first_placement
                kept.start, kept.end = older[0].start, older[-1].end
                self.segments[: len(older)] = [kept]
        return settled


def best_runs(segments: Sequence[Segment]) -> list[tuple[Segment, list[Segment]]]:
    """The cheapest way to part `segments`. The prior on duration makes it the explicit-duration form of Viterbi."""
    if len(segments) == 1:
        return [(segments[0], list(segments))]
    count = len(segments)
    totals = [[0.0, *accumulate(emission(segments, at, state) for at in range(count))] for state in range(count)]
    # For each prefix: its cost, and the start and state of its last run.
    best: list[tuple[float, int, int]] = [(0, 0, 0)]
    for end in range(1, count + 1):
        options: list[tuple[float, int, int]] = []
        for start in range(end):
            duration = segments[end - 1].end - segments[start].start
            cost = best[start][0] + (transition(*segments[start - 1 : start + 1]) if start else 0)
            is_remnant = start == count - 1 and not segments[start].resembles_last  # such as a logo that was hidden
            cost += (ILLEGIBLE if is_remnant else TOO_BRIEF) * max(1 - duration / READABLE, 0)
            options += ((cost + totals[state][end] - totals[state][start], start, state) for state in range(start, end))
        best.append(min(options))
    runs, end = [], count
    while end:
        _, start, state = best[end]
        runs.append((segments[state], list(segments[start:end])))
        end = start
    return runs[::-1]


def transition(old: Segment, new: Segment) -> float:
    if not new.resembles_last:
        return OUTRIGHT
    return CEASELESS if old.restless and new.restless else SUBTLE


def emission(segments: Sequence[Segment], at: int, state: int) -> float:
    """The cost of taking one segment to show the text of another, or the beginning of a later one's."""
    segment, own, text = segments[at], segments[at].text, segments[state].text
    weight = min(segment.duration / READABLE, 1) ** 0.5
    between = segments[min(at, state) + 1 : max(at, state) + 1]
    if not (own and text):
        is_small = 2 * segment.placement.length < segments[state].placement.length
        is_speck = is_small and (at > state or segment.duration > SLOWEST_WORD)  # unless it is the first word
        is_same = all(s.resembles_last for s in between) and not (own or is_speck)
        return weight * CERTAIN * (at != state and not is_same)
    if own == text:
        return 0.0
    shown, most = [text], CERTAIN
    if at < state and len(own) < len(text) and segment.duration < SLOWEST_WORD and grows(segments[at : state + 1]):
        if text.startswith(own[:-1]) and between[0].stays_put:  # its last letter may have been half drawn
            return 0.0
        if all(s.stays_put for s in between) and segments[state].placement.reach_beyond(segment.placement) > 1:
            most = MISSED_MARK  # its strokes are the beginning of the other's, however they were read
        shown += (text[:length] for length in range(max(len(own) - 1, 1), min(len(own) + 2, len(text))))
    cost = segment.evidence.log_likelihood(own) - max(map(segment.evidence.log_likelihood, shown))
    if has_passer_by(segment, text, segments) and all(s.stays_put for s in between):
        most = PASSER_BY
    elif differs_at_the_ends(own, text) and all(s.stays_put for s in between):
        cost = min(cost, MISSED_MARK * min(segment.duration / SLOWEST_WORD, 1) ** 0.5)
    trust = segment.evidence.reading.confidence ** (RESTLESS_DOUBT if segment.restless else 1)
    return weight * min(max(cost, 0), most, ILLEGIBLE + (CERTAIN - ILLEGIBLE) * trust)


def has_passer_by(segment: Segment, text: str, lane: Sequence[Segment]) -> bool:
    """Whether it may show `text` and a logo, which hides a last mark, and is read anew as it drifts."""
    is_disturbed = (segment.restless or not segment.is_whole) and segment.duration < SLOWEST_WORD / 2
    is_new = not any(other.text == segment.text for other in lane if other is not segment)
    return is_disturbed and is_new and (text if text[-1].isalnum() else text[:-1]) in (segment.text or "")


def differs_at_the_ends(own: str, text: str) -> bool:
    """Whether `own` has more or fewer marks at its ends, or lacks the beginning. More words may be a new cue."""
    rest = text.rpartition(own)[2] if own in text else own.replace(text, "") if text in own else own
    return not any(map(str.isalnum, rest)) and (own in text or text in own)


def grows(segments: Sequence[Segment]) -> bool:
    """Whether each is at least as long as the one before it."""
    return all(b.placement.length > a.placement.length - a.placement.height for a, b in pairwise(segments))
