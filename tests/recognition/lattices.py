"""Lattices and hypotheses written out by hand."""

from collections import namedtuple

import numpy as np

from streamtext.recognition.grammar import Grammar
from streamtext.recognition.hypothesis import Hypothesis
from streamtext.recognition.lattice import Lattice
from streamtext.recognition.recognizer import Recognizer
from streamtext.recognition.scripts import shares_of
from streamtext.settings import Settings

Voter = namedtuple("Voter", "kind alphabet")


def lattice(*pieces):
    """A string is certain, and a dict of probabilities is one doubtful column. A blank column follows each."""
    columns = [piece for part in pieces for piece in ([part] if isinstance(part, dict) else [{c: 1} for c in part])]
    columns = [part for column in columns for part in (column, {"": 1})]
    characters = tuple(dict.fromkeys(["", *(character for column in columns for character in column)]))
    probabilities = np.array([[column.get(c, 0) for c in characters] for column in columns], np.float32)
    return Lattice(characters, probabilities, (np.arange(len(columns)) + 0.5) / len(columns))


def hypothesis(*pieces, kind="quick", alphabet=None, before="", weight=1.0):
    reader = Voter(kind, alphabet and frozenset(alphabet))
    return Hypothesis(lattice(*pieces), reader, shares_of(before), weight)


def concluded(*hypotheses, **settings):
    grammar = Grammar(Settings(**settings))
    restricted = [Hypothesis(grammar.restrict(h.lattice), h.reader, h.before, h.weight) for h in hypotheses]
    return Recognizer(grammar, None).conclude(restricted, 30)
