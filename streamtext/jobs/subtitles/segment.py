"""One stay of one line on the screen, for as long as it reads the same."""

import math
from collections.abc import Sequence

from streamtext.frame import Frame
from streamtext.geometry import Image, resized, straightened
from streamtext.jobs.subtitles.placement import Placement
from streamtext.jobs.subtitles.presence import Match, Presence, fade_length, is_cut, is_fading, is_obscured
from streamtext.recognition.cascade import Cascade
from streamtext.recognition.evidence import UNSURE, Evidence, sharpness
from streamtext.recognition.text_probability import is_hopeless
from streamtext.recognition.view import MARGINS, View

SECOND_LOOK = 0.25  # seconds after a line is found, by when it has faded in or grown
SOONEST, LATEST = 0.07, 0.6  # seconds between two looks at a line that changes and still reads the same
FULL, BRIGHTER = 0.9, 1.25  # gain
IDLE = 8
RESTLESS = 0.3  # share of its frames
SURE = 0.9  # confidence
OTHER_FRAMINGS = (0.0, 1.2), (0.18, 1.5)
"""Margin above and below, in line heights, and stretch. Narrow letters with stacked marks read better widened."""
PICTURE_MARGINS = 1.2, 0.25  # line heights: enough to show a mark that was missed


class Segment:
    """It is open until a frame no longer shows it, or another takes over. `end` is the time of that frame."""

    def __init__(self, frame: Frame, presence: Presence, evidence: Evidence, score: float, first: Frame) -> None:
        self.presence, self.evidence, self.score = presence, evidence, score
        self.placement = self.first_placement = presence.placement
        self.start, self.end = first.time, math.inf
        self.captured = first.captured
        self.switched = False
        """Whether it came or went while the rest of the picture stayed, as a sign in the scene cannot."""
        self.obscured = False
        """Whether it was lost in a flash or a blur, and may still be there."""
        self.resembles_last = False
        """Whether the strokes of the segment before it were still much the same when it took over."""
        self.stays_put = False
        """Whether those strokes had not even shifted."""
        self.grew = False
        """Whether it is longer than the brief segment before it."""
        self.is_whole = True
        """Whether it was not parted from other lettering."""
        self._frames = self._changed_frames = self._drifting_frames = 0
        self.picture = picture_of(frame, self.placement)
        self._clear: Frame | None = frame
        """The latest frame that shows it at full strength."""
        self._leaving: list[Match] = []
        self._looked_at, self._patience, self._looks = frame.time, SOONEST, 1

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
    def remains(self) -> bool:
        """Whether its strokes are still much the same."""
        return self.is_open and not self._leaving

    @property
    def holds(self) -> bool:
        latest = self.presence.matches[-1]
        return self.remains and latest.held and latest.gain < BRIGHTER

    @property
    def restless(self) -> bool:
        """Whether its strokes keep changing, so that one more change says little."""
        return self._changed_frames >= RESTLESS * self._frames

    @property
    def moving(self) -> bool:
        return self._drifting_frames > self._frames / 2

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
        self._note_drift()
        self.placement = presence.placement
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
        """Once it has ended: reads its last clear frame too, and lets go of that frame."""
        frame, self._clear = self._clear, None
        if frame is None:
            return
        self._note_drift()
        if self.duration > SECOND_LOOK and not self.moving and not is_hopeless(self.evidence.reading, self.score):
            if self.is_whole and (self.switched or self.grew):
                self._look_again(frame, cascade)
            if self.evidence.reading.confidence < SURE:
                views = (view_of(frame, self.placement, cascade, *framing) for framing in OTHER_FRAMINGS)
                others = Evidence(cascade, tuple((self.evidence.quality, view) for view in views))
                self.evidence = self.evidence.joined(others)
            self.evidence = weighed([self.evidence])
        self._portray(frame)

    def _look_again(self, frame: Frame, cascade: Cascade) -> None:
        """A mark at an end may have been typed last, or been lost against the ground when the line was first read."""
        last = Evidence.of(cascade, view := cascade.look(frame, self.placement.quad))
        old, new = self.evidence.reading, last.reading
        if old.text and new.text and old.text != new.text and (old.text in new.text or new.text in old.text):
            if len(new.text) > len(old.text) and new.confidence > UNSURE * old.confidence:
                self.evidence, self.placement = last, Placement.of(view.quad)
        else:
            self.evidence = self.evidence.joined(last)

    def _note_drift(self) -> None:
        self._drifting_frames += len(self.presence.matches) * self.presence.drifts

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


def view_of(frame: Frame, place: Placement, cascade: Cascade, margin: float = MARGINS[1], stretch: float = 1) -> View:
    """Of a line whose ends are known."""
    strip = straightened(*frame.bgr_around(place.quad.padded(MARGINS[0], margin)))
    return cascade.look_at_strip(resized(strip, stretch * strip.shape[1], len(strip)), place.quad)


def picture_of(frame: Frame, placement: Placement) -> Image:
    quad = placement.quad.padded(*PICTURE_MARGINS)
    colour, inside = frame.bgr_around(quad)
    return colour[inside.box.slices].copy()
