"""What one search saw, and what it makes of that."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streamtext.geometry import Box, Image
from streamtext.jobs.scoreboard.finding.choice import arranged, roles_beside
from streamtext.jobs.scoreboard.finding.models import odds_of
from streamtext.jobs.scoreboard.finding.relations import distance, in_rows, is_clear
from streamtext.jobs.scoreboard.finding.tokens import Spelling, Token, colours_of, located_run
from streamtext.jobs.scoreboard.labels import with_digits_mended
from streamtext.jobs.scoreboard.rules import digits_of
from streamtext.jobs.scoreboard.sports import Sport
from streamtext.recognition.lattice import OTHER_SCRIPT
from streamtext.recognition.readers import BuiltinReader

MAX_WORD_GAP = 0.7  # in heights, between detected lines that are read as one
MIN_WHOLE, LIKELY_WHOLE = 0.15, 0.5  # the probability that a token is one whole number or name
MAX_PAIRS = 4  # of numbers, around which a graphic is sought
MAX_HALF_LETTER = 0.75  # in heights
READING_MARGIN = 0.25  # in heights


class FieldChoice(NamedTuple):
    tokens: dict[str, Token] = {}  # noqa: RUF012
    """By the name of the field. The first side in reading order is at home."""
    certainty: float = 0
    """The probability that they are a match's score."""
    rival: float = 0
    """And that the next best choice is."""
    parts: dict[str, tuple[int, int]] = {}  # noqa: RUF012
    """For a field that shares its token with words or other numbers: which number it is, of how many."""
    lamps: frozenset[str] = frozenset()
    """The fields that are shown as lit marks."""
    needs_sport: bool = False
    """Whether it leaves out numbers that mean different things in different sports."""


class Phrase(NamedTuple):
    """A line of writing, as read. `places` has the x of each character of `text`."""

    box: Box
    text: str
    places: list[float]

    def box_of(self, start: int, end: int) -> Box:
        """Around those characters, up to half-way to their neighbours."""
        before, after = self.text[:start].rstrip(), self.text[end:].lstrip()
        left = (self.places[len(before) - 1] + self.places[start]) / 2 if before else self.box.x0
        right = (self.places[end - 1] + self.places[-len(after)]) / 2 if after else self.box.x1
        if OTHER_SCRIPT not in self.text[start:end]:  # which stands for any number of letters
            reach = MAX_HALF_LETTER * self.box.height  # a line may take in a crest that reads as nothing
            left, right = max(left, self.places[start] - reach), min(right, self.places[end - 1] + reach)
        return self.box._replace(x0=left, x1=max(right, left + 1))


class Sighting:
    """The writing in a level `picture`: as `tokens`, which may overlap, and as the detector's `lines` and `words`."""

    def __init__(self, picture: Image, tokens: list[Token], lines: list[Box], words: list[Box]) -> None:
        self.picture, self.tokens, self._lines, self._words = picture, tokens, lines, words
        self.scene = arranged(tokens)
        self.pairs = self.scene.pairs()
        """The numbers that could be the scores, as indices into `scene`."""
        self.odds = odds_of("pair", self.scene.of_pairs(self.pairs)) if len(self.pairs) else np.empty(0)

    def odds_in(self, sport: Sport) -> NDArray[np.float64]:
        """The `odds`, with 0 for the pairs that are too high to be scores in `sport`."""
        values = [[int(digits_of(self.scene.tokens[index].number.text)) for index in pair] for pair in self.pairs]
        return self.odds * [max(both) <= (sport.fields["home"].most or 0) for both in values]

    @cached_property
    def phrases(self) -> list[Phrase]:
        return [self.read(Box.around(row)) for row in in_rows(self._lines, MAX_WORD_GAP)]

    @cached_property
    def _all_phrases(self) -> list[Phrase]:
        """The longest first. The rule between two cells may spoil a line, and leave its words and tokens legible."""
        parts = [box for box in (*self._lines, *self._words) if box not in [phrase.box for phrase in self.phrases]]
        tokens = [
            Phrase(token.box, text, np.linspace(token.box.x0, token.box.x1, 2 * len(text) + 1)[1::2].tolist())
            for token, whole in zip(self.scene.tokens, self.scene.wholes, strict=True)
            if whole > MIN_WHOLE and (text := token.word.text)
        ]
        return [*self.phrases, *map(self.read, parts), *tokens]

    def read(self, box: Box) -> Phrase:
        crop = box.grown(READING_MARGIN * box.height, 0.1 * box.height).snapped().clipped(Box.of(self.picture))
        if not crop.area:
            return Phrase(box, "", [])
        lattice = BuiltinReader().read(self.picture[crop.slices])
        text, columns = lattice.spelled
        return Phrase(box, with_digits_mended(text), (crop.x0 + crop.width * lattice.places[columns]).tolist())

    def token_at(self, box: Box, text: str) -> Token:
        """With its box drawn in to its strokes: those of the likeliest token that says the same there, if any does."""
        same = (token for token in self.scene.tokens if token.word.text == text and not is_clear(token.box, [box]))
        run = next(same, None) or located_run(self.picture, box)
        box = (run.box if run else box).snapped().clipped(Box.of(self.picture))
        return Token(box, colours_of(box, self.picture)[0], word=Spelling(text, 1), number=Spelling(text, 1))

    def matches(self, pattern: str, near: Box | None = None) -> Iterator[tuple[re.Match[str], Token]]:
        """Wherever `pattern` is written, in any case; if `near` is given, on the same graphic as that."""
        taken: list[Box] = []
        for phrase in self._all_phrases:
            for match in re.finditer(pattern, phrase.text, re.IGNORECASE):
                box = phrase.box_of(*match.span())
                if (near is None or distance(near, box) < 1) and is_clear(box, taken):
                    taken.append(box)
                    yield match, self.token_at(box, match[0])


def likeliest_scores(sighting: Sighting, odds: NDArray[np.float64]) -> FieldChoice:
    """Of its pairs, that with the best `odds`, and whatever has a role beside it."""
    if not odds.any():
        return FieldChoice()
    best = int(odds.argmax())
    total, rival = 1 + odds.sum(), np.delete(odds, best).max(initial=0)  # one pair at most is the scores
    found = roles_beside(sighting.scene, *sighting.pairs[best])
    return FieldChoice(found, odds[best] / total, rival / total)
