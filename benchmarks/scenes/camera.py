"""Films a world as badly as people do, and says where each text is in every frame."""

import math
import random
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from benchmarks.scenes.occluder import Occluder
from benchmarks.scenes.world import KINDS, Inscription, World
from models.clips import RATE
from streamtext.geometry import Image

SECONDS = 6
MOVES = ("still", "shake", "pan", "shake", "zoom", "glance", "pan", "turn", "approach")
Matrix = NDArray[np.float64]


def wobble(pick: random.Random, size: float, hertz: float) -> Callable[[float], float]:
    waves = [(size / 2**n, hertz * 2**n * pick.uniform(0.7, 1.3), pick.uniform(0, math.tau)) for n in range(3)]
    return lambda time: sum(height * math.sin(math.tau * rate * time + phase) for height, rate, phase in waves)


def path(pick: random.Random, move: str, view: tuple[int, int]) -> Callable[[float], Matrix]:
    """For each time, the homography from the world to the picture."""
    (width, height), unsteady = view, 0 if move == "still" else pick.uniform(0.2, 1)
    x, y, turn = (wobble(pick, size * unsteady, pick.uniform(0.4, 1)) for size in (0.04 * width, 0.03 * width, 2.5))
    heading, tilt = pick.choice([0, 0, math.pi, math.pi, 1.57, -1.57]) + pick.gauss(0, 0.2), pick.gauss(0, 3)
    zoom, away, back = pick.choice([-1, 1]) * pick.uniform(0.5, 0.9), pick.uniform(1.5, 3), pick.uniform(0.6, 3)
    yaw, pitch = pick.gauss(0, 0.12), pick.gauss(0, 0.06)
    spin, swing = (pick.uniform(-90, 90), pick.uniform(-1.2, 1.2)) if move == "turn" else (0, 0)
    zoom = {"zoom": zoom, "approach": 2 * abs(zoom)}.get(move, 0)
    tilt += pick.choice([0, 0, 0, 90, -90, 180]) if move == "turn" else 0

    def at(time: float) -> Matrix:
        progress = time / SECONDS - 0.5
        glance = np.interp(time, [away, away + 0.4, away + 0.4 + back, away + 0.8 + back], [0, 0.75, 0.75, 0])
        along = {"pan": 1.1 * progress, "glance": glance}.get(move, 0)
        pose = np.eye(3)
        pose[:2] = cv2.getRotationMatrix2D((0, 0), tilt + turn(time) + spin * progress, math.exp(zoom * progress))
        pose[:2, 2] = width * (0.5 + along * math.cos(heading)) + x(time), height * (0.5 + along * math.sin(heading))
        pose[1, 2] += y(time)
        slant = np.array([[1, 0, 0], [0, 1, 0], [(yaw + swing * progress) / width, pitch / width, 1]])
        return pose @ slant @ np.array([[1, 0, -width], [0, 1, -height], [0, 0, 1]])

    return at


def jolted(pick: random.Random, steady: Callable[[float], Matrix], width: int) -> Callable[[float], Matrix]:
    """The same path, but now and then the picture leaps within a frame or three, as over a bump or at a skip."""
    jolts = [
        (
            pick.uniform(0.5, SECONDS),
            pick.choice([1, 1, 3]) / RATE,
            np.array([pick.gauss(0, 0.05 * width) for _ in "xy"]),
        )
        for _ in range(5)
    ]

    def at(time: float) -> Matrix:
        shift = np.eye(3)
        shift[:2, 2] = sum(np.clip((time - start) / seconds, 0, 1) * leap for start, seconds, leap in jolts)
        return shift @ steady(time)

    return at


def smeared(picture: Image, x: float, y: float) -> Image:
    reach = math.ceil(max(abs(x), abs(y)) / 2)
    kernel = np.zeros((2 * reach + 1,) * 2, np.float32)
    cv2.line(kernel, *((round(reach + way * x / 2), round(reach + way * y / 2)) for way in (-1, 1)), 1)
    return cv2.filter2D(picture, -1, kernel / kernel.sum())


