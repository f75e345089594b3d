"""One answer from several hypotheses on a line: different readers, different frames.

The line is cut at the spaces that all agree on. For each word, every lattice proposes its likeliest spellings, and a
conditional logit chooses among them and "none of these". That gives both the answer and its confidence.
"""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streamtext.fitted import weights
from streamtext.recognition.clues import NUMBERED, Context, clues, is_open_code, traits
from streamtext.recognition.grammar import Grammar
from streamtext.recognition.hypothesis import Hypothesis
from streamtext.recognition.lattice import Lattice
from streamtext.recognition.look_alikes import look_alikes
from streamtext.recognition.readers import Reader, can_say
from streamtext.recognition.scripts import LATIN, TWINS, is_mixed, shares_of
from streamtext.recognition.symbols import symbols_in
from streamtext.recognition.votes import VOTES_PER_READER, Piece, votes_on

SURE_SPACE = 0.9  # probability
MIN_CLEAR_CODE_PROBABILITY = 0.97  # the quick reader's own, for a code with a look-alike
MAX_UNCLEAR_CODE_CONFIDENCE = 0.78  # low enough that speech says "probably"


class Ballot(NamedTuple):
    """The spellings of one word, with a row of features for each."""

    texts: list[str]
    features: NDArray[np.float64]
    place: float
    """Where the word begins, as a share of the strip."""


class Choice(NamedTuple):
    text: str
    confidence: float
    place: float


def panel_of(hypotheses: Sequence[Hypothesis]) -> str:
    """The readers that take part. Each such set has its own weights."""
    return "+".join(sorted({hypothesis.reader.kind for hypothesis in hypotheses}))


def fuse(hypotheses: Sequence[Hypothesis], grammar: Grammar) -> list[Choice]:
    """The words from left to right."""
    panel, choices = panel_of(hypotheses), []
    for texts, features, place in ballots(hypotheses, grammar):
        if panel == "custom":  # nothing is known of it, so it is taken at its word
            odds, total = features[:, 0].tolist(), 1.0
        else:
            odds = np.exp(features @ weights("reading.npz", panel)).tolist()
            total = 1 + sum(odds)
        best = odds.index(max(odds))
        confidence = odds[best] / total
        if is_unclear_code(texts, best, features, panel):
            confidence = min(confidence, MAX_UNCLEAR_CODE_CONFIDENCE)
        choices.append(Choice(texts[best], confidence, place))
    return choices


def is_unclear_code(texts: list[str], best: int, features: NDArray[np.float64], panel: str) -> bool:
    """Whether the `best` spelling is a code, or a number that may be one, in which the quick reader has some doubt.

    Readers that share a habit agree on O or 0 for no good reason, so their agreement does not count.
    """
    kinds = panel.split("+")
    if "quick" not in kinds or features[best, VOTES_PER_READER * kinds.index("quick")] >= MIN_CLEAR_CODE_PROBABILITY:
        return False
    if traits(texts[best]).is_number:  # any zero may pass for an O, and almost never is one
        return any(is_open_code(text) for text in texts if "O" not in text)
    return is_open_code(texts[best])


def ballots(hypotheses: Sequence[Hypothesis], grammar: Grammar) -> Iterator[Ballot]:
    # The wide reader's view of the line leads, since it knows most scripts.
    ordered = sorted(hypotheses, key=lambda hypothesis: (hypothesis.reader.kind != "wide", -hypothesis.weight))
    words = cut_into_words(ordered, whole=grammar.binds_lines)
    drafts, shares = ["", *(pieces[0].draft for pieces in words), ""], [hypothesis.weight for hypothesis in ordered]
    for index, pieces in enumerate(words, 1):
        draft, others = drafts[index], shares_of("".join(drafts[:index] + drafts[index + 1 :]))
        is_wordy = grammar.is_open and not any(NUMBERED.fullmatch(piece.draft) for piece in pieces)
        context = Context(others, ordered[0].before, drafts[index - 1], drafts[index + 1], is_wordy)
        if not (texts := proposals(pieces, context, grammar)):
            continue
        votes = dict(zip(texts, votes_on(texts, pieces, shares), strict=True))
        texts = [text for text in texts if not is_mixed(text)] or texts
        # The readers' merits differ on plain Latin letters, on other scripts, on accents and on codes.
        is_code = any(traits(piece.draft).is_code for piece in pieces)
        cases = True, bool(traits(draft).others), traits(draft).has_accents, is_code
        none = [0.0] * len(votes[texts[0]])
        features = [
            [*chain.from_iterable(votes[text] if applies else none for applies in cases), *row]
            for text, row in zip(texts, clues(texts, context), strict=True)
        ]
        yield Ballot(texts, np.array(features, float), float(pieces[0].lattice.places[0]) if index > 1 else 0)


