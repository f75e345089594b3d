"""What a search found in one frame."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from streamtext.frame import Frame
from streamtext.geometry import Box, Quad, quantile, resized, straightened
from streamtext.recognition.evidence import Evidence
from streamtext.recognition.text_probability import legibility, text_probability
from streamtext.tracking.appearance import Appearance
from streamtext.tracking.follower import Moment


class End(NamedTuple):
    """What lies at one end of a line. Bare ground hides nothing, so a line that stops short there has changed.

    The spreads say how far pixels are from the level of the line's ground, in the line's contrast.
    """

    clipped: bool
    """Whether the picture ends there."""
    around: float
    """Above and below the last letters."""
    near: float
    """Where the next letter would be."""
    far: float
    """Where the next word would be."""

    @classmethod
    def of(cls, frame: Frame, region: Box, line: Quad, contrast: float) -> "End":
        """At the right of `line`."""
        height = line.height / line.length
        cells = resized(straightened(frame.luma, line.part(1 - height, 1 + 1.5 * height, -0.1, 1.1)), 40, 20)
        ground = cells[[0, -1], :16]
        level = np.float32(quantile(ground.ravel(), 0.5))
        parts = ground, cells[3:-3, 18:28], cells[3:-3, 28:]
        spreads = (float(np.abs(part - level).mean() / abs(contrast)) for part in parts)
        return cls(line.part(1, 1 + height / 2, -0.2, 1.2).box.overlap(region) < 1, *spreads)


@dataclass(frozen=True, eq=False)
class Observation:
    moment: Moment
    quad: Quad
    score: float
    """The detector's."""
    evidence: Evidence
    appearance: Appearance
    ends: tuple[End, End]

    @classmethod
    def of(cls, frame: Frame, region: Box, score: float, evidence: Evidence) -> "Observation":
        quad = evidence.best_view.quad
        appearance = Appearance(frame, quad)
        start, end = (
            End.of(frame, region, way, appearance.strokes.contrast) for way in (Quad(*quad[2:], *quad[:2]), quad)
        )
        return cls(Moment.of(frame), quad, score, evidence, appearance, (start, end))

    @property
    def is_clipped(self) -> bool:
        return any(end.clipped for end in self.ends)

    @property
    def legibility(self) -> float:
        """Without a reader, no view is better than another."""
        return legibility(self.evidence.reading) if self.evidence.hypotheses else 1

    @cached_property
    def probability(self) -> float:
        """That it is text."""
        return text_probability(self.evidence.reading, self.score)
