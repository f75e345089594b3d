"""One stay of one line on the screen, for as long as it reads the same."""

import math

from streamtext.detection.cuts import scene_changes
from streamtext.frame import Frame
from streamtext.geometry import Image
from streamtext.jobs.subtitles.placement import Placement
from streamtext.jobs.subtitles.presence import JOLT, Fit, Presence, fade_length, is_fading, is_obscured
from streamtext.jobs.subtitles.rereading import SURE, with_last_look, with_other_framings, with_second_passes
from streamtext.jobs.subtitles.wording import has_letters
from streamtext.recognition.cascade import Cascade
from streamtext.recognition.evidence import Evidence, sharpness
from streamtext.recognition.text_probability import is_hopeless

SHORTEST_GAP = 0.06  # seconds without a line that make its return a new one
SECOND_LOOK = 0.25  # seconds after a line is found, by when it has faded in or grown
SOONEST, LATEST = 0.07, 0.6  # seconds between two looks at a line that changes and still reads the same
SLOWEST_WORD = 1.0  # seconds for which a line that grows may pause
FULL, BRIGHTER = 0.9, 1.25  # gain
IDLE = 8  # times as long, for a line that is most likely scenery
RESTLESS = 0.3  # share of its frames
CLEAR = 0.93  # score from which a line that is switched on is text, whatever the readers make of it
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
        self.expected = False
        """Whether it stands just where subtitles have been."""
        self.is_fixture = False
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
        self._passed_over: list[tuple[Frame, Frame]] = []
        """Frames that it has not been compared with, each with the one before it."""
        self._leaving: list[Fit] = []
        self._left_alone = False
        self._looked_at, self._patience = frame.time, SOONEST
        self._looks_owed = int(evidence.reading.confidence < SURE)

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
    def is_accounted_for(self) -> bool:
        """Whether changes in its strokes can wait until it wants a look."""
        return self.holds or (self.remains and not self.is_promising)

    @property
    def restless(self) -> bool:
        """Whether its strokes keep changing, so that one more change says little."""
        return self._changed_frames >= RESTLESS * self._frames

    @property
    def moving(self) -> bool:
        return self._drifting_frames > self._frames / 2

    @property
    def is_promising(self) -> bool:
        """Whether it may well be a subtitle. Little is spent on other lines."""
        if self.moving or self.is_fixture:
            return False
        has_words = self.switched and (self.text is None or has_letters(self.text))
        return self.expected or (has_words and not is_hopeless(self.evidence.reading, self.score))

    def rests(self, now: float) -> bool:
        """Whether it has stood unchanged for a while."""
        return self.holds and now - self.start > SLOWEST_WORD / 2 and not (self.grew or self.restless)

    def wants_look(self, now: float) -> bool:
        waited = now - self._looked_at
        if self.holds:
            return self.is_promising and self._looks_owed > 0 and waited >= SECOND_LOOK
        return waited >= self._patience * (1 if self.is_promising else IDLE)

    def succeed(self, old: "Segment") -> None:
        """It is taking over from `old`."""
        after = [match for match in old.presence.matches if match.time >= self.start]
        self.resembles_last = bool(after)
        self.stays_put = bool(after) and (old.presence.trembles or math.hypot(*after[0].offset) < JOLT)
        self.grew = self.placement.reach_beyond(old.placement) > 0 and old.duration < SLOWEST_WORD
        self._looks_owed += self.grew
        if old.duration <= 0:  # it was this line all along
            self.switched, self.resembles_last = self.switched or old.switched, old.resembles_last
        elif after:
            self.switched = old.switched
        if after and (old.restless or not old.is_promising):
            self._patience = min(2 * old._patience, LATEST)

    def looked_at(self, frame: Frame) -> None:
        """A search has left it as it is."""
        if not self.holds:
            self._patience = min(2 * self._patience, LATEST)
        self._looked_at, self._looks_owed = frame.time, self._looks_owed - 1

    def look_again(self, frame: Frame) -> None:
        """Something beside it may yet prove to be part of it, while the frames from before it are at hand to tell."""
        if self.holds and (age := frame.time - self.start) < LATEST:
            self._looked_at, self._looks_owed = frame.time - SECOND_LOOK + max(age / 2, SECOND_LOOK / 2), 1

    def renew(self, frame: Frame, presence: Presence, evidence: Evidence, *, is_whole: bool) -> None:
        """Its strokes have changed, as in karaoke, but not its words."""
        self.looked_at(frame)
        self._note_drift()
        self.placement = presence.placement
        self.presence, self.evidence, self.is_whole = presence, self.evidence.joined(evidence), is_whole
        self._clear, self._leaving = frame, []
        if not is_whole:
            self.look_again(frame)
        self._portray(frame)

    def follow(self, frame: Frame, before: Frame, *, may_wait: bool) -> None:
        """If it `may_wait`, frames too close to hold a gap are passed over, and compared only if the next differs."""
        latest = self.presence.matches[-1]
        self._passed_over.append((frame, before))
        if may_wait and self.holds and frame.time - latest.time < SHORTEST_GAP and not self.presence.trembles:
            return
        if len(self._passed_over) > 1 and (fit := self.presence.unchanged_in(frame)):
            for passed, _ in self._passed_over:
                self._note(fit._replace(time=passed.time), passed)
            self._passed_over = []
        self.catch_up()

    def catch_up(self) -> None:
        """Compares it with the frames that were passed over."""
        while self._passed_over and self.is_open:
            self._compare(*self._passed_over.pop(0))
        self._passed_over = []

    def _note(self, match: Fit, frame: Frame) -> None:
        self.presence.matches.append(match)
        self._frames, self._changed_frames = self._frames + 1, self._changed_frames + (not match.held)
        self._clear = frame if match.held and match.gain > FULL else self._clear

    def _compare(self, frame: Frame, before: Frame) -> None:
        match, matches = self.presence.match(frame), self.presence.matches
        if match.alike and not self._leaving:
            self._note(match, frame)
            return
        if not self._leaving and self._clear:
            self.obscured = is_obscured(frame, self._clear, self.placement.box)
            self._left_alone = not (self.obscured or match.elsewhere or scene_changes(before, frame))
        self._leaving.append(match)
        if not is_fading(trail := [matches[-1], *self._leaving]):
            self.end = self._leaving[fade_length(trail)].time
            self.switched |= self._left_alone and match.gone

    def settle(self, cascade: Cascade) -> None:
        """Once it has ended: reads its last clear frame too, and lets go of that frame."""
        frame, self._clear = self._clear, None
        if frame is None:
            return
        self._note_drift()
        if self.duration > SECOND_LOOK and self.is_promising:
            if self.is_whole:
                self.evidence, self.placement = with_last_look(
                    self.evidence, frame, self.placement, cascade, grew=self.grew
                )
            self.evidence = with_second_passes(with_other_framings(self.evidence, frame, self.placement, cascade))
        self._portray(frame)

    def _note_drift(self) -> None:
        self._drifting_frames += len(self.presence.matches) * self.presence.drifts

    def _portray(self, frame: Frame) -> None:
        self.picture = max(self.picture, picture_of(frame, self.placement), key=sharpness)


def picture_of(frame: Frame, placement: Placement) -> Image:
    quad = placement.quad.padded(*PICTURE_MARGINS)
    colour, inside = frame.bgr_around(quad)
    return colour[inside.box.slices].copy()
