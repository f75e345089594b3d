"""Sparse representation: how well a dictionary of characters, or of background, restores a shape (II.C)."""

from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numba import njit

from streamtext.detection.papers.grouping import Floats, Indices
from streamtext.errors import ModelError
from streamtext.geometry import Image

ATOMS, SPARSITY = 512, 8


class Dictionary:
    """`atoms` are rows of unit length."""

    def __init__(self, atoms: Floats) -> None:
        self.atoms = atoms.astype(np.float32)
        self.gram = self.atoms @ self.atoms.T

    @classmethod
    def load(cls, path: Path) -> "Dictionary":
        try:
            with np.load(path) as arrays:
                return cls(arrays["atoms"])
        except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
            raise ModelError(f"cannot load the dictionary {path}: {error}") from None

    def code(self, signals: Floats | Image) -> tuple[Indices, Floats]:
        """For each row of `signals`, `SPARSITY` atoms and their weights."""
        return pursue(signals.astype(np.float32) @ self.atoms.T, self.gram)

    def restore(self, signals: Floats | Image) -> Floats:
        return combine(self.atoms, *self.code(signals))

    def errors(self, samples: Image) -> Indices:
        """(1) and (2): the pixels of each sample of 0 and 1 that come back wrong."""
        return np.count_nonzero((self.restore(samples) > 0.5) != samples, axis=1)


@njit(cache=True, nogil=True, fastmath=True)
def pursue(correlations: Floats, gram: Floats) -> tuple[Indices, Floats]:
    """Orthogonal matching pursuit from inner products alone: of each signal with the atoms, and among the atoms.

    Each chosen atom is made orthogonal to the earlier ones; `basis` holds the atoms' products with the results.
    """
    count, size = correlations.shape
    chosen, weights = np.zeros((count, SPARSITY), np.intp), np.zeros((count, SPARSITY), np.float32)
    basis = np.empty((SPARSITY, size), np.float32)
    for signal in range(count):
        left, atoms, amounts, used = correlations[signal], chosen[signal], weights[signal], 0
        while used < SPARSITY:
            best, largest = 0, np.float32(1e-3)
            for atom in range(size):
                if abs(left[atom]) > largest:
                    best, largest = atom, abs(left[atom])
            fresh, products = basis[used], gram[best]
            for atom in range(size):
                fresh[atom] = products[atom]
            for earlier in basis[:used]:
                share = earlier[best]
                for atom in range(size):
                    fresh[atom] -= share * earlier[atom]
            if abs(left[best]) <= 1e-3 or fresh[best] < 1e-5:  # restored exactly, or nothing new to add
                break
            inverse_length = np.float32(1) / np.sqrt(fresh[best])
            amount = left[best] * inverse_length
            for atom in range(size):
                fresh[atom] *= inverse_length
                left[atom] -= amount * fresh[atom]
            atoms[used], amounts[used] = best, amount
            used += 1
        for step in range(used - 1, -1, -1):  # back from the orthogonal basis to the atoms
            for later in range(step + 1, used):
                amounts[step] -= basis[step, atoms[later]] * amounts[later]
            amounts[step] /= basis[step, atoms[step]]
    return chosen, weights


@njit(cache=True, nogil=True, fastmath=True)
def combine(atoms: Floats, chosen: Indices, weights: Floats) -> Floats:
    signals = np.zeros((len(chosen), atoms.shape[1]), np.float32)
    for index, signal in enumerate(signals):
        for step in range(SPARSITY):
            atom, weight = atoms[chosen[index, step]], weights[index, step]
            for pixel in range(len(signal)):
                signal[pixel] += weight * atom[pixel]
    return signals


def error_rates(font_errors: Indices, background_errors: Indices, areas: Indices) -> Floats:
    """(4): eR = 2 eF / |C|, at most 1. It is 1 too where eF > eB, which the paper discards outright."""
    return np.where(font_errors > background_errors, 1, np.minimum(2 * font_errors / areas.clip(1), 1))
