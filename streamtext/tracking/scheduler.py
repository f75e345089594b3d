"""Decides where and when to run the detector, and which lines to read again."""

import math
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from streamtext.detection import Detection
from streamtext.detection.changes import Changes
from streamtext.detection.focus import Focus
from streamtext.detection.locator import SMALL
from streamtext.detection.onsets import Onsets
from streamtext.frame import Frame
from streamtext.geometry import SAME_PLACE, SAME_SIZE, Box, Quad
from streamtext.recognition.reading import SURE
from streamtext.recognition.text_probability import HOPELESS, LIKELY
from streamtext.tracking.dating import is_fading_out
from streamtext.tracking.places import MAX_LENGTH, Place
from streamtext.tracking.policy import Policy
from streamtext.tracking.tickers import TickerRow
from streamtext.tracking.track import MARK_CHANGE, LineTrack

TICK = 0.07  # seconds. All periods are this doubled, so that timers fire together
SOON, LATER, RARELY = 4 * TICK, 16 * TICK, 128 * TICK
SETTLING_SECONDS = 0.45  # for which an overlay may fade, pop or slide in
MAX_OBSERVATIONS = 8  # of a line that stays doubtful
BRIGHTER = 1.25  # gain
MAX_GUESS_SCORE = 0.9
MAX_PLACES = 3


@dataclass
class Request:
    """One search."""

    areas: list[Box] = field(default_factory=list)
    small_print: list[Box] = field(default_factory=list)
    """Areas to search as closely as a still picture."""
    guesses: list[Detection] = field(default_factory=list)
    """Places to read even if the detector finds nothing there."""
    sought: list[LineTrack] = field(default_factory=list)
    """The tracks that are to be read again."""
    expected: set[str | None] = field(default_factory=set)
    """What they read as."""
    settled: list[Quad] = field(default_factory=list)
    """The lines that are not."""

    def add_row(self, quad: Quad) -> None:
        """With room for a longer or taller line in its place."""
        (self.small_print if quad.height < SMALL else self.areas).append(quad.padded(2, 0.6).box)


class Backoff:
    """A timer that fires at multiples of its period, and doubles the period each time."""

    def __init__(self, now: float, period: float = TICK) -> None:
        self.period, self._fired_at = period, now

    def fires(self, now: float, max_period: float) -> bool:
        period = min(self.period, max_period)
        if now // period <= self._fired_at // period:
            return False
        self.period, self._fired_at = 2 * period, now
        return True

    def hurries(self, now: float) -> bool:
        """Fires early, unless it has done so too often of late: rain raises the alarm in every frame."""
        waited = now - self._fired_at
        if waited < self.period / 4:
            return False
        self.period, self._fired_at = TICK if waited > LATER else min(2 * self.period, LATER), now
        return True


@dataclass
class Rereading:
    """When a track is next read, and how it stood at the last call."""

    timer: Backoff
    length: int
    """The most characters that it has had."""
    shock: float = 0


