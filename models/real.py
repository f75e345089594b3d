"""For the papers' detectors, which learn straight from a folder of pictures with ICDAR's labels."""

import zlib
from pathlib import Path

import numpy as np
from PIL import Image as Pillow

from streamtext.geometry import Image


def is_held_out(path: Path) -> bool:
    """One file in ten, chosen by name so that every recipe agrees."""
    return zlib.crc32(path.name.encode()) % 10 == 0


def load_grey(path: Path) -> Image:
    return np.array(Pillow.open(path).convert("RGB").convert("L"))
