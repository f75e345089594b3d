"""What streamtext reports: lines of a picture, tracks of a video, and the events in a track's life."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from streamtext.frame import Frame
from streamtext.geometry import Box, Image, Quad

FORMAT_VERSION = 1

Unread = Literal["script", "small", "unclear"]
"""Why text was found but not read: its script is unknown, it is too few pixels high, or any reading is a guess."""

TrackState = Literal["tentative", "tracked", "changed", "occluded", "lost"]
"""Not yet confirmed as text; as it was when read; about to be read again; partly hidden; or not found in this frame."""


@dataclass(frozen=True, slots=True)
class Word:
    box: Box
    text: str | None
    confidence: float = 0.0

    def to_dict(self) -> dict[str, Any]:
        return {"box": [round(side) for side in self.box], "text": self.text, "confidence": round(self.confidence, 3)}


@dataclass(frozen=True, slots=True, kw_only=True)
class Text:
    """A line of text and where it is. `text` is None if it was not read; `confidence` runs from 0 to 1."""

    quad: Quad
    text: str | None
    confidence: float
    unread: Unread | None = None

    @property
    def box(self) -> Box:
        return self.quad.box

    def to_dict(self) -> dict[str, Any]:
        """The published JSON form."""
        return {
            "text": self.text,
            "confidence": round(self.confidence, 3),
            "box": [round(side) for side in self.box],
            "quad": [[round(x), round(y)] for x, y in self.quad],
            **({"unread": self.unread} if self.unread else {}),
        }


@dataclass(frozen=True, slots=True, kw_only=True)
class Line(Text):
    """A line of a still picture."""

    words: tuple[Word, ...] = ()
    page: int | None = None
    """From 1, if its file has several pages or frames."""

    def to_dict(self) -> dict[str, Any]:
        record = {**Text.to_dict(self), "words": [word.to_dict() for word in self.words]}
        return record | {"page": self.page} if self.page else record

    def mapped(self, move: Callable[[Quad], Quad]) -> "Line":
        """The same line in other coordinates."""
        words = tuple(replace(word, box=move(word.box.quad).box) for word in self.words)
        return replace(self, quad=move(self.quad), words=words)


@dataclass(frozen=True, slots=True, kw_only=True)
class Track(Text):
    """A line of a video, as it stands in one frame.

    `crop` is its best view, straightened, in BGR. `mask` has the same size, with black strokes on white.
    Both stay the same objects until the view improves.
    """

    id: int
    start: float
    crop: Image = field(compare=False, repr=False)
    mask: Image = field(compare=False, repr=False)
    moving: bool = False
    """Whether the line has moved in the picture. The box of a still line changes too, when it is found anew."""
    state: TrackState = "tracked"
    clipped: bool = False
    """Whether it was read at an edge of the picture, so that some of its text may be missing."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Event(Track):
    """`time` is when it happened in the video, which may be a few frames before it was noticed."""

    type: Literal["appeared", "changed", "ended", "found"]
    source: str
    time: float
    captured: float | None = None
    previous: str | None = None
    replaces: int | None = None
    phrase: str | None = None
    erased: bool = False
    """Whether an ended line left only its background, and so was not merely covered or out of the picture."""

    def to_dict(self) -> dict[str, Any]:
        """As event.schema.json describes it."""
        record: dict[str, Any] = {"version": FORMAT_VERSION, "type": self.type, "source": self.source, "id": self.id}
        record |= {"time": round(self.time, 3), **Text.to_dict(self)}
        if self.type == "changed":
            record["previous"] = self.previous
        if self.type == "ended":
            record |= {"start": round(self.start, 3), "end": round(self.time, 3)}
        if self.type == "found":
            record["phrase"] = self.phrase
        if self.replaces is not None:
            record["replaces"] = self.replaces
        if self.captured is not None:
            record["captured"] = round(self.captured, 3)
        return record


@dataclass(frozen=True, slots=True)
class Result:
    """One frame, the texts in view in it, and the events noticed since the frame before."""

    frame: Frame
    tracks: tuple[Track, ...]
    events: tuple[Event, ...]
    cut: bool = False
    """Whether the whole picture changed at this frame."""
    tentative: tuple[Track, ...] = ()
    """What may be text, but is not confirmed. These have the id 0, and no events."""