class Scheduler:
    """For frames of one size. A search covers the lines that are in doubt, and wherever new text may have come.

    Onsets point out most new text. A sweep of all that has changed finds the rest, every `stride` frames if that is
    given. Overlays need few sweeps, since the places where they have been are watched as well.
    """

    def __init__(self, first: Frame, region: Box, policy: Policy, stride: int | None) -> None:
        self._region, self._policy, self._stride = region, policy, stride
        self._onsets, self._changes, self._deep_changes = Onsets(first), Changes(first), Changes(first)
        self._focus = Focus(first)
        long_ago = first.time - RARELY
        self._tick, self._onset_timer = Backoff(long_ago), Backoff(long_ago)
        self._sweep, self._deep_sweep = Backoff(long_ago, SOON / 2), Backoff(long_ago, LATER)
        self._frames_since_sweep, self._last_time = math.inf, first.time
        self._rereadings = WeakKeyDictionary[LineTrack, Rereading]()
        self._places: dict[Place, Backoff] = {}
        self._newcomers: dict[LineTrack, float] = {}
        """New overlays, each with the time by which it should have settled."""
        self._tickers: list[TickerRow] = []

    def update(self, frame: Frame, tracks: list[LineTrack]) -> Request | None:
        """What to search in this frame, if anything."""
        now = frame.time
        is_in_motion = not self._policy.overlays and any(track.drift for track in tracks)
        can_wait = is_in_motion and not self._stride and self._focus.is_blurred(frame)
        is_tick = not can_wait and self._tick.fires(now, TICK)
        is_sweep = not can_wait and self._is_sweep_due(now)
        request = Request(sought=[track for track in tracks if self._is_due(track, now, is_tick)])
        if not (is_tick or is_sweep or request.sought):
            return None
        for track in request.sought:
            request.expected.add(track.text if track.id else None)
            may_be_a_piece = track.evidence.clipped if track.drift else track.overlay and track.latest.view.is_doubtful
            if not track.is_held or may_be_a_piece:
                request.add_row(track.quad)
            # What follows one short word may be a shorter one, which the detector misses.
            if not track.lost_at or (track.overlay and not track.misses and track.quad.aspect < MAX_LENGTH):
                request.guesses.append(Detection(track.quad, min(track.latest.score, MAX_GUESS_SCORE)))
        if is_tick:
            self._add_settled_newcomers(now, request)
        self._tickers = [row for row in self._tickers if now < row.seen_at + SOON or row.update(frame)]
        request.settled = [track.quad for track in tracks if not track.lost_at and track not in request.sought]
        request.settled += (row.quad for row in self._tickers)
        if is_sweep:
            self._add_sweep(frame, request)
        if is_tick:
            self._add_onsets(frame, request, self._watch_places(frame, tracks, request))
        return request if request.areas or request.small_print or request.guesses or request.sought else None

    def note_new(self, track: LineTrack) -> None:
        """Call it with each line that is reported. The place of an overlay is watched from then on."""
        best = track.evidence.best
        if not self._policy.overlays or track.evidence.probability < LIKELY:
            return
        self._newcomers[track] = best.moment.time + SETTLING_SECONDS
        others = [place for place in self._places if place.quad.overlap(best.quad) < SAME_PLACE]
        if track.switched_on or len(others) < MAX_PLACES:
            self._places = {place: self._places[place] for place in others[1 - MAX_PLACES :]}
            self._places[Place(best, self._region, switched=track.switched_on)] = Backoff(best.moment.time)

    def ignore_ticker(self, quad: Quad, frame: Frame) -> None:
        """Nothing that is level with `quad` is read for as long as that row scrolls."""
        self._tickers.append(TickerRow(quad, frame, self._region))

    def _is_sweep_due(self, now: float) -> bool:
        self._frames_since_sweep += 1
        is_long_frame, self._last_time = now - self._last_time > SOON, now  # too few frames for onsets
        if self._stride:
            is_due = self._frames_since_sweep >= self._stride
        else:
            is_due = self._sweep.fires(now, RARELY if self._policy.overlays else SOON) or is_long_frame
        if is_due:
            self._frames_since_sweep = 0
        return is_due

    def _add_settled_newcomers(self, now: float, request: Request) -> None:
        """A caption that is found as it comes in may lack words or rows, so its surroundings are searched once more."""
        if now < min(self._newcomers.values(), default=math.inf):
            return
        due = [track for track, time in self._newcomers.items() if time < now + SOON / 2]
        for track in due:
            del self._newcomers[track]
            if track.end or track.lost_at or not (track.switched_on or track.evidence.count > 1):
                continue
            request.areas.append(track.quad.padded(2, 2).box)
            is_unsettled = track.evidence.reading.confidence < SURE or track.text != track.first.text
            if is_unsettled and track not in request.sought:
                request.sought.append(track)

    def _add_sweep(self, frame: Frame, request: Request) -> None:
        known = [quad.box for quad in request.settled]
        request.areas += self._changes.take_areas(frame, known)
        if not self._policy.overlays and self._deep_sweep.fires(frame.time, LATER):
            request.small_print += self._deep_changes.take_areas(frame, known)

    def _add_onsets(self, frame: Frame, request: Request, period: float) -> None:
        if self._onset_timer.fires(frame.time, period):
            known = [quad.box for quad in request.settled]
            request.areas += self._onsets.update(frame, known)

    def _watch_places(self, frame: Frame, tracks: list[LineTrack], request: Request) -> float:
        """Gives the period for onsets, which matter less once captions have a place, and least while one is shown."""
        shown = [track.quad for track in tracks if not track.lost_at and track.evidence.probability >= HOPELESS]
        period = TICK
        for place, timer in self._places.items():
            model = place.model.quad
            is_taken = any(
                quad.height < SAME_SIZE**2 * model.height and model.overlap(quad) > SAME_PLACE for quad in shown
            )
            if place.switched:
                period = max(period, SOON if is_taken else SOON / 2)
            if is_taken:
                place.reset()
                self._places[place] = Backoff(frame.time, SOON / 2)
                continue
            guesses = place.update(frame)
            # Text that trembles or is animated never stands still, so the place is also searched now and then.
            if guesses is not None or (place.has_strokes and timer.fires(frame.time, LATER)):
                request.add_row(model)
                request.guesses += guesses or ()
        return period

    def _is_due(self, track: LineTrack, now: float, is_tick: bool) -> bool:
        """Whether to read a line again: at once after a sudden change, and then less and less often."""
        if not (is_tick or track.shock) or is_fading_out(track):
            return False
        last, length = self._rereadings.get(track), len(track.text or "")
        if last is None or length > last.length:
            if last and track.overlay:  # it may be being typed
                self._newcomers[track] = now + SOON
            last = self._rereadings[track] = Rereading(Backoff(track.latest.moment.time), length)
        is_sudden = track.shock > last.shock and (is_tick or not track.drift) and track.evidence.probability >= HOPELESS
        last.shock = min(last.shock, track.shock)
        if is_sudden and last.timer.hurries(now):
            last.shock = track.shock
            return True
        max_period = self._max_period(track, now)
        if track.drift:  # in motion it is mostly a blur, and haste does not pay
            last.timer.period = max(last.timer.period, SOON)
        return is_tick and max_period < math.inf and last.timer.fires(now, max_period)

    def _max_period(self, track: LineTrack, now: float) -> float:
        """The longest that a line in this state may wait to be read again."""
        evidence, comparison = track.evidence, track.comparison
        is_entering = evidence.clipped and track.drift
        if is_entering or not track.is_held or comparison.gain > BRIGHTER:
            if evidence.probability < HOPELESS:
                return RARELY
            return LATER / 2 if track.overlay else SOON
        attempts = evidence.count + track.misses
        if track.id is None and attempts == 1 and evidence.probability >= LIKELY:
            return TICK
        if comparison.change < MARK_CHANGE / 3:  # the same pixels would only give the same reading
            return math.inf
        is_doubtful = evidence.reading.confidence < SURE or track.latest.text != track.text
        if is_doubtful and attempts < MAX_OBSERVATIONS and not track.overlay:
            return SOON
        return TICK if now - track.latest.moment.time > RARELY * (1 + track.misses) else math.inf
