"""Many small pictures, each with a number that tells which it is."""

from pathlib import Path

import cv2

from tests.clips import blank, with_text


def write_signs(folder, count):
    """Gives the text of each file. The numbers skip those with a 0 or a 1, which might be read as letters."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    numbers = (number for number in range(22, 99999) if not {"0", "1"} & set(str(number)))
    signs = {Path(folder, f"sign {n}.png"): f"Gate {n}" for n, _ in zip(numbers, range(count), strict=False)}
    for path, text in signs.items():
        path.write_bytes(cv2.imencode(".png", with_text(blank(224, 96), text, (20, 30)))[1])
    return signs


def texts_in(folder):
    """Of the outputs of `batch image --format txt`, by stem."""
    return {file.stem: file.read_text().strip() for file in Path(folder).glob("*.txt")}


def by_stem(signs):
    return {path.stem: text for path, text in signs.items()}
