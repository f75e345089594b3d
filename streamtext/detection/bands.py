"""From the locator's maps to lines. The maps are half the size of the picture; results are in picture pixels."""

import math
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.detection.detector import Detection
from streamtext.geometry import Box, Quad, overlaps

STRIDE = 2
IN_BAND = 0.4
LOWEST_SCORE, JOINING_SCORE = 0.68, 0.76  # under the first, no reading could make a line likely
GAP = 0.5  # line heights
HEADROOM = 1.14  # the network's height is a median, and cutting a line short costs more than a margin
HINT = 0.3


def lines_in(maps: NDArray[np.float32], *, with_words: bool) -> Iterator[Detection]:
    """One line for each connected band of `maps`: line probability, word probability, log height."""
    for outline in outlines(maps[0] > IN_BAND):
        left, top, width, height = cv2.boundingRect(outline)
        line, word, log_height = maps[:, top : top + height, left : left + width]
        if width * height < 3 or line.max() < LOWEST_SCORE:
            continue
        line = line * cv2.drawContours(np.zeros_like(line), [outline], 0, 1, -1, offset=(-left, -top))
        weights = line / line.sum()
        if (score := float(np.vdot(weights, line))) < LOWEST_SCORE:
            continue
        quad = fitted(weights, outline[:, 0] - (left, top), math.exp(np.vdot(weights, log_height)))
        words = words_along(quad, line, word) if with_words else []
        quad = quad.padded(0.05, 0)
        found = Detection(quad, score, tuple(words) if len(words) > 1 else (quad.box,))
        yield found.moved(left * STRIDE, top * STRIDE)


def outlines(mask: NDArray[np.bool_]) -> tuple[NDArray[np.int32], ...]:
    return cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]


def fitted(weights: NDArray[np.float32], outline: NDArray[np.int_], height: float) -> Quad:
    """The quad along the main axis of a band whose `weights` sum to 1."""
    row_powers, column_powers = (np.vander(np.arange(float(side)), 3, increasing=True) for side in weights.shape)
    (_, x, xx), (y, xy, _), (yy, _, _) = (row_powers.T @ weights @ column_powers).tolist()
    xx, xy, yy = xx - x * x, xy - x * y, yy - y * y
    angle = 0.5 * math.atan2(2 * xy, xx - yy)
    length = STRIDE * math.sqrt(12 * max(xx, yy, 0)) / height
    # A band rises and dips with its capitals and descenders, so the shorter it is, the less its slope means.
    if length < 1.2 or abs(angle) * length < (0.35 if length < 4 else 0.2):
        angle = 0
    axes = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
    along, down = (axes @ (outline - (x, y)).T).tolist()
    start, end = min(along) - 0.5, max(along) + 0.5
    half = max(height * HEADROOM / STRIDE, (max(down) - min(down)) * 1.1) / 2  # a curved line strays from its axis
    corners = np.array([(start, -half), (end, -half), (end, half), (start, half)])
    return Quad.of((corners @ axes + (x + 0.5, y + 0.5)) * STRIDE)


def words_along(quad: Quad, line: NDArray[np.float32], word: NDArray[np.float32]) -> list[Box]:
    rows, columns = np.nonzero(line)
    line, word = line[rows, columns], word[rows, columns]
    distance = np.column_stack([columns, rows]) @ np.subtract(quad.top_right, quad.top_left) / quad.length
    steps = (distance - distance.min() + 0.5).astype(int)
    in_word = np.bincount(steps, word * line) > 0.5 * np.bincount(steps, line * line)
    edges = np.flatnonzero(np.diff(in_word, prepend=False, append=False)).reshape(-1, 2) / len(in_word)
    inset = 0.15 * quad.height / quad.length  # word bands are trained to stop short of each end
    return [quad.part(first - inset, last + inset).box for first, last in edges]


def text_areas(maps: NDArray[np.float32], tallest: float) -> list[Box]:
    """Boxes, with margins, around whatever might be text of up to that height."""
    hints = ((maps[0] > HINT) & (maps[2] < math.log(tallest))).view(np.uint8)
    lasting = cv2.erode(hints, np.ones((1, 3), np.uint8))
    if not lasting.any():
        return []
    areas = outlines(cv2.dilate(lasting, np.ones((11, 25), np.uint8)).view(bool))
    return [Box(x, y, x + width, y + height).scaled(STRIDE) for x, y, width, height in map(cv2.boundingRect, areas)]


def joined(lines: list[Detection]) -> list[Detection]:
    """Mends lines whose band broke at a faint letter: pieces of one height, on one axis, that nearly touch."""
    if len(lines) < 2:
        return lines
    lines = sorted(lines, key=lambda line: line.quad.box.x0)
    reaches = [line.quad.padded(GAP, 0) for line in lines]
    successors = {}
    for left, right in np.argwhere(np.triu(overlaps(reaches, [line.quad for line in lines]), 1)).tolist():
        first, second = lines[left].quad, lines[right].quad
        low, high = sorted([first.height, second.height])
        step = np.subtract(second.part(0, 1, 0.5, 1).top_left, first.part(0, 1, 0.5, 1).top_right)
        across = abs(step @ np.subtract(first.bottom_left, first.top_left)) / first.height
        sure = min(lines[left].score, lines[right].score) > JOINING_SCORE
        if sure and high < 1.35 * low and across < 0.25 * low and first.span(second)[0] > first.length - 0.5 * low:
            successors[left] = right
    for left, right in sorted(successors.items(), reverse=True):
        lines[left] = spanning(lines[left], lines[right])
    return [line for index, line in enumerate(lines) if index not in successors.values()]


def spanning(left: Detection, right: Detection) -> Detection:
    corners = np.array([left.quad.top_left, right.quad.top_right, right.quad.bottom_right, left.quad.bottom_left])
    half_down = (corners[2:].mean(0) - corners[:2].mean(0)) / 2
    start, end = corners[[0, 3]].mean(0), corners[1:3].mean(0)
    quad = Quad.of(np.array([start - half_down, end - half_down, end + half_down, start + half_down]))
    score = np.average([left.score, right.score], weights=[left.quad.length, right.quad.length])
    return Detection(quad, float(score), left.words + right.words)
