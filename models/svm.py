"""Trains with scikit-learn what streamtext/detection/papers/svm.py evaluates."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from streamtext.detection.papers.svm import Svm


def fit(
    features: NDArray[np.floating],
    labels: NDArray[np.bool_],
    *,
    penalty: float = 3,
    sharpness: float = 1,
    standardise: bool = True,
    class_weight: str | dict[bool, float] | None = None,
) -> Svm:
    """`penalty` is C, and `sharpness` is gamma times the total variance. Histograms need not be standardised."""
    mean = features.mean(0)
    scale = features.std(0).clip(1e-6) if standardise else np.ones_like(mean)
    # Rounded first, so that the file holds exactly the vectors that were trained on.
    rows = ((features - mean) / scale).astype(np.float16).astype(np.float32)
    gamma = sharpness / rows.var(0).sum()
    if len(rows) <= 12_000:  # while the whole kernel fits in memory, one matrix product is far faster than libsvm
        machine = SVC(C=penalty, kernel="precomputed", class_weight=class_weight)
        machine.fit(rbf_kernel(rows.astype(np.float64), gamma=gamma), labels)
    else:
        machine = SVC(C=penalty, gamma=gamma, class_weight=class_weight, cache_size=500).fit(rows, labels)
    return Svm(
        mean=mean,
        scale=scale,
        vectors=rows[machine.support_].astype(np.float16),
        coefficients=machine.dual_coef_[0].astype(np.float32),
        gamma=np.array(gamma),
        bias=machine.intercept_[0],
    )


def save(svm: Svm, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(path, **svm.arrays)
    print(f"{path}: {len(svm.coefficients)} support vectors, {path.stat().st_size // 1000} kB")
