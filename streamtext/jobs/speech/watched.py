"""A line as the narrator knows it: how far its reading can be trusted, from when, and whether it was said."""

import math
from dataclasses import dataclass, field
from typing import Literal, get_args

from streamtext.event import Text, Track
from streamtext.geometry import Box, Image, Quad
from streamtext.jobs.speech.legibility import has_certain_numbers, may_be_flipped, wrong_way
from streamtext.jobs.speech.wording import is_piece_of, is_within, keys, only_numbers_differ, shares_an_end, sound

Edge = Literal["left", "right", "top", "bottom"]
EDGES: tuple[Edge, ...] = get_args(Edge)

CLEAR = 0.8  # confidence under which a line is doubtful
LIKELY, LEGIBLE = 0.5, 0.25  # confidence for each word, under which a line is hedged, and counts as not read
REREADING = 0.45  # seconds in which the pipeline searches again, and may better a reading
ROOM = 2.0  # line heights from an edge, beyond which no further line of a sign can be out of sight
ENTERING = 1.5  # seconds for which a line at the very edge must have come no further in
RESTLESS = 2.5  # seconds between two changes of a number
LETTER = 0.25  # line heights of a narrow letter
WITHIN = 0.7  # overlap
STEP = 0.1  # line heights that count as coming further in


