"""What a CTC network says about a strip: for each column, how likely each character is."""

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

BLANK = ""
OTHER_SCRIPT = "\ufffd"  # a reader's one class for the scripts that it cannot read
MOST_CHARACTERS = 300
NEGLIGIBLE, IN_THE_RUNNING, EVEN, CERTAIN = 1e-5, 1e-4, 0.5, 0.998  # probabilities


@dataclass(frozen=True, eq=False)
class Lattice:
    """`probabilities` is `(columns, len(characters))`; the first character is the blank. Columns run left to right."""

    characters: tuple[str, ...]
    probabilities: NDArray[np.float32]
    places: NDArray[np.float64]
    """Where each column lies, as a share of the strip's width."""
    _likelihoods: dict[str, float] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, characters: Sequence[str], probabilities: NDArray[np.float32]) -> "Lattice":
        """Keeps only the characters in the running, of up to 18,000."""
        peaks = probabilities.max(0)[1:]
        running = np.flatnonzero(peaks > IN_THE_RUNNING)
        kept = np.append(0, running[np.argsort(-peaks[running])[:MOST_CHARACTERS]] + 1)
        probabilities = probabilities.take(kept, 1)
        # A certain column that repeats a certain column adds nothing, and over half are such.
        certain = np.where(probabilities.max(1) > CERTAIN, probabilities.argmax(1), -1)
        telling = certain < 0
        telling[0], telling[1:] = True, telling[1:] | (certain[1:] != certain[:-1])
        places = (np.flatnonzero(telling) + 0.5) / len(telling)
        return cls(tuple(map(characters.__getitem__, kept.tolist())), probabilities[telling], places)

    @classmethod
    def of_text(cls, text: str, probability: float) -> "Lattice":
        """One that spells nothing but `text`, with evenly spaced letters."""
        characters = (BLANK, *dict.fromkeys(text))
        path = [0, *(index for character in text for index in (characters.index(character), 0))]
        probabilities = np.eye(len(characters), dtype=np.float32)[path] * probability ** (1 / len(path))
        return cls(characters, probabilities, (np.arange(len(path)) + 0.5) / len(path))

    @classmethod
    def spaced(cls, parts: Sequence[tuple[float, float, "Lattice"]]) -> "Lattice":
        """Of a whole strip, from parts with the shares at which they start and end. A certain space parts each two."""
        characters = list(dict.fromkeys([BLANK, " ", *(c for *_, part in parts for c in part.characters)]))
        index, blocks, places = {character: at for at, character in enumerate(characters)}, [], []
        for start, end, part in parts:
            block = np.zeros((1 + len(part.places), len(characters)), np.float32)
            block[0, 1], block[1:, [index[character] for character in part.characters]] = 1, part.probabilities
            blocks.append(block)
            places += [start, *(start + part.places * (end - start))]
        return cls(tuple(characters), np.vstack(blocks)[1:], np.array(places[1:]))

    def between(self, start: float, end: float) -> "Lattice":
        """For the part of the strip between two shares of its width."""
        inside = (start <= self.places) & (self.places < end)
        return Lattice(self.characters, self.probabilities[inside], (self.places[inside] - start) / (end - start))

    def columns(self, start: int | None, end: int | None) -> "Lattice":
        return Lattice(self.characters, self.probabilities[start:end], self.places[start:end])

    def renamed(self, names: Sequence[str | None]) -> "Lattice":
        """With each character under a new name. Equal names pool their probability; None drops it."""
        if tuple(names) == self.characters:
            return self
        merged = {name: column for column, name in enumerate(dict.fromkeys(n for n in names if n is not None))}
        targets = np.array([len(merged) if name is None else merged[name] for name in names])  # the dropped go last
        order = targets.argsort(kind="stable")
        starts = np.flatnonzero(np.diff(targets[order], prepend=-1))
        pooled = np.add.reduceat(self.probabilities[:, order], starts, 1)
        return Lattice(tuple(merged), pooled[:, : len(merged)], self.places)

    @cached_property
    def unspaced(self) -> "Lattice":
        return self.renamed([BLANK if c == " " else c for c in self.characters])

    @cached_property
    def spelled(self) -> tuple[str, list[int]]:
        """The likeliest character of each column, without repeats, blanks and spare spaces; and the column of each."""
        text, columns, last = " ", [], 0
        for column, index in enumerate(self.probabilities.argmax(1).tolist()):
            if index and index != last and not (self.characters[index] == " " == text[-1]):
                text += self.characters[index]
                columns += [column] * len(self.characters[index])
            last = index
        return text.strip(" "), columns[: len(text.strip(" "))]

    @cached_property
    def doubt(self) -> float:
        """-ln P of the likeliest path."""
        return -float(np.log(self.probabilities.max(1) + NEGLIGIBLE).sum())

    def best(self) -> str:
        return self.spelled[0]

    def letters(self) -> tuple[str, NDArray[np.float64]]:
        """The characters of the best path, spaces aside, and the place of each."""
        text, columns = self.spelled
        return text.replace(" ", ""), self.places[[at for c, at in zip(text, columns, strict=True) if c != " "]]

    def chances(self, character: str) -> NDArray[np.float32]:
        """The probability of `character` in each column."""
        if character in self.characters:
            return self.probabilities[:, self.characters.index(character)]
        return np.zeros(len(self.places), np.float32)

    def peak(self, character: str) -> float:
        return float(self.chances(character).max(initial=0))

    def log_likelihood(self, text: str) -> float:
        """ln P(text), summed over all its alignments. Spaces before and after it are free."""
        return self.log_likelihoods([text])[0]

    def log_likelihoods(self, texts: Sequence[str]) -> list[float]:
        """Of several texts, at little more than the cost of one."""
        if new := [text for text in dict.fromkeys(texts) if text not in self._likelihoods]:
            self._likelihoods.update(zip(new, self._forward(new), strict=True))
        return [self._likelihoods[text] for text in texts]

    def _forward(self, texts: list[str]) -> list[float]:
        """The CTC forward recursion (Graves et al., 2006), with the states of all the texts in one row."""
        wall, edge, blank = range(3)
        rows = {character: row for row, character in enumerate(dict.fromkeys("".join(texts)), blank + 1)}
        states: list[int] = []
        may_skip, starts = [], []
        for text in texts:  # each with a blank around each character, behind a wall that no path crosses
            starts.append(len(states) + 1)
            states += [wall, edge]
            may_skip += [False, False]
            for before, character in zip((None, *text), text, strict=False):
                states += [rows[character], blank]
                may_skip += [character != before, False]
            states[-1] = edge
        blanks = self.probabilities[:, 0]
        table = np.array([blanks, blanks + self.chances(" "), blanks, *map(self.chances, rows)], float)
        np.maximum(table, NEGLIGIBLE, out=table)
        table[wall] = 0
        forward, skips = np.zeros(len(states) + 2), np.array(may_skip, float)
        here, one_back, two_back = forward[2:], forward[1:-1], forward[:-2]
        here[starts] = 1
        for column in table.T.take(states, 1):
            np.multiply(here + one_back + two_back * skips, column, out=here)
        ends = [start - 2 for start in (*starts[1:], len(states) + 1)]
        return [math.log(min(max(here[end] + here[end - 1], sys.float_info.min), 1)) for end in ends]
