"""Common words settle doubtful letters, and nothing else."""

import random

import pytest

from streamtext.recognition.lattice import BLANK
from streamtext.recognition.lexicon import with_words_favoured
from tests.recognition.test_lattice import lattice


def lattice_of(*pieces):
    """A string is certain; a dictionary is one doubtful column."""
    return lattice(*(column for piece in pieces for column in ([piece] if isinstance(piece, dict) else piece)))


@pytest.mark.parametrize(
    ("pieces", "text"),
    [
        (["The ", {"c": 0.7, "g": 0.3}, "entlemen"], "The gentlemen"),
        (["He", {"I": 0.8, "l": 0.2}, "lo!"], "Hello!"),
        (["Then ask", {BLANK: 0.8, " ": 0.2}, "your brother"], "Then ask your brother"),
        (["M", {"Ö": 0.6, "O": 0.4}, "DERN"], "MODERN"),
        (["f", {"u": 0.6, "ü": 0.4}, "nfzig"], "fünfzig"),
    ],
)
def test_a_doubtful_letter_is_settled_by_its_word(pieces, text):
    assert lattice_of(*pieces).best() != text
    assert with_words_favoured(lattice_of(*pieces)).best() == text


@pytest.mark.parametrize(
    "pieces",
    [
        ["Sen", {"c": 0.995, "s": 0.005}, "e"],
        ["B", {"0": 0.6, "O": 0.4}, "X"],
        ["in", {BLANK: 0.7, " ": 0.3}, "to"],
        ["Qorvex", {" ": 0.7, BLANK: 0.3}, "Zulmak"],
        ["Stop", {".": 0.6, ",": 0.4}],
    ],
    ids=["sure misspelling", "code", "one word or two", "names", "mark"],
)
def test_the_pixels_keep_the_last_word(pieces):
    assert with_words_favoured(lattice_of(*pieces)).best() == lattice_of(*pieces).best()


def test_every_column_stays_a_distribution_over_what_the_reader_saw():
    chance = random.Random(0)
    for _ in range(50):
        shares = [chance.uniform(0.5, 1) for _ in range(chance.randint(1, 8))]
        pairs = [chance.sample("etaoins 0", 2) for _ in shares]
        before = lattice_of(*({a: share, b: 1 - share} for (a, b), share in zip(pairs, shares, strict=True)))
        after = with_words_favoured(before).probabilities
        assert after.sum(1) == pytest.approx(1, abs=1e-4)
        assert not after[before.probabilities == 0].any()
