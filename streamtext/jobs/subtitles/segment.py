"""One stay of one line on the screen, for as long as it reads the same."""

import math
from collections.abc import Sequence

from streamtext.frame import Frame
from streamtext.geometry import Image
from streamtext.jobs.subtitles.placement import Placement
from streamtext.jobs.subtitles.presence import Match, Presence, fade_length, is_cut, is_fading, is_obscured
from streamtext.recognition.cascade import Cascade
from streamtext.recognition.evidence import Evidence, sharpness

SECOND_LOOK = 0.25  # seconds after a line is found, by when it has faded in or grown
SOONEST, LATEST = 0.07, 0.6  # seconds between two looks at a line that changes and still reads the same
FULL, BRIGHTER = 0.9, 1.25  # gain
IDLE = 8
RESTLESS = 0.3  # share of its frames
SURE = 0.95  # confidence
PICTURE_MARGINS = 1.2, 0.25  # line heights: enough to show a mark that was missed


class Segment:
    """It is open until a frame no longer shows it, or another takes over. `end` is the time of that frame."""

    def __init__(self, frame: Frame, presence: Presence, evidence: Evidence, score: float, first: Frame) -> None:
        self.presence, self.evidence, self.score = presence, evidence, score
        self.first_placement = presence.placement
        self.start, self.end = first.time, math.inf
        self.captured = first.captured
        self.switched = False
        """Whether it came or went while the rest of the picture stayed, as a sign in the scene cannot."""
        self.obscured = False
        """Whether it was lost in a flash or a blur, and may still be there."""
        self.resembles_last = False
        """Whether the strokes of the segment before it were still much the same when it took over."""
        self.grew = False
        """Whether it is longer than the brief segment before it."""
        self.is_whole = True
        """Whether it was not parted from other lettering."""
        self.moving = False
        self._frames = self._changed_frames = 0
        self.picture = picture_of(frame, self.placement)
        self._clear: Frame | None = frame
        """The latest frame that shows it at full strength."""
        self._leaving: list[Match] = []
        self._looked_at, self._patience, self._looks = frame.time, SOONEST, 1

    @property
    def placement(self) -> Placement:
        return self.presence.placement

    @property
    def text(self) -> str | None:
        return self.evidence.reading.text

    @property
    def duration(self) -> float:
        return self.end - self.start

    @property
    def is_open(self) -> bool:
        return self.end == math.inf

    @property
    def holds(self) -> bool:
        latest = self.presence.matches[-1]
        return self.is_open and not self._leaving and latest.held and latest.gain < BRIGHTER

    @property
    def restless(self) -> bool:
        """Whether its strokes keep changing, so that one more change says little."""
        return self._changed_frames >= RESTLESS * self._frames

    def wants_look(self, now: float) -> bool:
        """A line that was not switched on is most likely scenery, which onsets and sweeps may look after."""
        waited = now - self._looked_at
        if self.holds:
            return self.switched and self._looks <= 1 + self.grew and waited >= SECOND_LOOK
        return waited >= self._patience * (1 if self.switched else IDLE)

    def looked_at(self, frame: Frame) -> None:
        """A search has left it as it is."""
        if not self.holds:
            self._patience = min(2 * self._patience, LATEST)
        self._looked_at, self._looks = frame.time, self._looks + 1

    def renew(self, frame: Frame, presence: Presence, evidence: Evidence, *, is_whole: bool) -> None:
        """Its strokes have changed, as in karaoke, but not its words."""
        self.looked_at(frame)
        self.moving |= self.presence.drifts
        self.presence, self.evidence, self.is_whole = presence, self.evidence.joined(evidence), is_whole
        self._clear, self._leaving = frame, []
        self._portray(frame)

    def follow(self, frame: Frame, before: Frame) -> None:
        match, matches = self.presence.match(frame), self.presence.matches
        if match.alike and not self._leaving:
            matches.append(match)
            self._frames, self._changed_frames = self._frames + 1, self._changed_frames + (not match.held)
            self._clear = frame if match.held and match.gain > FULL else self._clear
            return
        if not self._leaving and self._clear:
            self.obscured = is_obscured(frame, self._clear, self.placement.box)
            self.switched |= not (self.obscured or is_cut(before, frame))
        self._leaving.append(match)
        if not is_fading(trail := [matches[-1], *self._leaving]):
            self.end = self._leaving[fade_length(trail)].time

    def settle(self, cascade: Cascade) -> None:
        """Once it has ended: reads its last clear frame too, if there is any doubt, and lets go of that frame."""
        frame, self._clear = self._clear, None
        if frame is None:
            return
        self.moving |= self.presence.drifts
        self._portray(frame)
        if self.duration > SECOND_LOOK and not self.moving:
            if self.is_whole and (self.evidence.reading.confidence < SURE or self.grew):
                self.evidence = self.evidence.joined(Evidence.of(cascade, cascade.look(frame, self.placement.quad)))
            self.evidence = weighed([self.evidence])

    def _portray(self, frame: Frame) -> None:
        self.picture = max(self.picture, picture_of(frame, self.placement), key=sharpness)


def weighed(evidence: Sequence[Evidence]) -> Evidence:
    """All of it together, with the second passes that it wants."""
    whole, *others = evidence
    for other in others:
        whole = whole.joined(other)
    while whole.wants_second_pass:
        whole = whole.joined(whole.second_pass())
    return whole


def picture_of(frame: Frame, placement: Placement) -> Image:
    quad = placement.quad.padded(*PICTURE_MARGINS)
    colour, inside = frame.bgr_around(quad)
    return colour[inside.box.slices].copy()
