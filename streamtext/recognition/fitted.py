"""The weights that models/reading fits."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from streamtext.inference import WEIGHTS

FILE = WEIGHTS / "reading.npz"


@cache
def weights(name: str) -> NDArray[np.float64]:
    with np.load(FILE) as stored:
        return stored[name]
