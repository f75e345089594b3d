"""Something between the camera and the signs."""

import random

import cv2
import numpy as np
from numpy.typing import NDArray

from benchmarks.scenes.world import World
from streamtext.geometry import Image


class Occluder:
    """A leaning band as high as the picture. It passes by, or it comes in, halts on the signs and draws back."""

    def __init__(self, pick: random.Random, world: World) -> None:
        (width, height), halts = world.view, pick.random() < 0.4
        self._pixels = world.photo(round(width * (0.5 if halts else pick.uniform(0.08, 0.3))), height)
        if pick.random() < 0.5:  # plain, as a coat or a door is
            self._pixels[:] = pick.choices(range(256), k=3)
        self._lean, way = pick.gauss(0, 0.4), pick.choice([-1, 1])
        if halts:
            edge, comes, goes = pick.uniform(0.35, 0.6), pick.uniform(1.5, 2.5), pick.uniform(3, 4.5)
            resting = edge - 0.5 * (way > 0)
            away = resting - way * pick.uniform(0.25, 0.45)
            self._times, lefts = [0.3, comes, goes, world.seconds - 0.3], [away, resting, resting, away]
        else:
            pace, passes = way * pick.choice([0.2, 0.4, 1]) * pick.uniform(0.5, 1.2), pick.uniform(1.5, 4.5)
            self._times = [0, world.seconds]
            lefts = [0.4 + pace * (time - passes) for time in self._times]
        self._lefts = np.multiply(lefts, width) - self._lean * height / 2

    def draw(self, picture: Image, time: float) -> None:
        shear = np.array([[1, self._lean, self._left(time)], [0, 1, 0]])
        cv2.warpAffine(self._pixels, shear, picture.shape[1::-1], picture, borderMode=cv2.BORDER_TRANSPARENT)

    def covers(self, x: NDArray[np.float64], y: NDArray[np.float64], time: float) -> NDArray[np.bool_]:
        across = x - self._lean * y - self._left(time)
        return (across > 0) & (across < self._pixels.shape[1])

    def _left(self, time: float) -> float:
        """At the top of the picture."""
        return float(np.interp(time, self._times, self._lefts))
