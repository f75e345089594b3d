"""Holds what a pipeline said about a clip to its labels."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy.optimize import linear_sum_assignment

from models.clips import RATE, Labels
from streamtext import Event, Result

PATIENCE = RATE  # frames for which a text that is not wholly in view must keep its id
STEADY = RATE // 2  # frames in view from which a text must be read, and on each side of a change that must be told
PROMPT, OUTSTAYED = 0.3, 1.2  # seconds
Fault = tuple[str, float, str]
"""Its kind, its time, and what it was about."""


def words(text: str | None) -> Counter[str]:
    return Counter(filter(None, (re.sub(r"[\W_]", "", word) for word in (text or "").casefold().split())))


class Score:
    """`counts` add up over clips. A track counts for identity between the times that its events give it."""

    def __init__(self, labels: Labels, results: list[Result], events: list[Event]) -> None:
        self._labels, self._results, self._events = labels, results, events
        self._ended = {event.id: event for event in events if event.type == "ended"}
        self._over: list[dict[int, int | None]] = [
            {t.id: labels.under(t.quad, index) for t in result.tracks if (index + 0.5) / RATE < self._ended[t.id].time}
            for index, result in enumerate(results)
        ]
        votes = defaultdict[int, Counter[int | None]](Counter)
        for track, number in (pair for over in self._over for pair in over.items()):
            votes[track][number] += 1
        for track, event in self._ended.items():  # it may have been reported only as it ended
            votes[track][labels.under(event.quad, max(min(round(event.time * RATE), len(results)) - 1, 0))] += 1
        self._text_of = {track: tally.most_common(1)[0][0] for track, tally in votes.items()}
        self.delays = [result.frame.time - event.time for result in results for event in result.events]
        """Seconds from the time of each event to the frame that brought it."""
        self.counts = self._identity() + self._reading()
        self.faults = [*self._switches(), *self._false_changes(), *self._missed_changes(), *self._outstaying()]
        self.counts.update(kind for kind, *_ in self.faults)

    def _identity(self) -> Counter[str]:
        """The terms of IDF1 (Ristani et al., 2016). A text that is only partly in view counts neither way."""
        shared, said = np.zeros((len(self._labels.texts), max(self._ended, default=0) + 1)), 0
        for index, over in enumerate(self._over):
            for track, number in over.items():
                said += number is None or self._labels.whole[number, index]
                if number is not None:
                    shared[number, track] += self._labels.whole[number, index]
        matched = shared[linear_sum_assignment(shared, maximize=True)].sum()
        return Counter(boxes_matched=int(matched), boxes_said=int(said), boxes_true=int(self._labels.whole.sum()))

    def _reading(self) -> Counter[str]:
        counts, said = Counter[str](), defaultdict[int | None, Counter[str]](Counter)
        for track, event in self._ended.items():
            said[self._text_of[track]] |= words(event.text)
        for number in np.flatnonzero(self._labels.whole.sum(1) >= STEADY).tolist():
            true = words(self._labels.texts[number])
            counts.update(words_true=true.total(), words_read=(true & said[number]).total())
            counts.update(words_said=said[number].total())
        return counts + Counter(words_said=said[None].total())

    def _switches(self) -> Iterator[Fault]:
        for number, text in enumerate(self._labels.texts):
            held: list[tuple[int, int]] = []
            for index in np.flatnonzero(self._labels.whole[number]).tolist():
                if tracks := [track for track, under in self._over[index].items() if under == number]:
                    held.append((index, held[-1][1] if held and held[-1][1] in tracks else tracks[0]))
            for (before, old), (after, new) in pairwise(held):
                if old != new and np.count_nonzero(~self._labels.whole[number, before:after]) < PATIENCE:
                    yield "switches", after / RATE, f"{text}: {old} to {new}"

    def _false_changes(self) -> Iterator[Fault]:
        """A text is said to replace itself, or a right reading is changed to a wrong one."""
        for event in self._events:
            if (number := self._text_of[event.id]) is not None:
                spoilt = words(event.previous) == words(self._labels.texts[number]) != words(event.text)
                if spoilt or (event.replaces and self._text_of[event.replaces] == number):
                    yield "false_changes", event.time, f"{self._labels.texts[number]}: {event.type} {event.text}"

    def _missed_changes(self) -> Iterator[Fault]:
        for new, old in enumerate(self._labels.replaces):
            at = next((index for index, quads in enumerate(self._labels.quads) if new in quads), 0)
            if old is None or not self._labels.whole[new, at : at + STEADY].all() or at < STEADY:
                continue
            if self._labels.whole[old, at - STEADY : at].all():
                self.counts["changes"] += 1
                starts = [event.start for track, event in self._ended.items() if self._text_of[track] == new]
                if not any(abs(start - at / RATE) <= PROMPT for start in starts):
                    yield "missed_changes", at / RATE, f"{self._labels.texts[old]} to {self._labels.texts[new]}"

    def _outstaying(self) -> Iterator[Fault]:
        """A track stays among the results long after its text has left the view; or, if stale, has been replaced."""
        shown_until: dict[int, float] = {}
        for index, result in enumerate(self._results):
            for track in result.tracks:
                if (number := self._text_of[track.id]) is None or shown_until.get(track.id) == np.inf:
                    continue
                if self._labels.shown[number, index] or not self._labels.shown[number, :index].any():
                    shown_until[track.id] = (index + 1) / RATE
                elif index / RATE - shown_until.setdefault(track.id, index / RATE) > OUTSTAYED:
                    shown_until[track.id] = np.inf
                    on_text = self._labels.under(track.quad, index)
                    is_stale = on_text is not None and self._labels.follows(on_text, number)
                    yield "stale" if is_stale else "outstayed", index / RATE, self._labels.texts[number]


def summary(counts: Counter[str]) -> dict[str, float]:
    return {
        "read_f": round(2 * counts["words_read"] / max(counts["words_true"] + counts["words_said"], 1), 3),
        "idf1": round(2 * counts["boxes_matched"] / max(counts["boxes_true"] + counts["boxes_said"], 1), 3),
        **{
            name: counts[name]
            for name in ("switches", "false_changes", "missed_changes", "changes", "outstayed", "stale")
        },
    }
