"""An independent reader of masks, to label real crops and to judge binarisers."""

import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from streamtext.geometry import Image


def plain(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def read(masks: Sequence[Image]) -> list[str]:
    """What Tesseract makes of each black-on-white line, without case or punctuation."""
    with tempfile.TemporaryDirectory() as folder:
        pages = [Path(folder, f"{number}.png") for number in range(len(masks))]
        for page, mask in zip(pages, masks, strict=True):
            tall = cv2.resize(mask, (max(mask.shape[1] * 40 // len(mask), 1), 40), interpolation=cv2.INTER_AREA)
            cv2.imwrite(str(page), np.pad(tall, 10, constant_values=255))
        (index := Path(folder, "pages.txt")).write_text("\n".join(map(str, pages)))
        command = ["tesseract", str(index), "-", "--psm", "7", "-c", "tessedit_do_invert=0"]
        said = subprocess.run(command, capture_output=True, check=True, env={**os.environ, "OMP_THREAD_LIMIT": "1"})
    return [plain(text) for text in said.stdout.decode().split("\f")[: len(masks)]]
