"""The published forms of what was read in a still picture."""

from collections.abc import Callable, Sequence
from typing import Any

from streamtext.event import Line, Word
from streamtext.layout import blocks_of

FORMAT_VERSION = 1


def picture_record(file: str, lines: Sequence[Line]) -> dict[str, Any]:
    """For JSON. A block names its lines by their places in the list of lines."""
    places = {line: place for place, line in enumerate(lines)}
    blocks = [
        {"box": [round(side) for side in block.box], "text": block.text, "lines": [places[at] for at in block.lines]}
        for block in blocks_of(lines)
    ]
    return {"version": FORMAT_VERSION, "file": file, "lines": [line.to_dict() for line in lines], "blocks": blocks}


def picture_rows(lines: Sequence[Line], shown: Callable[[Word], str] = lambda word: word.text or "") -> list[str]:
    """As plain text. The cells of a table's row share a line."""
    rows = (row for block in blocks_of(lines) for row in block.rows)
    texts = (" ".join(shown(word) for line in row for word in line.words if word.text) for row in rows)
    return [text for text in texts if text]
