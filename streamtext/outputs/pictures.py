"""The published forms of what was read in a picture file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from streamtext.event import Line, Word
from streamtext.geometry import Image
from streamtext.layout import blocks_of
from streamtext.sources.stills import Page

FORMAT_VERSION = 1


class PageText(NamedTuple):
    """The lines of one page. `number` counts from 1, and is None in a file of one picture."""

    number: int | None
    lines: list[Line]


def page_texts(pages: Iterable[Page], read: Callable[[Image], list[Line]]) -> Iterator[PageText]:
    """Reads each page. A frame of an animation is left out if its text is that of the frame before."""
    previous = None
    for page in pages:
        lines = read(page.pixels)
        texts = [line.text for line in lines]
        if page.seconds is None or texts != previous:
            yield PageText(page.number, lines)
        previous = texts


def picture_record(file: str, pages: Sequence[PageText]) -> dict[str, Any]:
    """For JSON. A block names its lines by their places in the list of lines."""
    lines: list[dict[str, Any]] = []
    blocks = []
    for page in pages:
        on_page = {"page": page.number} if page.number else {}
        places = {line: place for place, line in enumerate(page.lines, len(lines))}
        lines += [line.to_dict() | on_page for line in page.lines]
        for block in blocks_of(page.lines):
            box = [round(side) for side in block.box]
            blocks.append({"box": box, "text": block.text, "lines": [places[at] for at in block.lines], **on_page})
    return {"version": FORMAT_VERSION, "file": file, "lines": lines, "blocks": blocks}


def picture_rows(pages: Sequence[PageText], shown: Callable[[Word], str] = lambda word: word.text or "") -> list[str]:
    """As plain text. The cells of a table's row share a line."""
    rows = (row for page in pages for block in blocks_of(page.lines) for row in block.rows)
    texts = (" ".join(shown(word) for line in row for word in line.words if word.text) for row in rows)
    return [text for text in texts if text]


def omissions(pages: Sequence[PageText]) -> list[str]:
    """What the plain text lacks, as messages for the user."""
    unread = sum(line.text is None for page in pages for line in page.lines)
    return [f"lines that were found but not read, and are left out (JSON has them): {unread}"] if unread else []
