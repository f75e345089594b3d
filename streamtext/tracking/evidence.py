"""The observations of one line, and the choice of its text among them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from streamtext.recognition.lattice import EVEN
from streamtext.recognition.lexicon import UNSPACED
from streamtext.recognition.reading import SURE, Reading, unless_guessed
from streamtext.recognition.text_probability import text_probability
from streamtext.recognition.view import View
from streamtext.tracking.observation import Observation
from streamtext.tracking.stitching import stitched

MAX_KEPT = 6  # observations
WORTH_SAYING = 0.3  # the chance of being right from which a word adds to a reading that others vote on
TYPICAL_SECONDS = 0.3  # for which the latest is expected to stand


class Word(NamedTuple):
    text: str
    occurrence: int
    """In its line, from 1. A vote for one "STORM" is none for a second."""


class Evidence:
    """The best few observations that show all that is known of a line. A worse one never replaces a better one."""

    def __init__(self, first: Observation) -> None:
        self.observations = [first]
        """The best first."""
        self.count = 1
        """Of all that were offered."""
        self.refinements = 0
        self._merit_refined = (0.0, 0.0, 0.0)
        """The highest that a view had before it was refined."""
        self.grown_at = -math.inf
        """When it last showed more."""
        self._latest = first.moment.time
        self._stood_until: dict[float, float] = {}
        """For the time of each observation, that of the next."""
        self.stitched: str | None = None
        """The text of a line that no one view holds, such as a ticker."""
        self._decide()

    @property
    def best(self) -> Observation:
        return self.observations[0]

    @property
    def clipped(self) -> bool:
        """Whether its text has been read only at an edge of the picture."""
        return all(each.clipped for each in self.observations if each.text == self.best.text)

    def add(self, observation: Observation, *, shows_more: bool, shows_less: bool, scrolls: bool) -> None:
        """Takes another observation of the line. One that shows as much as the best has a vote on the text."""
        self.count += 1
        self._stood_until[self._latest] = observation.moment.time
        self._latest = observation.moment.time
        self.grown_at = self._latest if shows_more else self.grown_at
        known, seen = self.reading.text or "", observation.text or ""
        may_stitch = scrolls and (self.stitched or self.clipped) and observation.legibility > EVEN
        whole = (stitched(known, seen) if may_stitch else None) or ""
        if len(whole) > len(seen) and (self.stitched or len(whole) > len(known)):
            self.observations, self.stitched = [observation], whole
        elif self.stitched and not whole:
            return
        elif self.stitched or (shows_more and merit(observation) > merit(self.best)):
            self.observations, self.stitched = [observation], None
        elif not shows_less or merit(observation) > merit(self.best):
            self.observations.append(observation)
        self._decide()

    def close(self, time: float) -> None:
        """The line has ended, so it is known for how long its last observation stood."""
        self._stood_until[self._latest] = time
        self._decide()

    def _next_to_refine(self) -> Observation | None:
        """The view for the slower recognizers: the best, and while that is in doubt or may lack words, the latest."""
        wanted = [self.best]
        if self.best.legibility < SURE or self.grown_at == self._latest:
            latest = (each for each in self.observations if each.moment.time == self._latest)
            wanted += (each for each in latest if merit(each) > self._merit_refined or self.grown_at == self._latest)
        return next((each for each in wanted if not each.view.refined and each.view.is_doubtful), None)

    def take_refined(self, observation: Observation, view: View) -> None:
        self.refinements += 1
        self._merit_refined = max(self._merit_refined, merit(observation))
        self.observations = [replace(each, view=view) if each is observation else each for each in self.observations]
        self._decide()

    def _decide(self) -> None:
        times = [each.moment.time for each in self.observations]
        self._stood_until = {time: until for time, until in self._stood_until.items() if time in times}
        seconds = [min(self._stood_until.get(time, time + TYPICAL_SECONDS) - time, 1) for time in times]
        votes = word_shares(self.observations, seconds)
        self.observations.sort(key=lambda each: merit(each, votes), reverse=True)
        del self.observations[MAX_KEPT:]
        reading = self.best.view.reading
        agreeing = [each for each in self.observations[1:] if each.text and each.text == reading.text]
        score = sum(each.score for each in self.observations) / len(self.observations)
        # Views of one thing are not independent, so each that agrees counts half.
        doubt = (1 - text_probability(reading, score)) * math.prod(1 - each.probability / 2 for each in agreeing)
        self.probability = 1 - doubt
        """That the line is text."""
        self.reading = reading._replace(text=self.stitched) if self.stitched else unless_guessed(reading)
        self.next_to_refine = self._next_to_refine()


def words_of(reading: Reading) -> Iterator[tuple[Word, float]]:
    """Each word with its confidence. In a script without spaces, each character stands for a word."""
    seen = Counter[str]()
    for word, confidence in zip((reading.text or "").split(), reading.confidences, strict=False):
        parts = list(word) if UNSPACED.search(word) else [word]
        for part in parts:
            seen[part] += 1
            yield Word(part, seen[part]), confidence ** (2 / max(len(parts), 2))


def word_shares(observations: list[Observation], seconds: list[float]) -> dict[Word, float]:
    """For each word, the share of observations that hold it, weighted by legibility and the `seconds` each stood."""
    weights = [each.legibility * max(stood, 0.01) for each, stood in zip(observations, seconds, strict=True)]
    shares = defaultdict[Word, float](float)
    for observation, weight in zip(observations, weights, strict=True):
        for word, _ in words_of(observation.view.reading):
            shares[word] += weight / (sum(weights) or 1)
    return shares


def merit(observation: Observation, votes: dict[Word, float] | None = None) -> tuple[float, float, float]:
    """The expected number of characters in right words less those in wrong ones; then tie-breakers."""
    balance = 0.0
    for word, confidence in words_of(observation.view.reading):
        balance += len(word.text) * ((confidence + votes[word]) / 2 - WORTH_SAYING if votes else confidence - EVEN)
    return max(balance, 0), observation.legibility, observation.quad.length
