"""What a CTC network says about a strip: for each column, how likely each character is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

BLANK = ""
OTHER_SCRIPT = "\ufffd"  # the built-in reader's one class for everything that is not Latin
MOST_CHARACTERS = 300
BARE, SURE_SPACE = 0.9, 0.9  # probability of the blank, and of a space
NEGLIGIBLE, CERTAIN = 1e-5, 0.998


@dataclass(frozen=True, eq=False)
class Lattice:
    """`probabilities` is `(columns, len(characters))`; the first character is the blank."""

    characters: tuple[str, ...]
    probabilities: NDArray[np.float32]
    places: NDArray[np.float64]
    """Where each column lies, as a share of the strip's width."""
    _likelihoods: dict[str, float] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, characters: Sequence[str], probabilities: NDArray[np.float32]) -> "Lattice":
        """Keeps only the characters in the running, of up to 18,000."""
        peaks = probabilities.max(0)[1:]
        running = np.flatnonzero(peaks > NEGLIGIBLE)
        kept = [0, *(running[np.argsort(-peaks[running])[:MOST_CHARACTERS]] + 1).tolist()]
        probabilities = probabilities[:, kept]
        # A certain column that repeats a certain column adds nothing, and over half are such.
        certain = np.where(probabilities.max(1) > CERTAIN, probabilities.argmax(1), -1)
        telling = (certain < 0) | (np.diff(certain, prepend=-1) != 0)
        places = (np.flatnonzero(telling) + 0.5) / len(telling)
        return cls(tuple(characters[index] for index in kept), probabilities[telling], places)

    @classmethod
    def spaced(cls, parts: Sequence["Lattice"]) -> "Lattice":
        """One after another, with a certain space between each two."""
        space = cls((BLANK, " "), np.array([[0, 1]], np.float32), np.zeros(1))
        pieces = [piece for part in parts for piece in (space, part.stripped())][1:]
        characters = list(dict.fromkeys(character for piece in pieces for character in piece.characters))
        blocks = [np.zeros((len(piece.places), len(characters)), np.float32) for piece in pieces]
        for block, piece in zip(blocks, pieces, strict=True):
            block[:, [characters.index(character) for character in piece.characters]] = piece.probabilities
        return cls.of(characters, np.vstack(blocks))

    def between(self, start: float, end: float) -> "Lattice":
        """For the part of the strip between two shares of its width."""
        inside = (start <= self.places) & (self.places < end)
        return Lattice(self.characters, self.probabilities[inside], (self.places[inside] - start) / (end - start))

    def stripped(self) -> "Lattice":
        """With the spaces before the first character and after the last turned into blanks."""
        if " " not in self.characters:
            return self
        space, probabilities = self.characters.index(" "), self.probabilities.copy()
        inked = ~np.isin(probabilities.argmax(1), (0, space))
        outside = ~(np.logical_or.accumulate(inked) & np.logical_or.accumulate(inked[::-1])[::-1])
        probabilities[outside, 0] += probabilities[outside, space]
        probabilities[outside, space] = 0
        return Lattice(self.characters, probabilities, self.places)

    def renamed(self, names: Sequence[str | None]) -> "Lattice":
        """With each character under a new name. Equal names pool their probability; None drops it."""
        merged = tuple(dict.fromkeys(name for name in names if name is not None))
        columns: dict[str | None, int] = {name: column for column, name in enumerate(merged)}
        pooled = np.zeros((len(merged) + 1, len(self.probabilities)), np.float32)  # the last row takes those dropped
        np.add.at(pooled, [columns.get(name, -1) for name in names], self.probabilities.T)
        return Lattice(merged, pooled[:-1].T, self.places)

    @cached_property
    def unspaced(self) -> "Lattice":
        return self.renamed([BLANK if c == " " else c for c in self.characters]) if " " in self.characters else self

    def best(self) -> str:
        """The likeliest character of each column, with repeats and blanks removed."""
        path = self.probabilities.argmax(1)
        return " ".join("".join(self.characters[index] for index, _ in groupby(path.tolist())).split())

    def letters(self) -> tuple[str, NDArray[np.float64]]:
        """The characters of the best path, spaces aside, and the place of each."""
        path = self.unspaced.probabilities.argmax(1)
        first = (path > 0) & (np.diff(path, prepend=0) != 0)
        return "".join(self.unspaced.characters[index] for index in path[first]), self.places[first]

    def extent(self) -> tuple[float, float]:
        """The places of the first and the last column that may hold a character."""
        inked = self.places[self.unspaced.probabilities[:, 0] < BARE]
        return (float(inked[0]), float(inked[-1])) if len(inked) else (0, 1)

    def gaps(self) -> list[float]:
        """The places of the sure spaces, between those of the strip's two ends."""
        if " " not in self.characters:
            return [0.0, 1.0]
        is_space = self.probabilities[:, self.characters.index(" ")] > SURE_SPACE
        runs = np.flatnonzero(np.diff(is_space, prepend=False, append=False)).reshape(-1, 2)
        return [0.0, *(float(self.places[first:last].mean()) for first, last in runs), 1.0]

    def peak(self, character: str) -> float:
        """The highest probability that `character` has in any column."""
        return (
            float(self.probabilities[:, self.characters.index(character)].max()) if character in self.characters else 0
        )

    def log_likelihood(self, text: str) -> float:
        """ln P(text), summed over all its alignments by the CTC forward recursion (Graves et al., 2006)."""
        if text not in self._likelihoods:
            self._likelihoods[text] = self._forward(text)
        return self._likelihoods[text]

    def _forward(self, text: str) -> float:
        index = {character: column for column, character in enumerate(self.characters)}
        states = np.zeros(2 * len(text) + 1, int)  # the text with a blank around each character
        states[1::2] = [index.get(character, -1 - ord(character)) for character in text]
        emitted = np.where(states >= 0, self.probabilities[:, states.clip(0)], 0).clip(NEGLIGIBLE).astype(float)
        may_skip = np.concatenate([[0, 0], states[2:] != states[:-2]])[: len(states)].astype(float)
        forward = np.zeros(len(states) + 2)
        forward[2] = 1
        here, one_back, two_back = forward[2:], forward[1:-1], forward[:-2]
        for column in emitted:
            np.multiply(here + one_back + two_back * may_skip, column, out=here)
        return min(math.log(max(here[-2:].sum(), 1e-300)), 0)
