"""Which parts of a frame to search, and when."""

import math
from collections.abc import Iterator, Sequence

from streamtext.frame import Frame
from streamtext.geometry import Box, straightened
from streamtext.jobs.subtitles.ends import completed
from streamtext.jobs.subtitles.onsets import Onsets
from streamtext.jobs.subtitles.placement import Placement
from streamtext.jobs.subtitles.search import Candidate
from streamtext.jobs.subtitles.segment import Segment
from streamtext.jobs.subtitles.usual_place import UsualPlace
from streamtext.recognition.evidence import sharpness

TICK, CALM_TICK = 0.07, 0.19  # least seconds between two searches: one every 0.08 to 0.1 s at common rates, or 0.2
EAGER_SWEEP, LANE_SWEEP = 0.4, 1.0  # seconds between searches that no onset asked for
BLIND_SWEEP, IDLE_SWEEP = 8.0, 20.0  # the most seconds between searches of everything: before any subtitle, and after
TICKER_PAUSE = 4.0  # seconds
IN_LANE, BEFORE_LANES, ELSEWHERE = 10, 25, 60  # strength of an onset that is worth a search
USUAL_LANES = 3
GROWTH, HEADROOM = 2, 0.6  # line heights
BARE = 0.4  # of a line's sharpness


class SearchPlan:
    """Onsets point out nearly every line. Sweeps find those that tremble, or fade in very slowly."""

    def __init__(self, first: Frame, region: Box) -> None:
        self._region = region
        self._onsets = Onsets(first)
        self._watched: list[UsualPlace] = []
        self._trembles = False
        self._vacated: list[tuple[float, Segment]] = []
        self._unconfirmed: list[Placement] = []
        self._tickers: list[tuple[float, Placement]] = []
        self._began = self._lanes_swept_at = first.time
        self._swept_at, self._ticked_at = first.time - EAGER_SWEEP / 2, -math.inf

    @property
    def _usual(self) -> list[Placement]:
        """Where subtitles have lately been."""
        return [usual.place for usual in self._watched]

    def is_due(self, frame: Frame, in_view: Sequence[Segment]) -> bool:
        """Little comes on while a subtitle rests, and in a recording it can as well be found a moment later."""
        waited = frame.time - self._ticked_at
        if TICK <= waited < CALM_TICK and frame.captured is None and not self._vacated:
            shown = [segment for segment in in_view if segment.is_promising]
            return not (shown and all(segment.rests(frame.time) for segment in shown))
        return not 0 <= waited < TICK

    def learn(self, subtitle: Segment) -> None:
        others = (usual for usual in self._watched if not usual.place.is_level_with(subtitle.placement))
        self._watched = [*others, UsualPlace(subtitle.placement, subtitle.evidence.best_view.strip, self._region)][
            -USUAL_LANES:
        ]

    def vacate(self, segment: Segment, now: float) -> None:
        """A successor is not new where its edges fall on the old ones, so its place is searched in any case."""
        self._vacated.append((now, segment))
        self._trembles = segment.presence.trembles

    def saw_once(self, place: Placement) -> None:
        """A line must be seen in two frames."""
        self._unconfirmed.append(place)

    def saw_moving(self, place: Placement, now: float) -> None:
        """Some strokes of a ticker always seem to be switched on, so its row is left alone for a while."""
        runs_off = min(place.start - self._region.x0, self._region.x1 - place.end) < place.height / 2
        if runs_off and place.length > self._region.width / 2 and not any(map(place.is_level_with, self._usual)):
            self._tickers.append((now, place))

    def expects(self, place: Placement) -> bool:
        return any(usual.is_level_with(place) and usual.is_aligned_with(place) for usual in self._usual)

    def areas(self, frame: Frame, in_view: Sequence[Segment], places: list[Placement], *, sweep: bool) -> list[Box]:
        """Around the onsets, the `places`, and whatever else is due."""
        now = self._ticked_at = frame.time
        shown = [segment.placement for segment in in_view if segment.is_promising]
        # While a subtitle is shown, little else is to be expected than that it grows.
        lanes = [place.quad.padded(GROWTH, 0).box for place in shown] or [u.lane_in(self._region) for u in self._usual]
        self._tickers = [(time, place) for time, place in self._tickers if now - time < TICKER_PAUSE]
        known = [segment.placement.box for segment in in_view if segment.is_accounted_for]
        known += (place.box.grown(0, place.height / 4) for _, place in self._tickers)
        elsewhere = ELSEWHERE if self._usual else BEFORE_LANES
        switched_on = [
            box
            for box, strength in self._onsets.update(frame, lanes, known)
            if strength >= (IN_LANE if any(map(box.overlap, lanes)) else elsewhere) and box.overlap(self._region)
        ]
        # The longer no subtitle has been seen, the less likely it is that there are any.
        patience = IDLE_SWEEP if self._usual else min(EAGER_SWEEP + (now - self._began) / 10, BLIND_SWEEP)
        if sweep or now - self._swept_at > (LANE_SWEEP if self._trembles else patience):
            self._swept_at = now
            return [self._region]
        places, self._unconfirmed = places + self._unconfirmed, []
        places += [old.placement for time, old in self._vacated if time < now and is_refilled(old, frame)]
        self._vacated = [(time, old) for time, old in self._vacated if time >= now]  # a line must be seen twice
        if shown and not self._trembles:
            self._lanes_swept_at = now + EAGER_SWEEP - LANE_SWEEP  # the next cue is likely to follow soon
        elif now - self._lanes_swept_at > (EAGER_SWEEP if self._trembles else LANE_SWEEP):
            self._lanes_swept_at = now
            places += (usual for usual in self._usual if not any(usual.is_level_with(s.placement) for s in in_view))
        around_onsets = [box.grown(0, 1.5 * self._onsets.cell) for box in switched_on]
        return around_onsets + [
            (place.lane_in(self._region) if place.vertical else place.box).grown(0, HEADROOM * place.height)
            for place in places
        ]

    def widened(self, candidate: Candidate, frame: Frame) -> Candidate:
        """With any words that the detector missed. Before there are subtitles, they are expected to be centred."""
        place = candidate.placement
        centred = place._replace(start=self._region.x0, end=self._region.x1)
        return candidate._replace(placement=completed(place, frame, self._region, self._usual or [centred]))

    def guesses(self, frame: Frame, in_view: Sequence[Segment]) -> Iterator[Candidate]:
        """A detector may miss a letter or two, and misses dots. But little else comes on where a subtitle would."""
        for usual in self._watched:
            if usual.place.vertical or any(usual.place.covers(segment.placement) for segment in in_view):
                usual.note_taken()
            else:
                yield from usual.slight_cues(frame)


def is_refilled(old: Segment, frame: Frame) -> bool:
    """Whether other strokes may stand where those of `old` were. A far shorter line is left to the onsets."""
    return sharpness(straightened(frame.luma, old.placement.quad)) > BARE * old.presence.sharpness
