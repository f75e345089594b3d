"""What goes into an index, and what a search gives."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from streamtext.matching import Grade, Span

FORMAT_VERSION = 1


class Row(NamedTuple):
    """A row of a block, and the seconds between which it was on screen."""

    text: str
    start: float
    end: float


@dataclass(frozen=True, kw_only=True)
class Entry:
    """A sign, caption or paragraph with its rows in reading order, or a cue of a text subtitle track."""

    rows: tuple[Row, ...]
    confidence: float = 1.0
    box: tuple[int, ...] | None = None
    size: tuple[int, ...] | None = None
    """The width and height of the frame that `box` lies in."""
    picture: bytes | None = field(default=None, repr=False)
    """That frame, as a small JPEG."""
    epoch: float | None = None
    """For a live source, the Unix time at which its clock stood at 0."""
    in_view: bool = False

    @property
    def text(self) -> str:
        return "\n".join(row.text for row in self.rows)

    @property
    def start(self) -> float:
        return min(row.start for row in self.rows)

    @property
    def end(self) -> float:
        return max(row.end for row in self.rows)


@dataclass(frozen=True, kw_only=True)
class Hit:
    """An entry that matches. `start` and `end` are those of the rows that hold the match."""

    source: str
    """The file's path, or a live source's name."""
    start: float
    end: float
    """Seconds from the start of the video."""
    text: str
    """The whole block, with a line break between rows."""
    confidence: float
    box: tuple[int, ...] | None
    """Left, top, right and bottom, in pixels. None for a file's own text subtitles."""
    captured: float | None
    """For a live source, the Unix time of `start`."""
    grade: Grade
    """How exact the match is."""
    spans: list[Span]
    """Where the match lies in `text`."""
    id: int
    """Of the entry in its index."""
    size: tuple[int, ...] | None
    """The width and height of the video frame."""
    picture: int | None
    """The id of its picture in the index, if it has one."""

    def to_dict(self) -> dict[str, Any]:
        """The published JSON form."""
        record = {
            "version": FORMAT_VERSION,
            "source": self.source,
            "start": round(self.start, 3),
            "end": round(self.end, 3),
            "text": self.text.replace("\n", " "),
            "confidence": round(self.confidence, 3),
            "box": self.box and list(self.box),
            "match": self.grade.name.lower().replace("_", "-"),
        }
        return record if self.captured is None else record | {"captured": round(self.captured, 3)}