@dataclass(eq=False)
class WatchedLine:
    """It outlasts its track, and takes up the next one that shows the same line."""

    quad: Quad
    changed: float
    """When its text last changed, or was cut off."""
    text: str | None = None
    """None if it is not legible."""
    confidence: float = 0.0
    sure: bool = False
    """Whether the reading is clear, or at least its numbers are."""
    crop: Image | None = None
    cut: frozenset[Edge] = frozenset()
    """The edges that it touches, unless it has been read clear of them."""
    gone: float | None = None
    """Since when it has had no track."""
    hidden: bool = False
    """Whether it is gone though its place is in the picture."""
    erased: bool = False
    """Whether it was taken off its sign."""
    track_id: int | None = None
    checked: float = -math.inf
    """When the picture was last searched for more of its sign."""
    said: str | None = None
    """The reading that the listener has. It is empty if the line is to be said again."""
    replaced: "WatchedLine | None" = None
    expected: list[str] = field(default_factory=list)
    """What was said of the lines that it may be a piece of."""
    added: bool = True
    """Whether no other line was in its place just before."""
    partial: bool = False
    """Whether more of it may be on the way: it has grown, has lost an end, or stands where a larger sign did."""
    restless: bool = False
    """Whether its numbers change all the time, as a clock's do."""
    entered: float = -math.inf
    """From when it will have stopped coming into the picture."""
    _renumbered: float = -math.inf
    _mirror_doubt: bool = False
    _whole: bool = False
    _length: float = 0.0
    """The greatest that its quad has had."""
    _rooms: dict[Edge, float] = field(default_factory=dict)

    @property
    def clear(self) -> bool:
        return self.confidence >= CLEAR and not self._mirror_doubt

    @property
    def likely(self) -> bool:
        return self.confidence >= LIKELY ** len(keys(self.text or "")) and not self._mirror_doubt

    @property
    def is_heard(self) -> bool:
        return bool(self.said and self.text and (is_piece_of if self.partial else is_within)(self.text, self.said))

    def read(self, reading: Text, crop: Image, now: float) -> None:
        before, text = self.text, reading.text
        if crop is self.crop and (text, reading.confidence) == (before, self.confidence):
            return
        if before and self.clear and (not text or (is_within(text, before) and sound(text) != sound(before))):
            return  # something hides part of it
        words, confidence = len(keys(text or "")), reading.confidence
        legible = words and confidence >= LEGIBLE**words and (confidence >= CLEAR or not wrong_way(crop))
        if before and self.said and not legible:
            return  # its sign must not lose a line to a poor view
        self.confidence, self.crop = confidence, crop
        self.text = text = text if legible else None
        if text != before:
            self._mirror_doubt = bool(text and may_be_flipped(crop, text))
        self.sure = bool(text and (self.clear or has_certain_numbers(crop, text)))
        if sound(text or "") != sound(before or ""):
            self.partial |= is_typed_on(before, text)
            self.changed, self._whole = now, False
            self._resume()

    def place(self, quad: Quad, region: Box, now: float) -> None:
        self.quad, touched = quad, edges_touched(quad, region)
        self.hidden = self.gone is not None and not touched
        if self.cut and not touched:
            self.entered = max(self.entered, now + REREADING)  # its reading was made at the edge
        self._whole |= not (touched or self.hidden) and (not self._rooms or now >= self.changed + REREADING)
        self.cut = frozenset() if self._whole else touched
        if self.cut:
            self.changed = now

    def follow(self, track: Track, region: Box, now: float) -> None:
        """The nearer it is to an edge, the longer it must have come no further in: a line may follow it."""
        self.gone, self.track_id, self._length = None, track.id, max(self._length, track.quad.length)
        self.read(track, track.crop, now)
        self.place(track.quad, region, now)
        unit = min(track.quad.height, region.height / 8)
        for edge, pixels in zip(EDGES, rooms(track.box, region), strict=True):
            room, most = pixels / unit, self._rooms.get(edge, -math.inf)
            if most < ROOM and room > most + STEP:
                self._rooms[edge] = room
                wait = ENTERING * (1 - room / ROOM)
                self.entered = max(self.entered, now + (wait if track.moving else min(wait, REREADING)))

    def lies_within(self, old: "WatchedLine") -> bool:
        """Whether it is shorter than `old` has been, and in its place. A quad covers only what shows of a line."""
        if self.quad.length > old._length - LETTER * old.quad.height:
            return False
        return old.quad.padded((old._length - old.quad.length) / old.quad.height, 0).overlap(self.quad) > WITHIN

    def expect(self, heard: list[str]) -> None:
        """Something may hide the rest of a line that was `heard` here. If so, what shows of it is no news."""
        self.expected = heard
        self._resume()

    def succeed(self, old: "WatchedLine") -> None:
        """It has taken the place of `old`, so it has not come in from anywhere."""
        self._rooms, self.entered = old._rooms, old.entered
        is_clipped = self.lies_within(old) and shares_an_end(self.text or "", old.text or "")
        self.partial = is_typed_on(old.text, self.text) or is_clipped or (old.partial and not old.clear)
        self.expected = old.expected
        self.replaced = old if old.said or not old.replaced else old.replaced
        old.replaced = None
        self._resume()
        if only_numbers_differ(old.text or "", self.text or ""):
            self._renumbered, self.restless = self.changed, self.changed - old._renumbered < RESTLESS
        if self.restless:  # a clock never stands, and must not keep its sign from being said
            self.changed, self.checked = old.changed, old.checked

    def _resume(self) -> None:
        """Takes up what the listener has, once it turns out to be that line or a piece of it."""
        if not self.text or self.said is not None:
            return
        if self.replaced and sound(self.replaced.said or "") == sound(self.text):
            self.said, self.replaced = self.replaced.said, None
        elif whole := next((said for said in self.expected if is_piece_of(self.text, said)), None):
            self.said, self.replaced, self.partial = whole, None, True


def is_typed_on(before: str | None, text: str | None) -> bool:
    """The last letter of `before` may have been half drawn."""
    old, new = sound(before or ""), sound(text or "")
    return 0 < len(old) < len(new) and new.startswith(old[:-1])


def rooms(box: Box, picture: Box) -> tuple[float, ...]:
    """To each of EDGES."""
    return box.x0 - picture.x0, picture.x1 - box.x1, box.y0 - picture.y0, picture.y1 - box.y1


def edges_touched(quad: Quad, picture: Box) -> frozenset[Edge]:
    """Less than a letter's room at an end, since readers leave out half a letter, or next to none above or below."""
    box = quad.box.grown(min(0.6 * quad.height, 0.04 * picture.width), min(0.1 * quad.height, 0.005 * picture.height))
    return frozenset(edge for edge, room in zip(EDGES, rooms(box, picture), strict=True) if room < 1)
