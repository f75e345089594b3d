import math
from collections import defaultdict
from itertools import groupby, product

import numpy as np
import pytest

from streamtext.errors import UsageError
from streamtext.recognition.fusion import Hypothesis, fuse
from streamtext.recognition.grammar import Grammar
from streamtext.recognition.lattice import OTHER_SCRIPT, Lattice
from streamtext.recognition.proofreading import proofread
from streamtext.settings import Settings


def lattice(*columns):
    """Each column is a certain character, or a dict of probabilities. A blank column follows each."""
    columns = [part for column in columns for part in (column if isinstance(column, dict) else {column: 1}, {"": 1})]
    characters = tuple(dict.fromkeys(["", *(character for column in columns for character in column)]))
    probabilities = np.array([[column.get(c, 0) for c in characters] for column in columns], np.float32)
    return Lattice(characters, probabilities, (np.arange(len(columns)) + 0.5) / len(columns))


class Uncalibrated:
    confidence = staticmethod(math.exp)


def hypothesis(*columns, accurate=False, weight=1.0):
    said = lattice(*columns)
    return Hypothesis(said.best(), said, Uncalibrated(), accurate, weight)


def agreed(*hypotheses):
    return fuse(list(hypotheses), Grammar(Settings()))


@pytest.mark.parametrize("seed", range(5))
def test_likelihood_is_the_sum_over_every_path(seed):
    characters, probabilities = ("", "a", "b"), np.random.default_rng(seed).dirichlet(np.ones(3), 5).astype(np.float32)
    totals = defaultdict(float)
    for path in product(range(3), repeat=5):
        totals["".join(characters[index] for index, _ in groupby(path))] += probabilities[range(5), path].prod()
    for text, total in totals.items():
        assert Lattice.of(characters, probabilities).log_likelihood(text) == pytest.approx(math.log(total), abs=1e-3)


def test_the_best_path_keeps_double_letters_and_trims_spaces():
    assert lattice(*"  al l  ").best() == "al l"


def test_a_pattern_takes_the_likeliest_text_that_fits():
    said = lattice("A", {"B": 0.7, "8": 0.3}, "1")
    assert Grammar(Settings(pattern=r"[A-Z]\d\d")).decode(said) == "A81"
    assert Grammar(Settings(pattern=r"X\d+")).decode(said) == ""


@pytest.mark.parametrize("theirs", ["Hola!", "iHola!"])
def test_the_accurate_reader_has_no_say_on_a_mark_that_it_does_not_know(theirs):
    assert (
        agreed(hypothesis({"¡": 0.8, "i": 0.1, "": 0.1}, *"Hola!"), hypothesis(*theirs, accurate=True)).text == "¡Hola!"
    )


def test_a_broken_pattern_is_named():
    with pytest.raises(UsageError, match="not a regular expression"):
        Grammar(Settings(pattern="("))


def test_views_that_each_misread_a_different_part_agree_on_the_whole():
    first = hypothesis({"c": 0.6, "e": 0.4}, *"xi", "t")
    second = hypothesis("e", *"xi", {"l": 0.6, "t": 0.4})
    assert agreed(first, second).text == "exit"


def test_one_sharp_view_outweighs_two_blurred_ones():
    blurred = hypothesis({"8": 0.9, "3": 0.1}, weight=0.1)
    assert agreed(blurred, blurred, hypothesis({"3": 0.9, "8": 0.1})).text == "3"


def test_the_accurate_reader_mends_letters_and_spaces_survive():
    quick = hypothesis(*"no ", {"c": 0.6, "e": 0.4}, *"ntry")
    assert agreed(quick, hypothesis(*"noentry", accurate=True)).text == "no entry"


def test_made_up_letters_for_an_unknown_script_are_refused():
    assert agreed(hypothesis(OTHER_SCRIPT), hypothesis(*"PECTOPAH", accurate=True)) == (None, 0, "script")
    assert agreed(hypothesis(OTHER_SCRIPT), hypothesis(*"出口", accurate=True)).text == "出口"


class Marker:
    """A reader that answers "X" in the middle of whatever it is shown, and notes how wide that was."""

    def __init__(self):
        self.widths = []

    def read(self, strip):
        self.widths.append(strip.shape[1])
        return lattice("", "", "X", "", "")


def test_only_the_doubtful_word_of_a_line_is_proofread():
    reader, draft = Marker(), lattice(*"the old ", {"a": 0.6, "o": 0.4}, *" road home")
    assert proofread(reader, np.zeros((20, 360), np.uint8), draft).best() == "the old X road home"
    assert len(reader.widths) == 1 and reader.widths[0] < 90


def test_a_line_of_sure_words_costs_no_second_reading_and_a_lone_word_is_read_whole():
    reader, strip = Marker(), np.zeros((20, 200), np.uint8)
    assert proofread(reader, strip, lattice(*"all too well")).best() == "all too well"
    assert proofread(reader, strip, lattice(*"wel", {"l": 0.6, "t": 0.4})).best() == "X"
    assert reader.widths == [200]


@pytest.mark.parametrize("seed", range(5))
def test_a_lattice_parted_at_its_spaces_joins_up_to_the_same_odds(seed):
    pick = np.random.default_rng(seed)
    words = [[dict(zip("ab", pick.dirichlet([1, 1]), strict=True)) for _ in range(pick.integers(1, 4))] for _ in "12"]
    whole = lattice(*words[0], " ", *words[1])
    gap = whole.places[2 * len(words[0])]
    joined = Lattice.spaced([whole.between(0, gap), whole.between(gap, 1)])
    assert joined.log_likelihood(whole.best()) == pytest.approx(whole.log_likelihood(whole.best()), abs=1e-3)
