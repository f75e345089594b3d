"""What the subtitle job keeps of a track."""

from dataclasses import dataclass

from streamtext.geometry import Image, Quad
from streamtext.jobs.subtitles.placement import Placement
from streamtext.recognition.view import View
from streamtext.tracking.observation import Observation
from streamtext.tracking.track import LineTrack


@dataclass(frozen=True, eq=False)
class Segment:
    """One stay of one line on screen, for as long as it read the same."""

    best: Observation
    views: tuple[View, ...]
    """The best first."""
    placement: Placement
    first_placement: Placement
    last_placement: Placement
    start: float
    end: float
    probability: float
    """That it is text."""
    switched_on: bool
    switched_off: bool
    drifting_seconds: float
    observations: int
    picture: Image | None = None

    @classmethod
    def of(cls, track: LineTrack, end: float, picture: Image | None = None) -> "Segment":
        evidence, start = track.evidence, (track.start or track.first.moment).time
        # A line that slides in or out rests in the middle of its stay.
        quad: Quad = track.sighting_at((start + end) / 2).quad if track.moving else evidence.best.quad
        return cls(
            best=evidence.best,
            views=tuple(each.view for each in evidence.observations),
            placement=Placement.of(quad),
            first_placement=Placement.of(track.first.quad),
            last_placement=Placement.of(track.last_seen.quad),
            start=start,
            end=end,
            probability=evidence.probability,
            switched_on=track.switched_on,
            switched_off=track.switched_off,
            drifting_seconds=track.drifting_seconds,
            observations=evidence.count,
            picture=picture,
        )

    @property
    def text(self) -> str | None:
        return self.best.text

    @property
    def duration(self) -> float:
        return self.end - self.start
