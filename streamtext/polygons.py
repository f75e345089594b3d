"""The area that two convex polygons share."""

import math
from collections.abc import Iterator, Sequence
from typing import TypeAlias, TypeVar

Point: TypeAlias = tuple[float, float]
Polygon: TypeAlias = Sequence[Point]
T = TypeVar("T")


def shared_area(window: Polygon, other: Polygon) -> float:
    """By Sutherland-Hodgman clipping. OpenCV's `intersectConvexConvex` errs where two edges lie on one line."""
    polygon, inwards = list(other), math.copysign(1, signed_area(window))
    for (x0, y0), (x1, y1) in sides(window):
        across, down = inwards * (y0 - y1), inwards * (x1 - x0)
        depths = [(x - x0) * across + (y - y0) * down for x, y in polygon]
        if max(depths) <= 0:
            return 0.0
        if min(depths) < 0:
            polygon = list(cut_at_zero(polygon, depths))
    return abs(signed_area(polygon))


def cut_at_zero(polygon: Polygon, depths: Sequence[float]) -> Iterator[Point]:
    """The corners of the part where a linear function, which has these `depths` at its corners, is positive."""
    for ((x0, y0), (x1, y1)), (depth0, depth1) in zip(sides(polygon), sides(depths), strict=True):
        if depth0 >= 0:
            yield x0, y0
        if depth0 * depth1 < 0:
            share = depth0 / (depth0 - depth1)
            yield x0 + share * (x1 - x0), y0 + share * (y1 - y0)


def signed_area(polygon: Polygon) -> float:
    """Negative if its corners run anticlockwise on the screen, as those of a mirrored line do."""
    return sum([x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in sides(polygon)]) / 2


def sides(ring: Sequence[T]) -> Iterator[tuple[T, T]]:
    """Each item with the next, and the last with the first."""
    return zip(ring, (*ring[1:], ring[0]), strict=True)
