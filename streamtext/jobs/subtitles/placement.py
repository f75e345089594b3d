"""Where a line of an overlay lies, in the same terms for a row and for a column."""

from typing import NamedTuple

from streamtext.geometry import Box, Quad


class Placement(NamedTuple):
    """`start` and `end` are pixels along the line, and `middle` is across it. A `vertical` line runs downwards."""

    start: float
    end: float
    middle: float
    height: float
    vertical: bool = False

    @classmethod
    def of(cls, quad: Quad) -> "Placement":
        box = quad.box
        (x, y), vertical = box.centre, quad.rise > quad.length / 2**0.5
        along, across = (y, x) if vertical else (x, y)
        return cls(along - quad.length / 2, along + quad.length / 2, across, quad.height, vertical)

    @property
    def length(self) -> float:
        return self.end - self.start

    @property
    def centre(self) -> float:
        """Along the line."""
        return (self.start + self.end) / 2

    @property
    def box(self) -> Box:
        near, far = self.middle - self.height / 2, self.middle + self.height / 2
        return Box(near, self.start, far, self.end) if self.vertical else Box(self.start, near, self.end, far)

    @property
    def quad(self) -> Quad:
        corners = self.box.quad
        return Quad(*corners[1:], corners[0]) if self.vertical else corners

    def gap_to(self, other: "Placement") -> float:
        """Along the line, in line heights; negative where they overlap."""
        return (max(self.start, other.start) - min(self.end, other.end)) / max(self.height, other.height)

    def reach_beyond(self, other: "Placement") -> float:
        """By how many line heights it sticks out, at the end where it does most."""
        return max(other.start - self.start, self.end - other.end) / self.height

    def is_level_with(self, other: "Placement") -> bool:
        return self.vertical == other.vertical and abs(self.middle - other.middle) < min(self.height, other.height) / 2

    def covers(self, other: "Placement") -> bool:
        """Whether the two take up some of the same place."""
        return self.is_level_with(other) and self.gap_to(other) < 0

    def is_aligned_with(self, other: "Placement", within: float = 1) -> bool:
        """At the start, the end or the centre, `within` so many line heights."""
        first, last = self.start - other.start, self.end - other.end
        return min(abs(first), abs(last), abs(first + last) / 2) < within * max(self.height, other.height)

    def is_stacked_with(self, other: "Placement") -> bool:
        near = abs(self.middle - other.middle) < 1.1 * (self.height + other.height)
        return self.vertical == other.vertical and near and self.gap_to(other) < 0 and not self.is_level_with(other)
