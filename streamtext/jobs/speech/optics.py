"""What may be wrong with a picture of text: its light, its movement, its focus and its framing."""

import math
from statistics import median

import cv2
import numpy as np

from streamtext.frame import Frame
from streamtext.geometry import Box, Image, Quad, quantile, resized, straightened
from streamtext.tracking.edges import EDGES, Edge

DARK, WHITE, BLINDING = 45, 210, 233  # grey levels; video's white is 235
THUMBNAIL = 160  # the width at which light and paper are judged


def thumbnail(frame: Frame, region: Box) -> Image:
    return resized(frame.luma[region.slices], THUMBNAIL, THUMBNAIL * region.height / region.width)


def is_dark(frame: Frame, region: Box) -> bool:
    return bool(np.percentile(thumbnail(frame, region), 99.5) < DARK)


def glare_in(frame: Frame, region: Box, texts: list[Box]) -> list[Box]:
    """Burnt-out spots, thicker than any stroke, that run into a text; without texts, large round ones aimed at.

    One around a text on white is its sign, and one that reaches the border is more likely the sky or a window.
    """
    small, spots = thumbnail(frame, region), []
    on_white = [text for text in texts if quantile(frame.luma[text.slices].ravel(), 0.5) >= WHITE]
    burnt = cv2.morphologyEx((small >= BLINDING).view(np.uint8), cv2.MORPH_OPEN, np.ones((7, 7), np.uint8))
    for outline in cv2.findContours(burnt, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        box = Box(x, y, x + width, y + height)
        spot = box.scaled(region.width / THUMBNAIL).moved(region.x0, region.y0)
        if box.clipped(Box.of(small).grown(-1, -1)) != box or any(
            spot.overlap(text.grown(text.height, text.height)) for text in on_white
        ):
            continue
        aimed_at = spot.overlap(region.grown(-0.4 * region.width, -0.4 * region.height))
        is_round = cv2.contourArea(outline) > max(0.03 * small.size, 0.7 * box.area)
        if any(hidden_by(spot, text) for text in texts) or (not texts and aimed_at and is_round):
            spots.append(spot)
    return spots


def hidden_by(spot: Box, text: Box) -> Box | None:
    """The part of `spot` that lies over the text or its next letter, if that is enough to hide a stroke."""
    part = spot.clipped(text.grown(text.height, 0))
    return part if part.area > text.height**2 / 5 else None


def speed_of(before: Frame, after: Frame) -> float:
    """Of the whole picture, in its own widths a second, by phase correlation."""
    if after.time <= before.time or before.luma.shape != after.luma.shape:
        return 0.0
    a, b = (resized(frame.luma, 128, 96).astype(np.float32) for frame in (before, after))
    (x, y), response = cv2.phaseCorrelate(a, b, cv2.createHanningWindow((128, 96), cv2.CV_32F))
    shift = math.hypot(x / 128, y / 96 * after.box.height / after.box.width)
    return shift / (after.time - before.time) if response > 0.3 else 0.0  # a blank wall moves any way you like


def paper_under(frame: Frame, region: Box, texts: list[Box]) -> tuple[set[Edge], float]:
    """The edges of `region` that the ground of the `texts` runs over, and the share that it spans the longer way."""
    plain = cv2.medianBlur(thumbnail(frame, region), 7)
    centres = (np.array([box.centre for box in texts]) - region[:2]) * THUMBNAIL / region.width
    x, y = np.clip(centres, 0, np.array(plain.shape[::-1]) - 1).astype(int).T
    _, light = cv2.threshold(plain, 0, 1, cv2.THRESH_OTSU)
    _, labels = cv2.connectedComponents((light == np.median(light[y, x]).round()).view(np.uint8))
    paper = np.isin(labels, labels[y, x]) & (labels > 0)
    borders = paper[:, 0], paper[:, -1], paper[0], paper[-1]
    beyond = {edge for edge, border in zip(EDGES, borders, strict=True) if border.mean() > 0.2}
    return beyond, max(paper.any(0).mean(), paper.any(1).mean())


def sharpness(frame: Frame, quads: list[Quad]) -> float:
    """Of the longest lines, shrunk if they are large: their steepest slopes, the worse way, over their contrast."""
    slopes = []
    for quad in sorted(quads, key=lambda quad: -quad.length)[:8]:
        strip = straightened(frame.luma, quad.padded(0, 0.2))
        height = min(len(strip), 24)
        strip = resized(strip, height * strip.shape[1] / len(strip), height).astype(np.float32)
        steepest = min(np.percentile(abs(np.diff(strip, axis=axis)), 98) for axis in (0, 1))
        slopes.append(float(steepest / (strip.std() + 1)))
    return median(slopes) if slopes else 0.0
