import math
from collections import defaultdict
from itertools import groupby, product

import numpy as np
import pytest

from streamtext.recognition.beam import spellings
from streamtext.recognition.lattice import Lattice
from streamtext.recognition.proofreading import proofread
from tests.recognition.lattices import hypothesis, lattice


@pytest.mark.parametrize("seed", range(5))
def test_likelihood_is_the_sum_over_every_path(seed):
    characters, probabilities = ("", "a", "b"), np.random.default_rng(seed).dirichlet(np.ones(3), 5).astype(np.float32)
    totals = defaultdict(float)
    for path in product(range(3), repeat=5):
        totals["".join(characters[index] for index, _ in groupby(path))] += probabilities[range(5), path].prod()
    said = Lattice.of(characters, probabilities)
    assert said.log_likelihoods(list(totals)) == pytest.approx(np.log(list(totals.values())), abs=1e-3)
    assert max(totals, key=totals.get) in list(spellings(said))[:3]


def test_the_best_path_keeps_double_letters_and_trims_spaces():
    said = lattice("  al  l  ")
    assert said.best() == "al l"
    assert lattice(" all ").log_likelihood("all") == pytest.approx(0, abs=1e-3)


def test_a_lattice_made_of_a_text_gives_it_back_with_its_probability():
    said = Lattice.of_text("Hello 11", 0.7)
    assert (said.best(), math.exp(said.log_likelihood("Hello 11"))) == ("Hello 11", pytest.approx(0.7, abs=1e-3))


class Marker:
    """A reader that answers "X" in the middle of whatever it is shown, and notes how wide that was."""

    def __init__(self):
        self.widths = []

    def read(self, strip):
        self.widths.append(strip.shape[1])
        return lattice({"": 1}, {"": 1}, "X", {"": 1}, {"": 1})


def test_only_the_doubtful_word_of_a_line_is_proofread():
    reader, draft = Marker(), lattice("the old a road home")
    words = [(0, False), (3 / 19, False), (7 / 19, True), (9 / 19, False), (14 / 19, False)]
    assert proofread(reader, np.zeros((20, 380), np.uint8), draft, words).best() == "the old X road home"
    assert len(reader.widths) == 1 and reader.widths[0] < 90


def test_a_lone_word_is_proofread_whole():
    reader = Marker()
    assert proofread(reader, np.zeros((20, 200), np.uint8), lattice("well"), [(0, True)]).best() == "X"
    assert reader.widths == [200]


@pytest.mark.parametrize("seed", range(5))
def test_a_lattice_parted_at_a_space_joins_up_to_the_same_odds_and_places(seed):
    pick = np.random.default_rng(seed)
    words = [[dict(zip("ab", pick.dirichlet([1, 1]), strict=True)) for _ in range(pick.integers(1, 4))] for _ in "12"]
    whole = lattice(*words[0], " ", *words[1])
    gap = whole.places[2 * len(words[0])]
    joined = Lattice.spaced([(0, gap, whole.between(0, gap)), (gap, 1, whole.between(gap, 1))])
    assert joined.log_likelihood(whole.best()) == pytest.approx(whole.log_likelihood(whole.best()), abs=1e-3)
    assert joined.letters()[1] == pytest.approx(whole.letters()[1])


@pytest.mark.parametrize(
    "other", ["Gate 13 open", "Gate 12 ope", "ate 12 open", "Gate 122 open", "Gate 12 open", "Exit", ""]
)
def test_a_ratio_is_the_same_without_the_ends_that_two_texts_share(other):
    seen = hypothesis("Gate 1", {"2": 0.7, "3": 0.3}, " ope", {"n": 0.9, "": 0.1})
    whole = seen.lattice.unspaced.log_likelihoods(["Gate12open", other.replace(" ", "")])
    assert seen.log_ratio("Gate 12 open", other) == pytest.approx(whole[0] - whole[1], abs=0.01)
