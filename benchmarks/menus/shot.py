"""Films a menu, while the light changes and hands pass."""

import math
import random
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from benchmarks.menus.menu import LAYOUTS, STYLES, Menu
from benchmarks.scenes.camera import SECONDS, path, smeared, wobble
from models.clips import RATE
from streamtext.geometry import Box, Image

DISTURBANCES = ("none", "hand", "light", "none", "shadow", "finger", "glare")
SKIN = ((150, 175, 225), (110, 145, 200), (70, 100, 150), (45, 60, 95))
COARSE = 32, 18  # the grid on which light is computed


class MenuShot:
    """Style, layout and disturbance go by the seed in turn. In every third clip that is disturbed, nothing moves."""

    def __init__(self, seed: int, data: Path) -> None:
        pick = self._pick = random.Random(seed)
        self.size = width, height = pick.choice([(640, 360), (640, 360), (640, 360), (960, 540)])
        self.menu = Menu(pick, STYLES[seed % len(STYLES)], LAYOUTS[seed % len(LAYOUTS)], self.size)
        self.disturbance = DISTURBANCES[seed % len(DISTURBANCES)]
        if self.disturbance == "none" or seed % 3:
            self.menu.navigate(pick.uniform(1, 1.5), SECONDS - 0.7)
        photo = cv2.imread(pick.choice(sorted(data.glob("photos/*.jpg"))))
        self._ground = cv2.convertScaleAbs(cv2.resize(photo, (2 * width, 2 * height)), alpha=pick.uniform(0.3, 1))
        self._drift = pick.choice([0, 0, 0, pick.uniform(10, 60)])  # pixels a second, of a film behind the menu
        self._is_filmed = self.disturbance != "none" or pick.random() < 0.4
        self._path = path(pick, pick.choice(["still", "shake", "shake"]), self.size)
        self._exposure, self._focus = wobble(pick, pick.uniform(0, 0.08), 0.3), pick.uniform(0.45, 1)
        grain = np.random.default_rng(seed).normal(0, pick.uniform(0, 5), (64, width, 3)).astype(np.int8)
        self._grain = np.tile(grain, (height // 64 + 2, 1, 1))
        self.disturbed_at, self._heading = (
            pick.uniform(1.5, 4.5),
            pick.choice([0, 0.5, 1, 1.5]) * math.pi + pick.gauss(0, 0.25),
        )
        self._pace, self._softness = pick.uniform(0.3, 1.5), pick.uniform(0.01, 0.12)
        self._gains = pick.choice([0.45, 0.65, 1.4]) * np.exp([pick.gauss(0, 0.1) for _ in "bgr"])
        self._skin, self._finger = pick.choice(SKIN), pick.uniform(0.035, 0.07) * width
        self._touches = [pick.choice(self.menu.items).cell.centre for _ in range(3)]
        self._edited_at = pick.uniform(1, SECONDS)
        self._drawn = lru_cache(1)(self.menu.drawn)

    def pictures(self) -> Iterator[Image]:
        for time in np.arange(SECONDS * RATE) / RATE:
            if time <= self._edited_at < time + 1 / RATE:
                self.menu.change_a_value()
                self._drawn.cache_clear()
            yield self.picture(time)

    def picture(self, time: float) -> Image:
        panel, canvas = self._drawn(*self.menu.state(time)), self._ground.copy()
        alpha = panel[..., 3].astype(np.float32) / 255
        behind = self._ground[self.menu.panel.moved(round(self._drift * time / 2), 0).slices]
        canvas[self.menu.panel.slices] = cv2.blendLinear(
            cv2.cvtColor(panel, cv2.COLOR_BGRA2BGR), behind, alpha, 1 - alpha
        )
        return self._filmed(canvas, time) if self._is_filmed else canvas[self._view().slices].copy()

    def corners(self, box: Box, time: float) -> NDArray[np.float64]:
        """Where a box on the canvas is in the picture."""
        return cv2.perspectiveTransform(np.array([box.quad]), self._pose(time))[0]

    def hand_mask(self, time: float) -> Image:
        mask = np.zeros(self.size[::-1], np.uint8)
        self._draw_hand(mask, time)
        return cv2.compare(mask, 0, cv2.CMP_GT)

    def labels(self) -> dict[str, object]:
        """`frames` has the number and the corners of the highlighted item."""
        menu, frames = self.menu, []
        for time in np.arange(SECONDS * RATE) / RATE:
            number = menu.state(time)[1]
            frames.append([number, self.corners(menu.items[number].cell, time).round(1).tolist()])
        moves = [
            {"time": time, "text": menu.items[number].label, "covered": self._is_covered(time)}
            for time, number in menu.moves
        ]
        about = {"style": menu.style, "layout": menu.layout, "disturbance": self.disturbance}
        return about | {"transition": menu.transition, "moves": moves, "frames": frames}

    def _is_covered(self, time: float) -> bool:
        """Whether a hand is over either item of the move at `time`, just before or after it."""
        items = np.zeros(self.size[::-1], np.uint8)
        for number in self.menu.state(time)[:2]:
            cv2.fillConvexPoly(items, self.corners(self.menu.items[number].cell, time).astype(np.int32), 255)
        return any((self.hand_mask(moment) & items).any() for moment in time + np.arange(-0.2, 0.5, 0.1))

    def _view(self) -> Box:
        return Box(0, 0, *self.size).moved(self.size[0] // 2, self.size[1] // 2)

    def _pose(self, time: float) -> NDArray[np.float64]:
        view = self._view()
        return self._path(time) if self._is_filmed else np.array([[1.0, 0, -view.x0], [0, 1, -view.y0], [0, 0, 1]])

    def _filmed(self, canvas: Image, time: float) -> Image:
        pose = self._pose(time)
        picture = cv2.warpPerspective(canvas, pose, self.size, borderMode=cv2.BORDER_REPLICATE)
        self._draw_hand(picture, time)
        step = (pose - self._pose(time - 0.4 / RATE)) @ (*self.size, 1)
        picture = cv2.GaussianBlur(smeared(picture, *step[:2]), (0, 0), self._focus)
        gains, glow = self._light(time)
        picture = cv2.multiply(picture, self._spread(128 * gains * (1 + self._exposure(time))), scale=1 / 128)
        if self.disturbance == "glare":
            picture = cv2.add(picture, self._spread(glow))
        return cv2.add(picture, self._grain[self._pick.randrange(64) :][: self.size[1]], dtype=cv2.CV_8U)

    def _spread(self, coarse: NDArray[np.float64]) -> Image:
        return cv2.resize(np.broadcast_to(coarse, (*COARSE[::-1], 3)).clip(0, 255).astype(np.uint8), self.size)

    def _light(self, time: float) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """What multiplies the picture, and what is added: a lamp is switched, or a shadow or a reflection crosses."""
        x, y = np.meshgrid(np.linspace(-0.5, 0.5, COARSE[0]), np.linspace(-0.28, 0.28, COARSE[1]))
        place = (x + 1j * y)[..., None] * np.exp(-1j * self._heading) - 0.4 * self._pace * (time - self.disturbed_at)
        covered = {
            "light": np.clip(
                min(time - self.disturbed_at, self.disturbed_at + 3 * self._pace - time) / (3 * self._softness), 0, 1
            ),
            "shadow": np.clip((0.1 * self._pace - np.abs(place.real)) / self._softness + 1, 0, 1),
        }.get(self.disturbance, 0)
        return 1 + covered * (self._gains - 1), 130 * np.exp(-(np.abs(place) ** 2) / (0.2 * self._softness))

    def _draw_hand(self, picture: Image, time: float) -> None:
        """An open hand sweeps across, or one finger goes from item to item and rests on each."""
        if self.disturbance not in ("hand", "finger"):
            return
        (width, height), thick = self.size, self._finger
        if self.disturbance == "hand":
            travel = self._pace * width * (time - self.disturbed_at) * np.exp(1j * self._heading)
            tip, fingers = complex(width / 2, height / 4) + travel, (-1.2, 0, 1.2, 2.4)
        else:
            stops = [
                complex(*cv2.perspectiveTransform(np.array([[at]]), self._pose(time))[0, 0]) for at in self._touches
            ]
            away = complex(width, 1.3 * height)
            times = self.disturbed_at - 1 + np.array([0, 0.5, 0.9, 1.2, 1.6, 1.9, 2.3, 2.8])
            tip, fingers = np.interp(time, times, [away, *np.repeat(stops, 2), away]), (0,)
        down = np.exp(1j * (1.2 + 0.3 * math.sin(self._heading)))
        strokes = [(tip + thick * down * (abs(n) / 2 - 1j * n), tip + thick * down * (5 - 1j * n), 1) for n in fingers]
        strokes.append((tip + thick * down * (5.5 - 0.8j), tip + thick * down * (20 - 0.8j), 4))
        for start, end, size in strokes:
            ends = [(round(point.real), round(point.imag)) for point in (start, end)]
            for shade, share in (0.7, 1), (1, 0.7):
                cv2.line(
                    picture, *ends, np.multiply(self._skin, shade).tolist(), round(thick * size * share), cv2.LINE_AA
                )
