"""The signs in view. A track is one line, and comes and goes by itself; a sign keeps all of its lines."""

import math
from collections.abc import Sequence

import numpy as np

from streamtext.event import Result, Track
from streamtext.frame import Frame
from streamtext.geometry import SAME_PLACE, Box, Point, Quad, overlaps
from streamtext.jobs.speech.gaps import gaps_in, is_erased
from streamtext.jobs.speech.memory import is_same_line
from streamtext.jobs.speech.sign import LINGERING, PATIENCE, Sign
from streamtext.jobs.speech.watched import WITHIN, WatchedLine
from streamtext.jobs.speech.wording import sound
from streamtext.layout import blocks_of
from streamtext.tracking.tracker import SUCCESSION

SOONEST = 0.06  # seconds between two searches for gaps


class Scene:
    def __init__(self) -> None:
        self.signs: list[Sign] = []
        """In reading order. Each has a legible line in view."""
        self._tracked: dict[int, WatchedLine] = {}
        self._missing: list[WatchedLine] = []
        """Of those signs: the lines that have gone, and the gaps."""
        self._lost: list[Sign] = []
        self._given: Sequence[Track] = ()
        self._tracks: list[Track] = []
        self._began = self._searched = -math.inf

    def observe(self, result: Result, region: Box) -> None:
        frame, now, before = result.frame, result.frame.time, self._state()
        if result.cut:
            self._began = now
        if list(map(id, result.tracks)) != list(map(id, self._given)):  # a track that has not moved is the same object
            self._given, self._tracks = result.tracks, without_pieces(result.tracks)
        tracks = self._tracks
        places = {line: line.quad.box.centre for line in self._tracked.values()}
        for track_id in self._tracked.keys() - {track.id for track in tracks}:
            self._missing.append(line := self._tracked.pop(track_id))
            line.gone, line.erased = now, is_erased(line, frame)
        for track in tracks:
            if track.id in self._tracked:
                self._tracked[track.id].follow(track, region, now)
        self._carry_missing(places, region, now)
        replacing = {event.id for event in result.events if event.type == "appeared" and event.replaces}
        for track in tracks:
            if track.id not in self._tracked:
                self._tracked[track.id] = line = self._line_for(track, track.id in replacing, frame)
                line.follow(track, region, now)
        if self._state() != before:
            self._group()

    def search(self, frame: Frame, region: Box) -> None:
        """When a sign comes to stand, looks for lines of it that the pipeline has not yet read."""
        now = frame.time
        if now - self._searched < SOONEST or not any(wants_search(sign, now) for sign in self.signs):
            return
        earlier = [gap for gap in self._missing if not gap.text and gap.confidence]
        self._searched, self._missing = now, [line for line in self._missing if line.text]
        known = [*self._tracked.values(), *self._missing]
        for gap in gaps_in(frame, region, known):
            gap.changed = min((old.changed for old in earlier if old.quad.padded(1, 1).overlap(gap.quad)), default=now)
            self._missing.append(gap)
        for line in known:
            line.checked = now
        self._group()

    def _state(self) -> list[tuple[WatchedLine, str | None]]:
        return [(line, line.text) for line in (*self._tracked.values(), *self._missing)]

    def _group(self) -> None:
        self._missing = [old for old in self._missing if not any(is_back(old, new) for new in self._tracked.values())]
        lines = [*self._tracked.values(), *self._missing]
        signs = [Sign(block.rows) for block in blocks_of(lines)]
        self.signs = [sign for sign in signs if sign.in_view]
        self._lost += [sign for sign in signs if not sign.in_view]

    def _carry_missing(self, places: dict[WatchedLine, Point], region: Box, now: float) -> None:
        """They move with the rest of their sign. One that was erased has left it, and the rest is a new sign."""
        self._lost = [sign for sign in (*self.signs, *self._lost) if sign.read and 0 <= sign.away(now) < LINGERING]
        self.signs, kept = [sign for sign in self.signs if sign.in_view], []
        for sign in self.signs:
            anchor = sign.in_view[0]
            x, y = anchor.quad.box.centre
            was_x, was_y = places[anchor]
            leapt = [one for one in sign.in_view if abs(one.quad.box.centre[1] - places[one][1]) > one.quad.height]
            for line in sign.lines:
                if line.gone is None:
                    continue
                if line.gone == now:  # a line may have moved up into the place of one that was taken off
                    line.erased |= any(other.quad.overlap(line.quad) > WITHIN for other in leapt)
                line.place(line.quad.moved(x - was_x, y - was_y), region, now)
                if now - line.gone < PATIENCE or not line.text or line.cut or (line.clear and not line.erased):
                    kept.append(line)
                elif line.clear:
                    sign.forget()
                    anchor.changed = now
        self._missing = kept

    def _line_for(self, track: Track, replaces: bool, frame: Frame) -> WatchedLine:
        """The line that `track` shows: one that was in its place, or else a new one."""
        line = WatchedLine(track.quad, frame.time)
        line.read(track, track.crop, frame.time)
        gone = [*self._missing, *(old for sign in self._lost for old in sign.read if old.gone is not None)]
        earlier = [old for old in gone if old.track_id == track.id or old.quad.overlap(track.quad) > SAME_PLACE]
        self._missing = [old for old in self._missing if old not in earlier]
        if not line.text:
            return line
        earlier = [old for old in earlier if old.text]
        if same := next((old for old in earlier if old.track_id == track.id or is_same_line(old, line)), None):
            self._regain(same, track.quad, earlier, frame)
            return same
        if not replaces:
            wholes = [old for old in (*gone, *self._tracked.values()) if old.said and line.lies_within(old)]
            line.expect([old.said for old in (*earlier, *wholes) if old.said])
        if line.said or not earlier:
            return line
        old, line.added, line.partial = earlier[0], False, not (replaces or line.clear)  # it may be half hidden
        self._drop_companions(old)
        if replaces and track.start > self._began + SUCCESSION:
            line.succeed(old)
        return line

    def _drop_companions(self, old: WatchedLine) -> None:
        """What went together with a line that is replaced belonged to its sign. Less an erased one, that is news."""
        dropped = [other for other in self._missing if abs((other.gone or 0) - (old.gone or 0)) <= SUCCESSION]
        self._missing = [other for other in self._missing if other not in dropped]
        for sign in self.signs:
            if any(other.erased and other.said and other in sign.lines for other in dropped):
                sign.forget()

    def _regain(self, line: WatchedLine, quad: Quad, displaced: list[WatchedLine], frame: Frame) -> None:
        """With one line of a lost sign back, the others are expected too, unless new lines stand in their places."""
        if sign := next((sign for sign in self._lost if line in sign.lines), None):
            self._lost = [other for other in self._lost if line not in other.lines]
            line.changed = frame.time  # it must stand anew
            if any(other is not line and other in displaced for other in sign.read):
                line.said = ""  # it stands where another of its lines did, so this may be another sign
            others = [other for other in sign.read if other.gone is not None and other not in displaced]
            if not any(other.quad.overlap(new.quad) > SAME_PLACE for other in others for new in self._tracked.values()):
                moves = np.subtract(quad, line.quad).tolist()  # of each corner; a hidden end has only seemed to move
                shift = min(moves, key=lambda move: math.hypot(*move))
                for other in others:
                    other.quad = other.quad.moved(*shift)
                    other.gone, other.erased, other.hidden = frame.time, is_erased(other, frame, quad), True
                    self._missing.append(other)


def without_pieces(tracks: Sequence[Track]) -> list[Track]:
    """While something passes over a line, the piece that shows may have a track of its own."""
    quads = [track.quad for track in tracks]
    lengths = np.array([quad.length for quad in quads])
    pieces = ((overlaps(quads, quads) > WITHIN) & (lengths[:, None] < lengths)).any(1)
    return [track for track, is_piece in zip(tracks, np.atleast_1d(pieces), strict=True) if not is_piece]


def is_back(old: WatchedLine, new: WatchedLine) -> bool:
    """Whether a piece of `old` has grown into all of it, under a track of its own."""
    return bool(old.text) and sound(old.text or "") == sound(new.text or "") and old.quad.overlap(new.quad) > SAME_PLACE


def wants_search(sign: Sign, now: float) -> bool:
    """A gap at an edge keeps a sign from being said, so it is looked at again and again."""
    due, checked = sign.due, min(line.checked for line in sign.in_view)
    return now >= due > checked or (now >= max(due, checked + PATIENCE) and bool(sign.cut))