class Shot:
    """Its kind of world and of movement go by the seed in turn, so that any run of seeds has some of each."""

    def __init__(self, seed: int, data: Path, move: str | None = None) -> None:
        pick = self._pick = random.Random(seed)
        self.kind, self.move = KINDS[seed % len(KINDS)], move or MOVES[seed % len(MOVES)]
        self.size = width, height = pick.choice([(640, 360), (640, 360), (960, 540)])
        self.world = World(pick, data, self.size, SECONDS)
        getattr(self.world, self.kind)()
        self._path, self._shutter = path(pick, self.move, self.size), pick.uniform(0.1, 0.7)
        self._light, self._focus = wobble(pick, pick.uniform(0, 0.15), 0.3), wobble(pick, pick.choice([0, 0, 1.4]), 0.2)
        self._glare, self._glint = pick.choice([0, 0, pick.uniform(90, 200)]), wobble(pick, 0.25, 0.15)
        self._occluder = Occluder(pick, self.world) if pick.random() < 0.55 else None
        self._grain = np.random.default_rng(seed).normal(0, pick.uniform(0, 5), (height + 64, width, 3)).astype(np.int8)
        if seed % 5 == 0:
            getattr(other := World(pick, data, self.size, SECONDS), pick.choice([self.kind, "photograph"]))()
            self.world.cut_to(other, pick.uniform(2, 4))
        if seed % 4 == 3 and self.move != "still":
            self._path = jolted(pick, self._path, width)
        # In front of a fixed backdrop it is the signs that move, as on a bus or in a hand.
        self._backdrop = self.world.photo(width, height) if seed % 7 in (3, 5) and self.kind != "photograph" else None

    def pictures(self) -> Iterator[Image]:
        (width, height), shown, canvas = self.size, None, self.world.ground
        for time in np.arange(SECONDS * RATE) / RATE:
            present = self.world.at(time)
            if (state := [(each, each.text_at(time)) for each in present]) != shown:
                shown, canvas = state, self.world.painted(time)
            pose = self._path(time)
            picture = cv2.warpPerspective(canvas, pose, self.size, borderMode=cv2.BORDER_REPLICATE)
            if self._backdrop is not None:
                picture = cv2.copyTo(picture, self._signs(time), self._backdrop.copy())
            if self._occluder:
                self._occluder.draw(picture, time)
            step = (pose - self._path(time - self._shutter / RATE)) @ (width, height, 1)
            picture = cv2.GaussianBlur(smeared(picture, *step[:2]), (0, 0), max(self._focus(time), 0.45))
            picture = cv2.convertScaleAbs(picture, alpha=1 + self._light(time))
            if self._glare:
                x, y = np.meshgrid(np.linspace(-0.5, 0.5, 32) - self._glint(time), np.linspace(-0.3, 0.3, 18))
                glow = cv2.resize((self._glare * np.exp(-(x * x + y * y) / 0.02)).astype(np.uint8), self.size)
                picture = cv2.add(picture, cv2.cvtColor(glow, cv2.COLOR_GRAY2BGR))
            picture = cv2.add(picture, self._grain[self._pick.randrange(64) :][:height], dtype=cv2.CV_8U)
            for each in present:
                if each.overlay:
                    each.draw(picture, time)
            yield picture

    def labels(self) -> dict[str, object]:
        """`frames` has, for each text that exists then: its number, its corners, and the share of it that shows."""
        numbers = {each: number for number, each in enumerate(self.world.inscriptions)}
        times = np.arange(SECONDS * RATE) / RATE
        return {
            "kind": self.kind,
            "move": self.move,
            "size": self.size,
            "texts": [{"text": each.text, "replaces": numbers.get(each.replaces)} for each in numbers],
            "frames": [[[numbers[each], *self._place(each, time)] for each in self.world.at(time)] for time in times],
        }

    def _signs(self, time: float) -> Image:
        """A mask of the picture, set on the signs."""
        mask = np.zeros(self.size[::-1], np.uint8)
        for box in (each.box for each in self.world.inscriptions if not each.overlay):
            corners = np.array([box.grown(2 * box.height, box.height).quad], float)
            cv2.fillConvexPoly(mask, cv2.perspectiveTransform(corners, self._path(time)).round().astype(np.int32), 1)
        return mask

    def _place(self, each: Inscription, time: float) -> tuple[list[list[float]], float]:
        box = each.box.moved(each.speed * time, 0)
        grid = np.stack(np.meshgrid(np.linspace(box.x0, box.x1, 40), np.linspace(box.y0, box.y1, 5)), -1)
        x, y = (grid := cv2.perspectiveTransform(grid, np.eye(3) if each.overlay else self._path(time))).T
        shows = (x >= 0) & (x < self.size[0]) & (y >= 0) & (y < self.size[1])
        if self._occluder and not each.overlay:
            shows &= ~self._occluder.covers(x, y, time)
        typed = len(each.text_at(time)) / len(each.text)
        return grid[[0, 0, -1, -1], [0, -1, -1, 0]].round(1).tolist(), float(shows.mean()) * typed
