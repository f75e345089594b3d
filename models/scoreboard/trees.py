"""Fits the boosted trees that streamtext/jobs/scoreboard/finding/models.py runs."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.ensemble import HistGradientBoostingClassifier

from streamtext.jobs.scoreboard.finding.models import DEPTH


def fit(name: str, clues: ArrayLike, truths: ArrayLike, count: int, share: float) -> dict[str, NDArray]:
    """`count` trees, each of whose splits may choose from a `share` of the clues.

    They are stored as complete trees, level by level. A leaf above the last level sends everything to the left.
    """
    options = {"max_depth": DEPTH, "max_features": share, "l2_regularization": 5, "early_stopping": False}
    model = HistGradientBoostingClassifier(max_iter=count, random_state=0, **options).fit(clues, truths)
    columns, limits = np.zeros((count, 2**DEPTH), np.uint16), np.full((count, 2**DEPTH), np.inf, np.float32)
    leaves = np.zeros((count, 2**DEPTH), np.float32)
    for tree, (predictor,) in enumerate(model._predictors):
        waiting = [(predictor.nodes[0], 1)]
        for node, place in waiting:
            if node["is_leaf"]:
                leaves[tree, (place << DEPTH + 1 - place.bit_length()) - 2**DEPTH] = node["value"]
            else:
                columns[tree, place], limits[tree, place] = node["feature_idx"], node["num_threshold"]
                waiting += [(predictor.nodes[node[side]], 2 * place + at) for at, side in enumerate(("left", "right"))]
    leaves[0] += model._baseline_prediction.item()
    return {f"{name}.columns": columns, f"{name}.limits": limits, f"{name}.leaves": leaves}
