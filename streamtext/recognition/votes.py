"""The spellings that the readers propose for a word, and what each reader makes of all of them."""

import math
from difflib import SequenceMatcher
from functools import cached_property
from operator import mul

from streamtext.recognition.beam import spellings
from streamtext.recognition.lattice import NEGLIGIBLE, Lattice
from streamtext.recognition.look_alikes import look_alikes, skeleton
from streamtext.recognition.readers import Reader, can_say
from streamtext.recognition.scripts import LATIN, TWINS, script_of

AS_LATIN = str.maketrans(TWINS[LATIN])
VOTES_PER_READER = 5
LOOK_ALIKE_SHARE = 0.25  # of a spelling's probability: in a font that it never saw, a network is too sure of I or l


class Piece:
    """The columns of a reader's lattice that show one word."""

    def __init__(self, reader: Reader, lattice: Lattice, draft: str) -> None:
        self.reader, self.lattice, self.draft = reader, lattice, draft
        self._known: dict[str, float] = {}

    @cached_property
    def proposals(self) -> dict[str, float]:
        return spellings(self.lattice)

    @cached_property
    def folded(self) -> "Piece":
        """With each homoglyph as its Latin twin."""
        lattice = self.lattice.renamed([character.translate(AS_LATIN) for character in self.lattice.characters])
        return self if lattice is self.lattice else Piece(self.reader, lattice, lattice.best())

    def in_script(self, script: str) -> Lattice:
        """With the letters of the rival alphabets turned into their twins in `script`, or dropped."""
        twins, characters = TWINS[script], self.lattice.characters
        return self.lattice.renamed([twins.get(c) if script != script_of(c) in TWINS else c for c in characters])

    def probabilities(self, texts: list[str]) -> list[float]:
        if new := {text: self._as_it_can_say(text) for text in texts if text not in self._known}:
            others = [text for text in new.values() if text not in self.proposals]
            found = self.proposals | dict(zip(others, map(math.exp, self.lattice.log_likelihoods(others)), strict=True))
            self._known |= {text: min(found[sayable], 1) for text, sayable in new.items()}
        return [self._known[text] for text in texts]

    def _as_it_can_say(self, text: str) -> str:
        """`text`, with the reader's own answer wherever it has a character that the reader lacks.

        So the reader has no vote there: PP-OCR, which reads "Việt" as "Vit", is as content with either.
        """
        if can_say(self.reader, text) or text in self.proposals:  # its lattice may hold another reader's symbols
            return text
        parts = SequenceMatcher(None, text, self.draft, autojunk=False).get_opcodes()
        return "".join(text[a:b] if can_say(self.reader, text[a:b]) else self.draft[c:d] for _, a, b, c, d in parts)


def votes_on(texts: list[str], pieces: list[Piece], weights: list[float]) -> list[list[float]]:
    """For each text, five numbers from each reader, each a weighted mean over the reader's views.

    They are the text's probability p, ln p, -ln(1 - p), ln of the sum of p over the texts that look the same, and
    whether the reader lacks some of its characters. The pixels cannot tell homoglyphs apart, so twins get equal votes.
    """
    if not "".join(texts).isascii() and (folded := [text.translate(AS_LATIN) for text in texts]) != texts:
        texts, pieces = folded, [piece.folded for piece in pieces]
    skeletons = {text: skeleton(text) for text in texts}
    rows: list[list[float]] = [[] for _ in texts]
    for kind in sorted({piece.reader.kind for piece in pieces}):
        views = [at for at, piece in enumerate(pieces) if piece.reader.kind == kind]
        votes, total = [vote(pieces[at], skeletons) for at in views], sum(weights[at] for at in views)
        shares = [weights[at] / total for at in views]
        for text, row in zip(texts, rows, strict=True):
            each = [view[text] for view in votes]
            row += each[0] if len(each) == 1 else [sum(map(mul, part, shares)) for part in zip(*each, strict=True)]
    return rows


def vote(piece: Piece, skeletons: dict[str, str]) -> dict[str, tuple[float, ...]]:
    chances = dict(zip(skeletons, piece.probabilities(list(skeletons)), strict=True))
    for other in look_alikes(piece.draft):
        if piece.draft in chances and other in chances:
            moved = LOOK_ALIKE_SHARE * chances[piece.draft]
            chances[piece.draft] -= moved
            chances[other] += moved
    pooled = dict.fromkeys(skeletons.values(), 0.0)
    for text, p in chances.items():
        pooled[skeletons[text]] += p
    return {
        text: (
            p,
            math.log(p + NEGLIGIBLE),
            -math.log(1 - p + math.sqrt(NEGLIGIBLE)),
            math.log(min(pooled[skeletons[text]], 1) + NEGLIGIBLE),
            not can_say(piece.reader, text),
        )
        for text, p in chances.items()
    }
