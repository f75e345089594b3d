"""Which of the lines that a search finds may be subtitles, and where such a line really ends."""

from dataclasses import dataclass

import numpy as np

from streamtext.detection.activity import CELL, Cells
from streamtext.detection.detector import Detection
from streamtext.geometry import Image, Quad

SWITCHED = 5  # mean strength of the new, steady edges in two neighbouring cells
STEADY = 0.45  # share of a line's edges that must have been there a tick ago
SLACK = 1.3  # line heights at an end that may show nothing new, as a dash or dots hardly do
CENTRED, MOST_LOST, MOST_ADDED = 0.15, 2.0, 5.0  # line heights by which one margin exceeds the other
CORNER = 0.25  # of the picture: the strip at its right, and the square at its top left
EXPECTED = 0.86  # the least score of a line that is just where subtitles are
TALLEST, MOST_LEAN = 0.2, 0.1  # of the picture's height; of the line's length


@dataclass(frozen=True)
class CaptionScreen:
    """The fields are those of an `OverlayActivity` when the search began."""

    edges: Image
    edges_before: Image
    level: int
    taken: Cells
    fresh: Image
    """How strongly each cell was switched on in the last second or so."""
    is_marked: bool
    """Whether the user has said where to look."""

    def __call__(self, line: Detection, known: list[Quad]) -> list[Detection]:
        quad = self._without_scenery(line.quad, known)
        if not known and not (self.taken[self._middle(quad)].any() and self._is_caption(quad)):
            return []
        return [Detection(way, max(line.score, EXPECTED * self._is_expected(way))) for way in self._centrings(quad)]

    def _is_expected(self, quad: Quad) -> bool:
        """The detector is unsure of a letter or two, but little else is switched on in the very middle."""
        return abs(self._offset(quad)) < 0.2 * quad.height and self._strength(quad) > SWITCHED

    def _strength(self, quad: Quad) -> int:
        return int(self.fresh[self._middle(quad)].max(initial=0))

    def _offset(self, quad: Quad) -> float:
        """By how much the left margin exceeds the right."""
        return 2 * quad.box.centre[0] - (self.edges.shape[1] << self.level)

    def _without_scenery(self, quad: Quad, known: list[Quad]) -> Quad:
        """A detector may run on along a railing or a hedge. Those were not switched on with the line."""
        box, cell = quad.box, CELL << self.level
        rows, columns = self._middle(quad)
        strengths = self.fresh[rows, columns].max(0, initial=0)
        lit = (np.flatnonzero(strengths > 0.15 * strengths.max(initial=0)) + columns.start) * cell
        spans = [(other.box.x0, other.box.x1) for other in known]
        if len(lit) and strengths.max() >= SWITCHED:
            spans.append((lit[0], lit[-1] + cell))
        if not spans:
            return quad
        left, right = min(start for start, _ in spans) - box.x0, max(end for _, end in spans) - box.x0
        slack = SLACK * quad.height
        start, end = left / box.width if left > slack else 0, right / box.width if right < box.width - slack else 1
        return quad.part(start, end) if (end - start) * box.width > quad.height / 2 else quad

    def _centrings(self, quad: Quad) -> list[Quad]:
        """A nearly centred line has lost a dash or dots at its short end, or else run on at its long one."""
        excess = self._offset(quad) / quad.length
        left, right, heights = max(-excess, 0), max(excess, 0), abs(excess) * quad.length / quad.height
        longer = quad.part(-right, 1 + left) if CENTRED < heights < MOST_LOST else quad
        if not CENTRED < heights < MOST_ADDED or abs(excess) > 0.7:
            return [longer]
        end = quad.part(0, 0.7 * left) if left else quad.part(1 - 0.7 * right, 1)
        return [longer, quad.part(left, 1 - right)] if 2 * self._strength(end) <= self._strength(quad) else [longer]

    def _is_caption(self, quad: Quad) -> bool:
        """Level, not huge, not where logos and clocks are, and in the same place a tick ago."""
        box = quad.box.scaled(0.5**self.level)
        height, width = self.edges.shape
        if not self.is_marked and (box.x0 > (1 - CORNER) * width or max(box.x1 / width, box.y1 / height) < CORNER):
            return False
        leans = quad.rise > MOST_LEAN * quad.length + 0.3 * quad.height
        if leans or quad.height > TALLEST * (height << self.level):
            return False
        now, before = self.edges[box.slices], self.edges_before[box.slices]
        return bool(np.minimum(now, before).sum() >= STEADY * now.sum())

    def _middle(self, quad: Quad) -> tuple[slice, slice]:
        """The cells along a line's axis."""
        return quad.part(0, 1, 0.35, 0.75).box.scaled(1 / (CELL << self.level)).slices
