"""Keeps what is slow to make in build/reading, so that a second fit is quick."""

import atexit
import hashlib
import pickle
from functools import cache
from pathlib import Path

import joblib

from streamtext.geometry import Image
from streamtext.hub import load_ppocr
from streamtext.inference import WEIGHTS
from streamtext.recognition.displays import DisplayReader
from streamtext.recognition.lattice import Lattice
from streamtext.recognition.readers import BuiltinReader, Reader, WideReader

FOLDER = Path("build/reading")

cached = joblib.Memory(FOLDER, verbose=0).cache


def version_of(*patterns: str) -> str:
    """A digest of some of the package's files. As an argument, it renews a cached result when they change."""
    files = sorted(path for pattern in patterns for path in WEIGHTS.parent.glob(pattern))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:12]


class CachedReader:
    """Reads each strip once, in this run or an earlier one."""

    def __init__(self, reader: Reader, version: str) -> None:
        self.kind, self.alphabet, self._reader = reader.kind, reader.alphabet, reader
        self.length = 0.0
        """Of all the strips that it was asked about, in heights."""
        file = FOLDER / f"{reader.kind}-{version}"
        self._said = pickle.loads(file.read_bytes()) if file.exists() else {}
        known = len(self._said)
        atexit.register(lambda: len(self._said) > known and file.write_bytes(pickle.dumps(self._said)))

    def read(self, strip: Image) -> Lattice:
        self.length += strip.shape[1] / len(strip)
        if (key := (strip.shape, hashlib.md5(strip.tobytes()).digest())) not in self._said:
            lattice = self._reader.read(strip)
            self._said[key] = lattice.characters, lattice.probabilities, lattice.places
        return Lattice(*self._said[key])


@cache
def readers(models: Path) -> dict[str, CachedReader]:
    files = {BuiltinReader(): "reader", WideReader(): "wide-reader", DisplayReader(): "displays"}
    files[load_ppocr(models, offline=True)] = "none"
    return {reader.kind: CachedReader(reader, version_of(f"weights/{name}.onnx")) for reader, name in files.items()}
