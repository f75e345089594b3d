"""Short advice on aiming the camera, for someone who cannot see its picture."""

import math
from collections.abc import Collection
from functools import cache
from statistics import median, mode

from streamtext.detection import Detector, create_detector
from streamtext.event import Track
from streamtext.frame import Frame
from streamtext.geometry import Box, straightened
from streamtext.jobs.speech.legibility import looks_like_writing, wrong_way
from streamtext.jobs.speech.optics import glare_in, is_dark, speed_of
from streamtext.jobs.speech.sign import Sign
from streamtext.pipeline.search import detect_in
from streamtext.recognition.view import MARGINS
from streamtext.tracking.edges import Edge, edges_touched

TOO_DARK = "Too dark."
GLARE = "Glare. Tilt the camera."
HOLD_STILL = "Hold still."
TOO_FAR = "Too far. Move closer."
UPSIDE_DOWN, MIRRORED = "Upside down.", "Mirrored text."
OTHER_WRITING = "Text in a script that cannot be read."
MOVES: dict[Edge, str] = {"left": "left", "right": "right", "top": "up", "bottom": "down"}

INTERVAL = 0.5  # seconds between two looks
QUIET = 10.0  # seconds before the same advice is given again
SMALL = 14  # pixels
SHAKY, SWINGING = 0.25, 1.0  # picture widths a second: too fast to read text, and too fast to find any
MOST_EXAMINED = 3


@cache
def locator() -> Detector:
    return create_detector("auto")


class Advice:
    """A finding is passed on when two looks in a row agree, and again no sooner than `quiet` seconds later."""

    def __init__(self, quiet: float) -> None:
        self._quiet, self._time = quiet, 0.0
        self._finding: str | None = None
        self._due: str | None = None
        self._given: dict[str, float] = {}

    def note(self, finding: str | None, time: float) -> None:
        due = finding and finding == self._finding and time - self._given.get(finding, -math.inf) >= self._quiet
        self._due, self._finding, self._time = finding if due else None, finding, time

    def take(self) -> str | None:
        advice, self._due = self._due, None
        if advice:
            self._given[advice] = self._time
        return advice


class Guide:
    """Text that cannot be read is seldom tracked, so while nothing is read well it takes looks of its own."""

    def __init__(self) -> None:
        self.advice = Advice(QUIET)
        self._previous: Frame | None = None
        self._looked_at = -math.inf

    def observe(
        self, frame: Frame, region: Box, signs: list[Sign], clipped: Collection[Edge], tracks: Collection[Track]
    ) -> None:
        if frame.time - self._looked_at >= INTERVAL:
            finding = cut_off(clipped)
            if not (finding or any(all(line.clear and line.text for line in sign.lines) for sign in signs)):
                finding = self._look(frame, region, signs, tracks)
            self.advice.note(finding, frame.time)
            self._looked_at = frame.time
        self._previous = frame

    def _look(self, frame: Frame, region: Box, signs: list[Sign], tracks: Collection[Track]) -> str | None:
        if is_dark(frame, region):
            return TOO_DARK
        speed = speed_of(self._previous, frame) if self._previous else 0
        if speed > SWINGING:
            return HOLD_STILL
        found = sorted(detect_in(locator(), frame, region), key=lambda each: -each.score * each.quad.length)
        longest = [each.quad for each in found[:MOST_EXAMINED]]
        strips = {quad: straightened(frame.luma, quad.padded(*MARGINS)) for quad in longest}
        ways = {quad: way for quad in longest if (way := wrong_way(strips[quad]))}
        quads = [quad for quad in longest if quad in ways or looks_like_writing(strips[quad])]
        if glare_in(frame, region, [quad.box for quad in quads]):
            return GLARE
        if not quads:
            return TOO_FAR if any(track.unread == "small" for track in tracks) else None
        if speed > SHAKY:
            return HOLD_STILL
        if 2 * len(ways) >= len(quads):
            return MIRRORED if mode(ways.values()) == "mirrored" else UPSIDE_DOWN
        if not signs and (advice := cut_off(edges_touched(quads[0], region))):
            return advice
        if any(track.unread == "script" for track in tracks):
            return OTHER_WRITING
        return TOO_FAR if median(quad.height for quad in quads) < SMALL else None


def cut_off(touched: Collection[Edge], what: str = "Text") -> str | None:
    edges = [edge for edge in MOVES if edge in touched]
    if {"left", "right"} <= set(edges) or {"top", "bottom"} <= set(edges):
        return f"{what} cut off on both sides. Move back."
    if not edges:
        return None
    return f"{what} cut off at the {' '.join(reversed(edges))}. Move {' and '.join(MOVES[edge] for edge in edges)}."
