"""The spellings that the readers propose for a word, and what each reader makes of all of them."""

import math
from functools import cached_property
from operator import mul

from streamtext.recognition.beam import spellings
from streamtext.recognition.hypothesis import Hypothesis
from streamtext.recognition.lattice import NEGLIGIBLE, Lattice
from streamtext.recognition.scripts import LATIN, TWINS, script_of

AS_LATIN, SKELETON = str.maketrans(TWINS[LATIN]), str.maketrans("I10", "llo", " ")


class Piece:
    """The columns of a hypothesis that show one word."""

    def __init__(self, hypothesis: Hypothesis, lattice: Lattice, draft: str) -> None:
        self.hypothesis, self.lattice, self.draft = hypothesis, lattice, draft

    @cached_property
    def proposals(self) -> dict[str, float]:
        return spellings(self.lattice)

    @cached_property
    def folded(self) -> "Piece":
        """With each homoglyph as its Latin twin."""
        lattice = self.lattice.renamed([character.translate(AS_LATIN) for character in self.lattice.characters])
        return self if lattice is self.lattice else Piece(self.hypothesis, lattice, lattice.best())

    def in_script(self, script: str) -> Lattice:
        """With the letters of the rival alphabets turned into their twins in `script`, or dropped."""
        twins, characters = TWINS[script], self.lattice.characters
        return self.lattice.renamed([twins.get(c) if script != script_of(c) in TWINS else c for c in characters])

    def probabilities(self, texts: list[str]) -> list[float]:
        known, sayable = self.proposals, [self.hypothesis.as_it_can_say(text, self.draft) for text in texts]
        if others := [text for text in sayable if text not in known]:
            known = known | dict(zip(others, map(math.exp, self.lattice.log_likelihoods(others)), strict=True))
        return [min(known[text], 1) for text in sayable]


def votes_on(texts: list[str], pieces: list[Piece]) -> list[list[float]]:
    """For each text, five numbers from each reader, each a weighted mean over the reader's views.

    They are the text's probability p, ln p, -ln(1 - p), ln of the sum of p over the texts that look the same, and
    whether the reader lacks some of its characters. The pixels cannot tell homoglyphs apart, so twins get equal votes.
    """
    if not "".join(texts).isascii() and (folded := [text.translate(AS_LATIN) for text in texts]) != texts:
        texts, pieces = folded, [piece.folded for piece in pieces]
    skeletons = {text: text.translate(SKELETON).lower() for text in texts}
    rows: list[list[float]] = [[] for _ in texts]
    for kind in sorted({piece.hypothesis.reader.kind for piece in pieces}):
        views = [piece for piece in pieces if piece.hypothesis.reader.kind == kind]
        votes, shares = [vote(piece, skeletons) for piece in views], [piece.hypothesis.weight for piece in views]
        for text, row in zip(texts, rows, strict=True):
            if len(views) == 1:
                row += votes[0][text]
            else:
                row += (
                    sum(map(mul, each, shares)) / sum(shares) for each in zip(*(v[text] for v in votes), strict=True)
                )
    return rows


def vote(piece: Piece, skeletons: dict[str, str]) -> dict[str, tuple[float, ...]]:
    chances, pooled = (
        dict(zip(skeletons, piece.probabilities(list(skeletons)), strict=True)),
        dict.fromkeys(skeletons.values(), 0.0),
    )
    for text, p in chances.items():
        pooled[skeletons[text]] += p
    return {
        text: (
            p,
            math.log(p + NEGLIGIBLE),
            -math.log(1 - p + math.sqrt(NEGLIGIBLE)),
            math.log(min(pooled[skeletons[text]], 1) + NEGLIGIBLE),
            not piece.hypothesis.can_say(text),
        )
        for text, p in chances.items()
    }
