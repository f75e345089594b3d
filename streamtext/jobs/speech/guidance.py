"""Short advice on aiming the camera, for someone who cannot see its picture."""

import math
from collections.abc import Collection
from statistics import median

import cv2
import numpy as np

from streamtext.detection import create_detector
from streamtext.frame import Frame
from streamtext.geometry import Box, Image, resized, straightened
from streamtext.jobs.speech.line import Line, edges_touched
from streamtext.jobs.speech.second_look import is_upside_down, looks_like_writing
from streamtext.jobs.speech.wording import Edge
from streamtext.pipeline.search import detect_in
from streamtext.recognition.view import MARGINS

TOO_DARK = "Too dark."
GLARE = "Glare. Tilt the camera."
HOLD_STILL = "Hold still."
TOO_FAR = "Too far. Move closer."
UPSIDE_DOWN = "Upside down."
OTHER_WRITING = "Text in a script that cannot be read."
MOVES: dict[Edge, str] = {"left": "left", "right": "right", "top": "up", "bottom": "down"}

INTERVAL = 0.5  # seconds between two looks, which must agree before anything is said
QUIET = 10.0  # seconds before the same advice is given again
DARK, BLINDING = 45, 233  # grey levels; video's white is 235
SMALL = 12  # pixels
SHAKY, SWINGING = 0.25, 1.0  # picture widths a second: too fast to read text, and too fast to find any
MOST_EXAMINED = 3
PROMISING = 0.8  # detector score
THUMBNAIL = 160  # the width at which the light is judged


class Guide:
    """Text that cannot be read is seldom tracked, so while nothing is read well it takes looks of its own."""

    def __init__(self) -> None:
        self.advice: str | None = None
        self._locator = create_detector("auto")
        self._previous: Frame | None = None
        self._finding: str | None = None
        self._looked_at = -math.inf
        self._given: dict[str, float] = {}

    def observe(self, frame: Frame, region: Box, lines: Collection[Line]) -> None:
        if frame.time - self._looked_at >= INTERVAL:
            # A line that has been seen whole may leave the picture in peace.
            finding = cut_off({edge for line in lines if line.legible and not line.seen_whole for edge in line.cut})
            if not (finding or any(line.clear and line.text for line in lines)):
                finding = self._look(frame, region, lines)
            due = finding and finding == self._finding and frame.time - self._given.get(finding, -QUIET) >= QUIET
            self.advice, self._finding, self._looked_at = finding if due else None, finding, frame.time
        self._previous = frame

    def take(self) -> str | None:
        advice, self.advice = self.advice, None
        if advice:
            self._given[advice] = self._looked_at
        return advice

    def _look(self, frame: Frame, region: Box, lines: Collection[Line]) -> str | None:
        small = resized(frame.luma[region.slices], THUMBNAIL, THUMBNAIL * region.height / region.width)
        if np.percentile(small, 99.5) < DARK:
            return TOO_DARK
        speed = speed_of(self._previous, frame) if self._previous else 0
        if speed > SWINGING:
            return HOLD_STILL
        found = [each.quad for each in detect_in(self._locator, frame, region) if each.score >= PROMISING]
        longest = sorted(found, key=lambda quad: -quad.length)[:MOST_EXAMINED]
        strips = {quad: straightened(frame.luma, quad.padded(*MARGINS)) for quad in longest}
        quads = [quad for quad in longest if looks_like_writing(strips[quad])]
        if has_glare(
            small, [quad.box.moved(-region.x0, -region.y0).scaled(THUMBNAIL / region.width) for quad in quads]
        ):
            return GLARE
        if not quads:
            return None
        if speed > SHAKY:
            return HOLD_STILL
        if 2 * sum(is_upside_down(strips[quad]) for quad in quads) >= len(quads):
            return UPSIDE_DOWN
        if not any(line.legible for line in lines) and (advice := cut_off(edges_touched(quads[0], region))):
            return advice
        if any(line.track.unread == "script" for line in lines):
            return OTHER_WRITING
        return TOO_FAR if median(quad.height for quad in quads) < SMALL else None


def cut_off(touched: Collection[Edge]) -> str | None:
    edges = [edge for edge in MOVES if edge in touched]
    if {"left", "right"} <= set(edges) or {"top", "bottom"} <= set(edges):
        return "Text cut off on both sides. Move back."
    if not edges:
        return None
    return f"Text cut off at the {' '.join(reversed(edges))}. Move {' and '.join(MOVES[edge] for edge in edges)}."


def has_glare(picture: Image, texts: list[Box]) -> bool:
    """A burnt-out spot, thicker than any stroke, that runs into a text, or is large and round and aimed at.

    One that holds a whole text is a white sign, and one that reaches the border is more likely the sky or a window.
    """
    whole = Box.of(picture)
    burnt = cv2.morphologyEx((picture >= BLINDING).view(np.uint8), cv2.MORPH_OPEN, np.ones((7, 7), np.uint8))
    for outline in cv2.findContours(burnt, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        spot = Box(x, y, x + width, y + height)
        if spot.clipped(whole.grown(-1, -1)) != spot or any(text.clipped(spot) == text for text in texts):
            continue
        if any(spot.overlap(text.grown(text.height, 0)) for text in texts):
            return True
        aimed_at = spot.overlap(whole.grown(-0.4 * whole.width, -0.4 * whole.height))
        if not texts and aimed_at and cv2.contourArea(outline) > max(0.03 * whole.area, 0.7 * spot.area):
            return True
    return False


def speed_of(before: Frame, after: Frame) -> float:
    """Of the whole picture, in its own widths a second, by phase correlation."""
    if after.time <= before.time or before.luma.shape != after.luma.shape:
        return 0.0
    a, b = (resized(frame.luma, 128, 96).astype(np.float32) for frame in (before, after))
    (x, y), response = cv2.phaseCorrelate(a, b, cv2.createHanningWindow((128, 96), cv2.CV_32F))
    shift = math.hypot(x / 128, y / 96 * after.box.height / after.box.width)
    return shift / (after.time - before.time) if response > 0.3 else 0.0  # a blank wall moves any way you like
