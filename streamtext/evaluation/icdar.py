"""Folders in the ICDAR format: `name.jpg` beside `gt_name.txt`, whose rows are `left, top, right, bottom, "word"`."""

import logging
import re
from pathlib import Path
from typing import NamedTuple

from streamtext.errors import UsageError
from streamtext.geometry import Box

log = logging.getLogger(__name__)

FIRST_CELL = re.compile(r"[^\t;, ]*(?:,\d+\"?(?=[\t;]))? *([\t;,]?)")
"""Captures the separator after it, unless that is a space. Before a semicolon or a tab, a comma is a decimal mark."""
MORE_COLUMNS = re.compile(r'("?)[-+]?[\d.]+\1[\t;, ]+(?:"|[-+]?[\d.]+[\t;, ]+[-+]?\d)')
"""What follows the fourth number in a row of more, such as the corners of a quadrilateral."""
NUMBER = re.compile(r"[-+]?\d{1,9}(?:,\d{1,2}|\.\d+)?(?:[eE][-+]?0*\d)?")  # 1,234 could mean two things
CSV_QUOTED = re.compile(r'"(?:[^"]|"")*"')
HEADER = ["left", "top", "right", "bottom"]
ROW_FORMAT = 'left, top, right, bottom, "word"'


class LabelledWord(NamedTuple):
    box: Box
    text: str


def labelled_pictures(folder: Path) -> dict[Path, list[LabelledWord]]:
    """Each picture that has a label file, with its words. Warns of label files that have no picture."""
    labels = {
        picture: file for picture in sorted(folder.iterdir()) if (file := folder / f"gt_{picture.stem}.txt").is_file()
    }
    if orphans := sorted(set(folder.glob("gt_*.txt")) - set(labels.values())):
        log.warning("label files without a picture, which are left out: %d, such as %r", len(orphans), orphans[0].name)
    return {picture: labelled_words(file) for picture, file in labels.items()}


def labelled_words(labels: Path) -> list[LabelledWord]:
    """Raises UsageError, naming the line, for a row that is neither a word, a header nor blank."""
    try:
        text = labels.read_text("utf-8-sig", errors="replace")
    except OSError as error:
        raise UsageError(f"cannot read {labels}: {error.strerror}") from None
    if "\0" in text:
        raise UsageError(f"cannot read {labels}: it is not UTF-8 text; save it as UTF-8")
    words = []
    for number, row in enumerate(text.split("\n"), 1):
        try:
            cells = cells_of(row)
            if any(cells) and [cell.lower() for cell in cells[:4]] != HEADER:
                words.append(word_from(cells))
        except ValueError as error:
            raise UsageError(f"{labels}, line {number}: {error}; expected {ROW_FORMAT}") from None
    return words


def cells_of(row: str) -> list[str]:
    """Four coordinates and the rest. Not by `csv`, since ICDAR's own files leave quotes in a word unescaped."""
    row = row.strip(" ")
    if CSV_QUOTED.fullmatch(row):  # a spreadsheet took the whole row for one cell
        row = unquoted(row)
    first = FIRST_CELL.match(row)
    separator = first[1] if first and first[1] else None
    cells = [cell.strip() for cell in row.split(separator, 4)]
    if cells[4:] and MORE_COLUMNS.match(cells[4]):
        raise ValueError("there are more than four numbers")
    return [unquoted(cell.rstrip(separator)).strip() for cell in cells]


def unquoted(cell: str) -> str:
    if CSV_QUOTED.fullmatch(cell):
        return cell[1:-1].replace('""', '"')
    return cell[1:-1].replace('\\"', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def word_from(cells: list[str]) -> LabelledWord:
    """The word itself may be missing, since only its box is scored."""
    *coordinates, text = [*cells, *[""] * (5 - len(cells))]
    for name, cell in zip(HEADER, coordinates, strict=True):
        if not NUMBER.fullmatch(cell):
            raise ValueError(
                f"{name} is {cell[:40]!r}, which is not a number of pixels" if cell else f"{name} is empty"
            )
    left, top, right, bottom = (max(round(float(cell.replace(",", "."))), 0) for cell in coordinates)
    if right < left or bottom < top:
        raise ValueError("the box ends before it begins (were a width and a height given?)")
    return LabelledWord(Box(left, top, right + 1, bottom + 1), text)  # ICDAR names the last pixel; a Box ends past it
