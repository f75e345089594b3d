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
    """One word of a `Line`.

    Attributes:
        box: Where it is in the picture.
        text: None if it was not recognized.
        confidence: From 0 to 1.
    """

    box: Box
    text: str | None
    confidence: float = 0.0

    def to_dict(self) -> dict[str, Any]:
        """The published JSON form."""
        return {"box": [round(side) for side in self.box], "text": self.text, "confidence": round(self.confidence, 3)}


@dataclass(frozen=True, slots=True, kw_only=True)
class Text:
    """A line of text and its position: the base of `Line`, `Track` and `Event`.

    Attributes:
        quad: Its four corners, clockwise from the line's own top left.
        text: None if it was detected but not recognized. It comes from the picture, so treat it as untrusted.
        confidence: From 0 to 1.
        unread: Why `text` is None: "script" (unknown), "small" or "unclear". None if no recognizer was run.
    """

    quad: Quad
    text: str | None
    confidence: float
    unread: Unread | None = None

    @property
    def box(self) -> Box:
        """The upright rectangle around `quad`."""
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
    """A line of text in a still picture. It also has `text`, `confidence`, `unread`, `quad` and `box`.

    Attributes:
        words: Its words, each with a box and a confidence.
        page: Counts from 1 if its file has several pages or frames, and is None otherwise.
    """

    words: tuple[Word, ...] = ()
    page: int | None = None

    def to_dict(self) -> dict[str, Any]:
        """The JSON form that `streamtext image --json` prints."""
        record = {**Text.to_dict(self), "words": [word.to_dict() for word in self.words]}
        return record | {"page": self.page} if self.page else record

    def mapped(self, move: Callable[[Quad], Quad]) -> "Line":
        """The same line in other coordinates."""
        words = tuple(replace(word, box=move(word.box.quad).box) for word in self.words)
        return replace(self, quad=move(self.quad), words=words)


@dataclass(frozen=True, slots=True, kw_only=True)
class Track(Text):
    """A tracked line of text in one frame of a video. It also has `text`, `confidence`, `unread`, `quad` and `box`.

    Attributes:
        id: Counts from 1 within a source, and stays the same from frame to frame. A tentative track has 0.
        start: When the line appeared, in seconds.
        crop: The best picture of the line so far, straightened, in BGR. It stays the same object until it improves.
        mask: `crop` binarised: black text on white.
    """

    id: int
    start: float
    crop: Image = field(compare=False, repr=False)
    mask: Image = field(compare=False, repr=False)
    moving: bool = False
    """Whether the line has moved in the picture. A still line's box may change too, when it is detected again."""
    state: TrackState = "tracked"
    clipped: bool = False
    """Whether it was read at an edge of the picture, so that some of its text may be missing."""
    size: tuple[int, int] | None = None
    """The width and height of the picture in which `quad` lies."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Event(Track):
    """Something that happened to a `Track`, with that track's attributes.

    Attributes:
        type: "appeared", "changed" (a new reading of the same line), "ended", or "found" (a phrase of `find=`).
        source: The source's name, with passwords hidden.
        time: When it happened in the video, in seconds. That may be earlier than the frame that reports it.
        captured: For a live source, the Unix time at which that frame arrived.
        previous: In "changed", the text before.
        replaces: In "appeared", the id of the line that was in this place, if any.
        phrase: In "found", the phrase. `text` is then the whole sign.
        erased: In "ended", whether the line left only its background, and was not just covered or out of the picture.
    """

    type: Literal["appeared", "changed", "ended", "found"]
    source: str
    time: float
    captured: float | None = None
    previous: str | None = None
    replaces: int | None = None
    phrase: str | None = None
    erased: bool = False

    def to_dict(self) -> dict[str, Any]:
        """As event.schema.json describes it."""
        record: dict[str, Any] = {"version": FORMAT_VERSION, "type": self.type, "source": self.source, "id": self.id}
        record |= {"time": round(self.time, 3), **Text.to_dict(self)}
        if self.size:
            record["size"] = list(self.size)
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
    """The OCR result for one frame of a video.

    Attributes:
        frame: The picture and its time.
        tracks: The confirmed lines of text in view.
        events: Those since the previous result.
        cut: Whether the whole picture changed at this frame.
        tentative: Detections that are not yet confirmed as text. They have the id 0, and no events.
    """

    frame: Frame
    tracks: tuple[Track, ...]
    events: tuple[Event, ...]
    cut: bool = False
    tentative: tuple[Track, ...] = ()
