"""Signs, paragraphs and tables: the rows that follow closely on one another in reading order."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

import regex

from streamtext.geometry import Box
from streamtext.layout.columns import PROSE
from streamtext.layout.order import rows_in
from streamtext.layout.orientation import Written, zones_of

NEAR = 1.5  # line heights: the widest space inside a block
PARAGRAPH = 0.5  # line heights of extra space, or of indent, that open a paragraph
UNSPACED = r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Block=HalfwidthAndFullwidthForms}]"
BREAK_IN_UNSPACED = regex.compile(rf"(?<={UNSPACED})\n(?={UNSPACED})")
STOP = regex.compile(r"\p{Terminal_Punctuation}\W*$")

WrittenT = TypeVar("WrittenT", bound=Written)


@dataclass(frozen=True)
class Block(Generic[WrittenT]):
    """A sign, a paragraph or a table. A row holds several lines where it has cells, or wide spaces."""

    rows: tuple[tuple[WrittenT, ...], ...]

    @property
    def lines(self) -> tuple[WrittenT, ...]:
        return tuple(line for row in self.rows for line in row)

    @property
    def box(self) -> Box:
        return Box.around(line.quad.box for line in self.lines)

    @property
    def text(self) -> str:
        """As running text, without the lines that were not read."""
        return BREAK_IN_UNSPACED.sub("", "\n".join(filter(None, map(text_of, self.rows)))).replace("\n", " ")


class RowGap(NamedTuple):
    """From one row to the next, in line heights."""

    below: float
    """The clear space between them; negative where the next starts higher up."""
    beside: float
    """The same, sideways; negative where one stands over the other."""
    indent: float
    length: float
    """Of the longer."""


def blocks_of(lines: Iterable[WrittenT]) -> list[Block[WrittenT]]:
    """The blocks in reading order. Every line is in exactly one."""
    lines = sorted(lines, key=lambda line: line.quad)  # so that ties do not depend on the order given
    if len(lines) < 2:
        return [Block(((line,),)) for line in lines]
    texts = [line.text or "" for line in lines]
    return [
        block
        for zone in zones_of(lines)
        for block in grouped([tuple(lines[index] for index in row) for row in rows_in(zone, texts)])
    ]


def grouped(rows: list[tuple[WrittenT, ...]]) -> Iterator[Block[WrittenT]]:
    """In doubt, rows stay together: half a sign may mean the opposite of the whole."""
    gaps, start = [gap_between(*pair) for pair in pairwise(rows)], 0
    for at, gap in enumerate(gaps):
        ends_paragraph = STOP.search(text_of(rows[at])) and opens_paragraph(gap, gaps[max(at - 1, 0) : at + 2])
        if ends_paragraph or not is_near(gap):
            yield Block(tuple(rows[start : at + 1]))
            start = at + 1
    yield Block(tuple(rows[start:]))


def is_near(gap: RowGap) -> bool:
    is_next_column = gap.beside > 0 and gap.length > PROSE
    return max(gap.below, gap.beside) < NEAR and gap.below > -2 * NEAR and not is_next_column


def opens_paragraph(gap: RowGap, around: list[RowGap]) -> bool:
    """Whether running text has more space here than just before or after, or a line that starts further in."""
    prose = [other for other in around if other.length > PROSE and other.beside < 0 and other is not gap]
    outdents = around[-1] in prose and gap.indent > PARAGRAPH > abs(gap.indent + around[-1].indent)
    return outdents or any(gap.below > other.below + PARAGRAPH for other in prose)


def gap_between(row: Sequence[Written], following: Sequence[Written]) -> RowGap:
    """Measured along the longest of their lines, so it holds at any tilt."""
    quad = max((line.quad for line in (*row, *following)), key=lambda quad: quad.length)
    origin, right, _, bottom = (complex(*corner) for corner in quad)
    along = (right - origin) / quad.length if quad.length else 1
    down = math.copysign(1, ((bottom - origin) / along).imag)

    def extent(lines: Sequence[Written]) -> tuple[float, float, float, float]:
        """Start, end, middle and height."""
        points = [(complex(*corner) - origin) / along for line in lines for corner in line.quad]
        places, middle = [point.real for point in points], down * sum(points).imag / len(points)
        return min(places), max(places), middle, max(line.quad.height for line in lines)

    (start, end, middle, height), (next_start, next_end, next_middle, next_height) = extent(row), extent(following)
    unit = max((height + next_height) / 2, 1)
    beside = max(next_start - end, start - next_end)
    return RowGap((next_middle - middle) / unit - 1, beside / unit, (next_start - start) / unit, quad.length / unit)


def text_of(row: Sequence[Written]) -> str:
    return " ".join(line.text for line in row if line.text)
