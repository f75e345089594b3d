"""From the outlines of words, as labellers drew them, to the straight lines that the locator marks."""

from typing import Any

import cv2
import numpy as np

from models.gather.sets import Annotation
from streamtext.geometry import Box, Quad


def rectangle(polygon: np.ndarray) -> Quad:
    """The smallest rectangle around `polygon`, turned as its first edge runs."""
    corners = cv2.boxPoints(cv2.minAreaRect(polygon.astype(np.float32)))
    way = polygon[max(len(polygon) // 2 - 1, 1)] - polygon[0]
    edges = np.roll(corners, -1, 0) - corners
    return Quad.of(np.roll(corners, -int(np.argmax(edges @ way / (np.hypot(*edges.T) + 1e-6))), 0))


def spanning(quads: list[Quad]) -> Quad:
    first, last = (np.mean(quad, 0) for quad in (quads[0], quads[-1]))
    along = last - first if len(quads) > 1 else np.subtract(quads[0].top_right, quads[0].top_left)
    if all(quad.rise == 0 for quad in quads):
        along = np.array([1.0, 0])
    axes = np.array([along, (-along[1], along[0])]) / (np.hypot(*along) + 1e-6)
    points = np.concatenate(quads) @ axes.T
    return Quad.of(np.array(Box(*points.min(0), *points.max(0)).quad) @ axes)


def into_lines(quads: list[Quad]) -> list[list[Quad]]:
    """Neighbours of a like height on one level make a line."""

    def follows(line: list[Quad], quad: Quad) -> bool:
        low, high = sorted([line[-1].height, quad.height])
        gap = line[-1].span(quad)[0] - line[-1].length
        tallest = max(word.height for word in (*line, quad))
        return high < 1.9 * low and -0.5 * low < gap < 1.1 * high and spanning([*line, quad]).height < 1.35 * tallest

    lines: list[list[Quad]] = []
    for quad in sorted(quads, key=lambda quad: quad.top_left[0]):
        line = next((line for line in lines if follows(line, quad)), None)
        line.append(quad) if line else lines.append([quad])
    return lines


def page_label(words: list[Annotation], scale: float, margin: float, *, has_words: bool) -> dict[str, Any]:
    """Illegible and curved text is to be ignored. Without `has_words`, the outlines are those of whole lines."""
    straight, ignored = [], []
    for polygon, label in words:
        quad = rectangle(polygon * scale)
        filled = cv2.contourArea((polygon * scale).astype(np.float32)) > 0.72 * quad.length * quad.height
        if label is None or not filled or min(quad.height, quad.length) < 2:
            ignored.append((polygon * scale).round().tolist())
        else:
            straight.append(quad.padded(-margin * (quad.length > quad.height), -margin))
    lines = []
    for line in into_lines(straight) if has_words else [[quad] for quad in straight]:
        whole = spanning(line)
        shares = [np.round(np.divide(whole.span(word), whole.length), 3).tolist() for word in line]
        lines.append({"quad": np.round(whole, 1).tolist(), "words": shares if has_words else None})
    return {"lines": lines, "ignored": ignored}
