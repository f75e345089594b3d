"""Folders in the ICDAR format: `name.jpg` beside `gt_name.txt`, whose rows are `left, top, right, bottom, "word"`."""

import re
from pathlib import Path
from typing import NamedTuple

from streamtext.geometry import Box

ROW = re.compile(r'(\d+)[,\s]+(\d+)[,\s]+(\d+)[,\s]+(\d+)[,\s]+"(.*)"')


class LabelledWord(NamedTuple):
    box: Box
    text: str


def labelled_pictures(folder: Path) -> dict[Path, list[LabelledWord]]:
    """Each picture that has a label file, with its words."""
    return {
        picture: labelled_words(labels)
        for picture in sorted(folder.iterdir())
        if (labels := folder / f"gt_{picture.stem}.txt").is_file()
    }


def labelled_words(labels: Path) -> list[LabelledWord]:
    rows = ROW.findall(labels.read_text("utf-8-sig", errors="replace"))
    # ICDAR names the last pixel; a Box ends just past it.
    return [
        LabelledWord(Box(int(left), int(top), int(right) + 1, int(bottom) + 1), text.replace('\\"', '"'))
        for left, top, right, bottom, text in rows
    ]