def cut_into_words(hypotheses: list[Hypothesis], *, whole: bool) -> list[list[Piece]]:
    """For each word, its piece of each hypothesis. They are cut at those sure spaces of the first that all have."""
    (text, columns), spaces = hypotheses[0].lattice.spelled, hypotheses[0].lattice.chances(" ").tolist()
    sure = [at for at, c in enumerate(text) if c == " " and max(spaces[columns[at] : columns[at + 1]]) > SURE_SPACE]
    cuts: dict[int, list[int]] = {} if whole else {at: [] for at in sure}
    for theirs in (hypothesis.lattice.best() for hypothesis in hypotheses if cuts):
        blocks = (
            [(0, 0, len(text))] if theirs == text else SequenceMatcher(None, text, theirs, False).get_matching_blocks()
        )
        matched = {at: start + at - ours for ours, start, size in blocks for at in cuts if ours <= at < ours + size}
        cuts = {at: [*cuts[at], place] for at, place in matched.items()}
    edges: list[Sequence[int | None]] = [[None] * len(hypotheses), *cuts.values(), [None] * len(hypotheses)]
    lattices, readers = [each.lattice for each in hypotheses], [each.reader for each in hypotheses]
    return [list(map(piece_of, lattices, readers, starts, ends)) for starts, ends in pairwise(edges)]


@lru_cache(512)  # every further view or reader of a line has the earlier ones cut again
def piece_of(lattice: Lattice, reader: Reader, start: int | None, end: int | None) -> Piece:
    """Between two spaces of its best text, or its ends."""
    text, columns = lattice.spelled
    first, last = (None if at is None else columns[at] for at in (start, end))
    return Piece(reader, lattice.columns(first, last), text[start:end].strip(" "))


def proposals(pieces: list[Piece], context: Context, grammar: Grammar) -> list[str]:
    """The likeliest spellings, their look-alikes, and the likeliest in each script that the word may pass for.

    None drops a space that every reader saw, or adds one that several did not: the lexicon would cut names into words.
    Where one reader sees a symbol that another cannot write, the other proposes nothing and the symbol stays.
    """
    symbols = "".join(symbols_in(piece.lattice) for piece in pieces if not piece.draft.isascii())
    able = [piece for piece in pieces if can_say(piece.reader, symbols)] or pieces
    required, pieces = set(symbols if len(able) < len(pieces) else ""), able
    spaces = [piece.draft.count(" ") for piece in pieces]
    fewest, most = min(spaces), max(spaces) if len(pieces) > 1 else np.inf
    rivals = {*context.line, *context.before}.union(*(traits(piece.draft).others for piece in pieces)) & TWINS.keys()
    texts: list[str] = []
    for piece in pieces:
        forms = [grammar.restrict(piece.in_script(s)) for s in sorted(rivals | {LATIN})] if rivals - {LATIN} else []
        if grammar.binds_lines:
            texts += [text for form in (piece.lattice, *forms) for text in grammar.texts(form)]
        else:
            seen = [text for text in piece.proposals if not text or fewest <= text.count(" ") <= most]
            texts += [*(seen or [piece.draft]), *(form.best() for form in forms)]
    if grammar.is_open:
        texts += [text for piece in pieces for text in look_alikes(piece.draft) if grammar.can_write(text)]
    return list(dict.fromkeys([text for text in texts if required.issubset(text)] or texts))
