"""One answer from several hypotheses on a line: different readers, different frames.

The line is cut at the spaces that all agree on. For each word, every lattice proposes its likeliest spellings, and a
conditional logit chooses among them and "none of these". That gives both the answer and its confidence.
"""

import math
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streamtext.fitted import weights
from streamtext.recognition.beam import spellings
from streamtext.recognition.clues import NUMBERED, Context, clues
from streamtext.recognition.grammar import Grammar
from streamtext.recognition.hypothesis import Hypothesis
from streamtext.recognition.lattice import NEGLIGIBLE, Lattice
from streamtext.recognition.scripts import LATIN, TWINS, is_accented, is_mixed, script_of, scripts_in, shares_of

SURE_SPACE = 0.9  # probability
NO_DOUBT = 0.99  # probability from which a reader proposes only its best spelling
AS_LATIN, SKELETON = str.maketrans(TWINS[LATIN]), str.maketrans("I10", "llo", " ")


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
            confidences = features[:, 0]
        else:
            scores = features @ weights("reading.npz", panel)
            confidences = np.exp(scores - np.logaddexp.reduce(scores, initial=0))
        choices.append(Choice(texts[confidences.argmax()], float(confidences.max()), place))
    return choices


def ballots(hypotheses: Sequence[Hypothesis], grammar: Grammar) -> Iterator[Ballot]:
    # The wide reader's view of the line leads, since it knows most scripts.
    ordered = sorted(hypotheses, key=lambda hypothesis: (hypothesis.reader.kind != "wide", -hypothesis.weight))
    lattices = [hypothesis.lattice for hypothesis in ordered]
    words = [lattices] if grammar.binds_lines else cut_at_spaces(lattices)
    drafts = ["", *(pieces[0].best() for pieces in words), ""]
    for index, pieces in enumerate(words, 1):
        others = shares_of("".join(drafts[:index] + drafts[index + 1 :]))
        is_code = any(NUMBERED.fullmatch(piece.best()) for piece in pieces)
        context = Context(
            others, ordered[0].before, drafts[index - 1], drafts[index + 1], grammar.is_open and not is_code
        )
        if texts := proposals(pieces, context, grammar):
            votes = votes_on(texts, ordered, pieces)
            # The readers' merits differ on plain Latin letters, on accents and on other scripts.
            is_foreign = bool(scripts_in(drafts[index]) - {LATIN})
            has_accents = any(map(is_accented, drafts[index]))
            features = np.hstack([votes, votes * is_foreign, votes * has_accents, [clues(t, context) for t in texts]])
            kept = [at for at, text in enumerate(texts) if not is_mixed(text)] or list(range(len(texts)))
            place = float(pieces[0].places[0]) if index > 1 else 0
            yield Ballot([texts[at] for at in kept], features[kept], place)


def cut_at_spaces(lattices: list[Lattice]) -> list[list[Lattice]]:
    """For each word, its piece of each lattice. They are cut at those sure spaces of the first that all have."""
    (text, columns), spaces = lattices[0].spelled, lattices[0].chances(" ")
    sure = [at for at, c in enumerate(text) if c == " " and spaces[columns[at] :][:2].max() > SURE_SPACE]
    cuts: dict[int, list[int]] = {at: [] for at in sure}
    for lattice in lattices if cuts else ():
        theirs, their_columns = lattice.spelled
        blocks = (
            [(0, 0, len(text))] if theirs == text else SequenceMatcher(None, text, theirs, False).get_matching_blocks()
        )
        matched = {ours + step: their_columns[start + step] for ours, start, size in blocks for step in range(size)}
        cuts = {at: [*found, matched[at]] for at, found in cuts.items() if at in matched}
    edges = [[0] * len(lattices), *cuts.values(), [len(lattice.places) for lattice in lattices]]
    return (
        [list(map(Lattice.columns, lattices, starts, ends)) for starts, ends in pairwise(edges)] if cuts else [lattices]
    )


def proposals(pieces: list[Lattice], context: Context, grammar: Grammar) -> list[str]:
    """The likeliest spellings, and the likeliest in each script that the word may pass for."""
    scripts = scripts_in("".join(piece.best() for piece in pieces)).union(context.line, context.before) & TWINS.keys()
    texts: list[str] = []
    for piece in pieces:
        forms = [in_script(piece, script) for script in sorted(scripts | {LATIN})] if scripts - {LATIN} else []
        if grammar.binds_lines:
            texts += [text for form in (piece, *forms) for text in grammar.texts(grammar.restrict(form))]
            continue
        texts += [piece.best(), *(grammar.restrict(form).best() for form in forms)]
        if math.exp(piece.log_likelihood(piece.best())) < NO_DOUBT:
            texts += spellings(piece)
    return list(dict.fromkeys(texts))


def in_script(lattice: Lattice, script: str) -> Lattice:
    """With the letters of the rival alphabets turned into their twins in `script`, or dropped."""
    twins = TWINS[script]
    return lattice.renamed([twins.get(c) if script != script_of(c) in TWINS else c for c in lattice.characters])


def votes_on(texts: list[str], hypotheses: list[Hypothesis], pieces: list[Lattice]) -> NDArray[np.float64]:
    """`(texts, 5 * readers)`: what each reader makes of each text, as a weighted mean over its views.

    That is its probability p, ln p, -ln(1 - p), ln of the sum of p over the texts that look the same, and whether the
    reader lacks some of its characters.
    """
    if scripts_in("".join(texts)) & (TWINS.keys() - {LATIN}):  # the pixels cannot tell homoglyphs apart
        texts = [text.translate(AS_LATIN) for text in texts]
        pieces = [piece.renamed([c.translate(AS_LATIN) for c in piece.characters]) for piece in pieces]
    skeletons = np.array([text.translate(SKELETON).lower() for text in texts])
    alike = (skeletons[:, None] == skeletons) / [texts.count(text) for text in texts]
    votes: dict[str, list[tuple[float, NDArray[np.float64]]]] = {}
    for hypothesis, piece in zip(hypotheses, pieces, strict=True):
        sayable = [hypothesis.as_it_can_say(text, piece.best()) for text in texts]
        p = np.exp(piece.log_likelihoods(sayable))
        pooled = np.minimum(alike @ p, 1)
        logs = np.log([p + NEGLIGIBLE, 1 / (1 - p + math.sqrt(NEGLIGIBLE)), pooled + NEGLIGIBLE])
        vote = np.vstack([p, logs, [not hypothesis.can_say(text) for text in texts]])
        votes.setdefault(hypothesis.reader.kind, []).append((hypothesis.weight, vote))
    means = [sum(w * vote for w, vote in views) / sum(w for w, _ in views) for _, views in sorted(votes.items())]
    return np.vstack(means).T
