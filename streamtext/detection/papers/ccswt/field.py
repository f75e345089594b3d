"""The four classes of group, and the conditional random field that labels each component (II.C and II.D)."""

import numpy as np

from streamtext.detection.papers.grouping import Characters, Flags, Floats, Indices, Pairs, chains, means
from streamtext.errors import ModelError

try:
    import maxflow
except ImportError:
    raise ModelError(
        "the ccswt detector needs PyMaxflow, which has no wheel for this platform: "
        "`pip install PyMaxflow` builds it with a C++ compiler"
    ) from None

TEXT, PROBABLE, UNDETERMINED, NON_TEXT = range(4)
T1, T2 = 0.1, 0.7
CERTAIN = 1000  # the paper's "large" weight
WEIGHTS = np.array([(CERTAIN, 0), (3.8, 0.8), (0.8, 3.5), (0, CERTAIN)])  # lambda and beta of each class
SIGMA, MU, K1, K2 = 5.7, 10, 2 / 3, 1 / 3
LEAST_RATE = 0.02  # eR is kept this far from 0 and 1, where a logarithm would outvote every neighbour


def group_classes(rates: Floats, groups: Indices) -> Indices:
    """The class of each group, from the restore error rates of its members."""
    conditions = [means(rates < T1, groups) > 0.6, means(rates < T2, groups) > 0.55, means(rates > T2, groups) > 0.5]
    return np.select(conditions, [TEXT, PROBABLE, NON_TEXT], UNDETERMINED)


def terminal_links(rates: Floats, classes: Indices) -> tuple[Floats, Floats]:
    """(6): the capacities that tie each component to "text" and to "non-text"."""
    rates = rates.clip(LEAST_RATE, 1 - LEAST_RATE)
    return -WEIGHTS[classes, 0] * np.log(rates), -WEIGHTS[classes, 1] * np.log(1 - rates)


def neighbour_links(characters: Characters, pairs: Pairs) -> Floats:
    """(7) to (10): the cost of labelling two neighbours differently, which is high if their strokes are alike."""
    strokes, fills = pairs.differences(characters.strokes / characters.widths), pairs.differences(characters.fills)
    return SIGMA * np.exp(-MU * (K1 * abs(strokes) + K2 * abs(fills)))


def minimum_cut(to_text: Floats, to_background: Floats, pairs: Pairs, capacities: Floats) -> Flags:
    """Which components stay on the side of "text" when (5) is least."""
    if not len(to_text):
        return np.zeros(0, bool)
    graph = maxflow.GraphFloat(len(to_text), len(capacities))
    nodes = graph.add_nodes(len(to_text))
    graph.add_grid_tedges(nodes, to_text, to_background)
    graph.add_edges(pairs.left, pairs.right, capacities, capacities)
    graph.maxflow()
    return ~graph.get_grid_segments(nodes)


def labelled_text(characters: Characters, rates: Floats, pairs: Pairs) -> Flags:
    """The whole field, over the groups that `pairs` form."""
    groups = chains(len(rates), pairs)
    to_text, to_background = terminal_links(rates, group_classes(rates, groups)[groups])
    return minimum_cut(to_text, to_background, pairs, neighbour_links(characters, pairs))
