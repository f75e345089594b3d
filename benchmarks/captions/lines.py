"""One line of an overlay, and how it is animated."""

import math
import re
from dataclasses import dataclass
from typing import Literal

import cv2

from benchmarks.captions.sprites import Placed, Style, sprite_of

Effect = Literal["cut", "fade", "pop", "slide", "typed", "words"]


@dataclass(frozen=True)
class Animation:
    enters: Effect = "cut"
    leaves: Effect = "cut"
    seconds: float = 0.2
    """That an effect takes. Typing takes so long for ten characters, and `words` for each word."""
    highlight: Literal["none", "word", "karaoke"] = "none"
    zoom: float = 0
    """Growth a second."""
    velocity: tuple[float, float] = (0, 0)
    """Pixels a second."""
    tilt: float = 0
    opacity: float = 1


@dataclass(frozen=True, eq=False)
class Line:
    """Its baseline passes through `at`, which is at the `anchor`: 0 for its start, 0.5 its middle, 1 its end."""

    text: str
    style: Style
    at: tuple[float, float]
    anchor: float = 0.5
    start: float = 0
    end: float = math.inf
    animation: Animation = Animation()
    replaces: "Line | None" = None

    def text_at(self, time: float) -> str:
        steps = (time - self.start) / self.animation.seconds
        if self.animation.enters == "typed":
            return self.text[: 1 + int(10 * steps)].rstrip()
        if self.animation.enters == "words":
            return " ".join(self.text.split()[: 1 + int(steps)])
        return self.text

    def placed(self, time: float) -> Placed:
        animation, age = self.animation, time - self.start
        sprite = sprite_of(self.text_at(time), self.style, self._lit(time))
        scale, opacity = 1 + animation.zoom * age, animation.opacity
        x, y = (at + speed * age for at, speed in zip(self.at, animation.velocity, strict=True))
        for effect, seconds, way in (animation.enters, age + 0.04, -1), (animation.leaves, self.end - time, 1):
            progress = min(seconds / animation.seconds, 1)
            if effect == "fade":
                opacity *= progress
            elif effect == "pop":
                scale *= 0.4 + 0.6 * progress + 0.35 * math.sin(math.pi * progress)
            elif effect == "slide":
                x += way * 5 * self.style.size * (1 - progress) ** 2
        width = self.style.width_of(self.text) if animation.enters == "typed" else sprite.width
        pivot = sprite.origin[0] + self.anchor * width, sprite.origin[1]
        matrix = cv2.getRotationMatrix2D(pivot, animation.tilt, scale)
        matrix[:, 2] += x - pivot[0], y - pivot[1]
        return Placed(sprite, matrix, opacity)

    def _lit(self, time: float) -> range:
        if self.animation.highlight == "none":
            return range(0)
        words = list(re.finditer(r"\S+", self.text))
        word = words[int(len(words) * (time - self.start) / (self.end - self.start))]
        return range(word.start() if self.animation.highlight == "word" else 0, word.end())
