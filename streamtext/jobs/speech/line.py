"""A tracked line as the narrator sees it: how far it can be trusted, and whether it is ready to be said."""

import math
from dataclasses import dataclass
from typing import get_args

from streamtext.event import Track
from streamtext.frame import Frame
from streamtext.geometry import Box, Quad
from streamtext.jobs.speech.second_look import has_certain_numbers, is_upside_down
from streamtext.jobs.speech.wording import Edge, keys, sayable

SURE = 0.8  # confidence under which a line is doubtful
LEGIBLE = 0.5  # confidence, for each word, under which a line is not said at all
SECOND_LOOK = 0.45  # seconds for which an unsure line waits for a better reading: long enough for the next search
AIMING = 2.0  # seconds for which a line that is cut off waits for the camera to move


@dataclass(eq=False)
class Line:
    track: Track
    since: float
    """When it was first reported."""
    ended: float = math.inf
    replaces: int | None = None
    is_change: bool = False
    """Whether it replaced a line in a scene that otherwise stayed as it was."""
    restless: bool = False
    """Whether its place changes all the time, as a clock's does."""
    cut: frozenset[Edge] = frozenset()
    cut_at: float = -math.inf
    seen_whole: bool = False
    upside_down: bool = False
    certain_numbers: bool = False
    judged: tuple[object, ...] = ()
    """The state in which `news` was worked out."""
    news: str = ""
    """What there is to say of it."""
    urgent: bool = False

    def update(self, track: Track, frame: Frame, region: Box) -> None:
        before, self.track = self.track, track
        if edges := edges_touched(track.quad, region):
            self.cut, self.cut_at = edges, frame.time
        elif track.text != before.text or frame.time - self.cut_at > SECOND_LOOK:
            self.cut = edges  # until then it had the reading that was made at the edge
        new_text, doubtful = not self.judged or track.text != before.text, bool(self.text) and not self.clear
        if new_text:
            self.upside_down, self.certain_numbers = doubtful and is_upside_down(track.crop), False
        self.upside_down &= doubtful
        if doubtful and self.legible and (new_text or track.confidence != before.confidence):
            self.certain_numbers = self.certain_numbers or has_certain_numbers(frame, track.quad, self.text)

    @property
    def text(self) -> str:
        return self.track.text or ""

    @property
    def clear(self) -> bool:
        return self.track.confidence >= SURE

    @property
    def sure(self) -> bool:
        """Whether the reading can be taken for all that the line says."""
        return bool(self.text) and (self.clear or self.certain_numbers) and not self.cut

    @property
    def legible(self) -> bool:
        words = len(keys(self.text))
        return bool(words) and not self.upside_down and self.track.confidence >= LEGIBLE**words

    @property
    def words(self) -> list[str]:
        return sayable(self.text, sure=self.clear or self.certain_numbers, cut=self.cut)

    def is_ripe(self, now: float) -> bool:
        if self.cut:
            return now - self.since >= AIMING
        return self.sure or now - max(self.since, self.cut_at) >= SECOND_LOOK


def edges_touched(quad: Quad, picture: Box) -> frozenset[Edge]:
    """Less than a narrow letter's room at an end, or next to none above or below."""
    box = quad.box.grown(min(0.4 * quad.height, 0.015 * picture.width), min(0.1 * quad.height, 0.005 * picture.height))
    gaps = box.x0 - picture.x0, picture.x1 - box.x1, box.y0 - picture.y0, picture.y1 - box.y1
    return frozenset(edge for edge, gap in zip(get_args(Edge), gaps, strict=True) if gap < 1)
