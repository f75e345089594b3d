"""Follows a pipeline's results and gives the cues in them."""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

import cv2

from streamtext.detection.overlays import TICK
from streamtext.event import Event, Result, Track
from streamtext.frame import Frame
from streamtext.geometry import Box, resized
from streamtext.jobs.subtitles.cues import Cue, cues_of
from streamtext.jobs.subtitles.rows import whole_rows
from streamtext.jobs.subtitles.selection import LONGEST_IN_LANE, SHORTEST, Selection
from streamtext.jobs.subtitles.showing import Showing
from streamtext.tracking.tracker import PATIENCE

DRIFT = 0.4  # line heights by which a subtitle's box may wander as it is found anew
SETTLING = PATIENCE + 0.5  # seconds after which no line can still turn out to belong to a cue


@dataclass
class Stay:
    """What is known of a line that has not ended yet."""

    first: Box  # where it last stood still
    latest: Track
    switched_on: bool
    picture: bytes
    wandered: bool = False
    rolled: bool = False

    def see(self, track: Track) -> None:
        self.latest, box, slack = track, track.box, DRIFT * self.first.height
        if not track.moving:
            self.first = box
            return
        # Either end may move when a line is found anew, or grows, but not both the same way.
        shifts = box.x0 - self.first.x0, box.x1 - self.first.x1
        sideways = min(shifts) > slack or max(shifts) < -slack
        rise = min(self.first.y0 - box.y0, self.first.y1 - box.y1)
        sunk = min(box.y0 - self.first.y0, box.y1 - self.first.y1) > slack
        self.rolled |= rise > slack
        self.wandered |= sideways or sunk

    def showing(self, end: float, switched_off: bool) -> Showing | None:
        track, box = self.latest, self.latest.box
        leans = track.quad.rise > max(0.06 * box.width, 0.5 * box.height)
        if self.wandered or leans or not track.text or (self.rolled and not self.switched_on):
            return None
        box = box.moved(0, self.first.y1 - box.y1) if self.rolled else box
        switched, ids = self.switched_on or switched_off, frozenset([track.id])
        return Showing(track.text, track.confidence, box, track.start, end, switched, self.rolled, ids, self.picture)


class Capture:
    """Give it every result, then the pipeline's last events.

    For a file, call `take_cues` once at the end, when the whole of it has shown where its subtitles are.
    For a live source, call it as often as you like.
    """

    def __init__(self, *, anywhere: bool = False, keep_pictures: bool = False) -> None:
        self._selection = Selection(Box(0, 0, 1, 1), anywhere=anywhere)
        self._keep_pictures = keep_pictures
        self._stays: dict[int, Stay] = {}
        self._ended: list[Showing] = []
        self._cuts: deque[float] = deque(maxlen=200)
        self._frame: Frame | None = None
        self._frame_before: Frame | None = None
        self._now = 0.0

    @property
    def picture(self) -> Box:
        return self._selection.picture

    def add(self, result: Result) -> None:
        if result.cut or self._frame is None:
            self._cuts.append(result.frame.time)
        self._frame_before, self._frame = self._frame or result.frame, result.frame
        self._now, self._selection.picture = result.frame.time, result.frame.box
        self.add_events(result.events)
        for track in result.tracks:
            if (stay := self._stays[track.id]).latest is not track:
                stay.see(track)

    def add_events(self, events: Iterable[Event]) -> None:
        for event in events:
            if event.type == "appeared":
                self._stays[event.id] = Stay(event.box, event, not self._is_cut(event.time), self._picture_of(event))
            elif event.type == "ended":
                stay = self._stays.pop(event.id)
                stay.see(event)
                showing = stay.showing(event.time, event.time <= self._now and not self._is_cut(event.time))
                self._ended += [showing] if showing else []

    def current(self, result: Result) -> list[str]:
        """The rows in `result` that look like subtitles."""
        stays = (self._stays[track.id] for track in result.tracks)
        shown = (stay.showing(max(self._now, stay.latest.start + 2 * SHORTEST), False) for stay in stays)
        rows = [row for row in whole_rows(filter(None, shown)) if self._selection.accepts(row)]
        return [row.text for row in sorted(rows, key=lambda row: row.box.y0)]

    def take_cues(self, *, final: bool) -> list[Cue]:
        """The cues that can no longer change, each given once."""
        settled = math.inf if final else self._now - SETTLING
        if not final and not any(settled - SETTLING <= showing.end < settled for showing in self._ended):
            return []
        ongoing = filter(None, (stay.showing(self._now, False) for stay in self._stays.values()))
        rows = whole_rows([*self._ended, *ongoing])
        for row in rows:
            if row.end < settled:
                self._selection.learn(row)
        cues = cues_of([row for row in rows if self._selection.accepts(row)])
        ready = [cue for cue in cues if all(row.end < settled for row in cue.rows)]
        given = frozenset().union(*(cue.ids for cue in ready))
        # A row that was refused is kept a while: its lane may yet prove to be the subtitles'.
        self._ended = [s for s in self._ended if not s.ids <= given and s.end > settled - LONGEST_IN_LANE]
        return ready

    def _is_cut(self, time: float) -> bool:
        return any(-0.05 < cut - time < 0.05 + TICK for cut in self._cuts)

    def _picture_of(self, track: Track) -> bytes:
        """A JPEG of the band of the picture around a line."""
        before = self._frame_before  # at a low frame rate, the line may have gone from the latest
        frame = before if before and before.time >= track.start else self._frame
        if not self._keep_pictures or frame is None:
            return b""
        band = frame.bgr[track.box.grown(self.picture.width, 1.8 * track.box.height).slices]
        scale = min(720 / band.shape[1], 1)
        return cv2.imencode(
            ".jpg", resized(band, band.shape[1] * scale, len(band) * scale), [cv2.IMWRITE_JPEG_QUALITY, 70]
        )[1].tobytes()
