"""A two-class support vector machine with a Gaussian kernel, as trained by models/svm.py."""

import zipfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from streamtext.errors import ModelError
from streamtext.inference import WEIGHTS

__all__ = ["WEIGHTS", "Svm"]

BATCH = 256  # rows at a time, so that the kernel matrix stays in the cache


class Svm:
    """G(x) = sum of a_i exp(-gamma |z - v_i|^2) + b, where z = (x - mean) / scale (thesis 3.2.3)."""

    def __init__(self, **arrays: NDArray[np.floating]) -> None:
        self.arrays = arrays
        self.mean, self.scale, vectors, self.coefficients, self.gamma, self.bias = (
            arrays[name].astype(np.float32) for name in ("mean", "scale", "vectors", "coefficients", "gamma", "bias")
        )
        # -gamma |z - v|^2 = 2 gamma z.v - gamma |v|^2 - gamma |z|^2, which makes it one matrix product.
        self.directions = np.ascontiguousarray(2 * self.gamma * vectors.T)
        self.offsets = self.gamma * np.square(vectors).sum(1)

    @classmethod
    def load(cls, path: Path) -> "Svm":
        try:
            with np.load(path) as arrays:
                return cls(**arrays)
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
            raise ModelError(f"cannot load the classifier {path}: {error}") from None

    def decide(self, features: NDArray[np.floating]) -> NDArray[np.float32]:
        """The decision value of each row of `(count, dimensions)`: positive for the class that was labelled true."""
        decisions = np.empty(len(features), np.float32)
        for start in range(0, len(features), BATCH):
            batch = ((features[start : start + BATCH] - self.mean) / self.scale).astype(np.float32, copy=False)
            exponents = batch @ self.directions
            exponents -= self.offsets
            exponents -= self.gamma * np.square(batch).sum(1, keepdims=True)
            decisions[start : start + BATCH] = np.exp(exponents, out=exponents) @ self.coefficients + self.bias
        return decisions
