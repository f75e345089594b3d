"""Fits the boosted trees that streamtext/fitted.py runs."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.ensemble import HistGradientBoostingClassifier


def fit(
    name: str, features: ArrayLike, truths: ArrayLike, count: int, share: float, depth: int = 7
) -> dict[str, NDArray]:
    """`count` trees for each class, each of whose splits may choose from a `share` of the features.

    They are stored as complete trees, level by level. A leaf above the last level sends everything to the left.
    """
    options = {"max_depth": depth, "max_features": share, "l2_regularization": 5, "early_stopping": False}
    model = HistGradientBoostingClassifier(max_iter=count, random_state=0, **options).fit(features, truths)
    shape = model.n_trees_per_iteration_, count, 2**depth
    columns, limits, leaves = (
        np.zeros(shape, np.uint16),
        np.full(shape, np.inf, np.float32),
        np.zeros(shape, np.float32),
    )
    for output, tree in np.ndindex(shape[:2]):
        nodes = model._predictors[tree][output].nodes
        waiting = [(nodes[0], 1)]
        for node, place in waiting:
            if node["is_leaf"]:
                leaves[output, tree, (place << depth + 1 - place.bit_length()) - 2**depth] = node["value"]
            else:
                columns[output, tree, place], limits[output, tree, place] = node["feature_idx"], node["num_threshold"]
                waiting += [(nodes[node[side]], 2 * place + at) for at, side in enumerate(("left", "right"))]
    leaves[:, 0] += model._baseline_prediction.reshape(-1, 1)
    parts = {"columns": columns, "limits": limits, "leaves": leaves}
    return {f"{name}.{part}": array[0] if len(array) == 1 else array for part, array in parts.items()}
