"""Text on screen that is no subtitle."""

import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from benchmarks.captions.lines import Animation, Line
from benchmarks.captions.speech import FONTS, sentence
from benchmarks.captions.sprites import Style
from benchmarks.scenes.wording import WORDS, label, phrase


class Clutter:
    """Each method makes one kind, for a picture of some `size` and a clip of so many `seconds`."""

    def __init__(self, pick: random.Random, size: tuple[int, int], seconds: float) -> None:
        self._pick, self._seconds = pick, seconds
        self._width, self._height = size

    def lines(self) -> Iterator[Line]:
        chances = {
            self.logo: 0.45,
            self.title: 0.2,
            self.watermark: 0.15,
            self.clock: 0.12,
            self.ticker: 0.08,
            self.name_caption: 0.2,
            self.screen: 0.2,
            self.labels: 0.15,
        }
        for kind, chance in chances.items():
            if self._pick.random() < chance:
                yield from kind()

    def logo(self) -> Iterator[Line]:
        pick, anchor = self._pick, self._pick.choice([0, 1, 1, 0.5])
        at = self._width * (0.03 + 0.94 * anchor), self._height * pick.choice([0.08, 0.08, 0.98])
        yield Line(
            self._brand(), self._style(0.035, 0.06), at, anchor, animation=Animation(opacity=pick.uniform(0.4, 1))
        )

    def title(self) -> Iterator[Line]:
        style, y = self._style(0.05, 0.09), self._height * self._pick.uniform(0.08, 0.2)
        for row in range(self._pick.randint(1, 2)):
            yield Line(phrase(self._pick, 3), style, (self._width / 2, y + 1.3 * row * style.size))

    def watermark(self) -> Iterator[Line]:
        """It drifts, often through the subtitles' own row."""
        pick = self._pick
        speed = pick.choice([-1, 1]) * self._width / self._seconds * pick.uniform(0.4, 0.9)
        at = (
            self._width / 2 - speed * self._seconds / 2,
            self._height * pick.choice([0.93, 0.9, pick.uniform(0.2, 0.8)]),
        )
        animation = Animation(velocity=(speed, pick.choice([0, 4])), opacity=pick.uniform(0.35, 0.8))
        yield Line(self._brand(), self._style(0.04, 0.06), at, animation=animation)

    def clock(self) -> Iterator[Line]:
        style, last, (x, y) = (
            self._style(0.035, 0.055),
            None,
            self._pick.choice([(1, 0.99), (1, 0.07), (0, 0.07), (0.5, 0.07)]),
        )
        prefix = self._pick.choice(["21:07:", "03:", "LIVE 12:", "CAM 2 08:15:"])
        for second in range(round(self._seconds)):
            at = self._width * (0.03 + 0.94 * x), self._height * y
            yield (last := Line(f"{prefix}{second + 10}", style, at, x, second, second + 1, replaces=last))

    def ticker(self) -> Iterator[Line]:
        style = replace(self._style(0.04, 0.055), outline=0, box=(90, 30, 10), box_opacity=1)
        at = self._width * self._pick.uniform(0, 0.8), self._height * self._pick.choice([0.06, 0.985])
        velocity = -self._width * self._pick.uniform(0.1, 0.25), 0
        yield Line(phrase(self._pick, 26), style, at, 0, animation=Animation(velocity=velocity))

    def name_caption(self) -> Iterator[Line]:
        """One, or a run of headlines, some on a bar that lies over other text."""
        pick = self._pick
        style = pick.choice(
            [plain := self._style(0.04, 0.06), replace(plain, ink=(0, 0, 0), outline=0, box=(240,) * 3, box_opacity=1)]
        )
        x, y = self._width * 0.06, self._height * pick.uniform(0.55, 0.72)
        if style.box_opacity and pick.random() < 0.5:
            moving = Animation(velocity=(pick.choice([0, -12]), 0))
            yield Line(
                phrase(pick, 5),
                self._style(0.04, 0.06),
                (x + 3 * style.size, y + pick.uniform(0, 0.7) * style.size),
                0,
                animation=moving,
            )
        effect, last = pick.choice(["cut", "fade", "slide", "typed"]), None
        times = [(first := pick.uniform(0, 3)), first + pick.uniform(3, 5), first + pick.uniform(8, 10)]
        for start, end in pairwise(times[: pick.choice([2, 2, 3])]):
            animation = Animation(effect, pick.choice(["cut", "fade"]))
            yield (last := Line(phrase(pick, 3), style, (x, y), 0, start, end, animation, last))

    def screen(self) -> Iterator[Line]:
        """A terminal or a web page: many small lines, which scroll, are typed, or give way to others."""
        pick = self._pick
        ink, box = pick.sample([(30, 30, 30), (225, 225, 225)], 2)
        style = replace(self._style(0.03, 0.045), ink=ink, outline=0, box=box, box_opacity=1)
        x, y = self._width * pick.uniform(0.02, 0.3), self._height * pick.uniform(0.1, 0.6)
        times = sorted(pick.uniform(0, self._seconds) for _ in range(pick.randint(0, 3)))
        above: dict[int, Line] = {}
        for start, end in pairwise([0, *times, self._seconds]):
            count, velocity = pick.randint(3, 9), (0, pick.choice([0, 0, 0, -25]))
            for row in range(count):
                animation = Animation(
                    "typed" if row == count - 1 and pick.random() < 0.5 else "cut", seconds=0.8, velocity=velocity
                )
                at = x + style.size * pick.choice([0, 0, 2]), y + 1.32 * row * style.size
                above[row] = Line(
                    sentence(pick, "latin", pick.randint(1, 7)), style, at, 0, start, end, animation, above.get(row)
                )
                yield above[row]

    def labels(self) -> Iterator[Line]:
        """Buttons, counters and call-outs, which come and go anywhere."""
        pick = self._pick
        for _ in range(pick.randint(1, 5)):
            at, start = (
                (self._width * pick.uniform(0.1, 0.9), self._height * pick.uniform(0.1, 0.65)),
                pick.uniform(-2, self._seconds),
            )
            text = pick.choice([label(pick), pick.choice(WORDS).title()])
            yield Line(text, self._style(0.03, 0.06), at, start=max(start, 0), end=start + pick.uniform(2.1, 8))

    def _brand(self) -> str:
        word = self._pick.choice(WORDS)
        return self._pick.choice([f"{word.upper()} TV", f"@{word}clips", f"www.{word}.example", word.title(), "HD 5"])

    def _style(self, smallest: float, largest: float) -> Style:
        size = round(min(self._width, self._height) * self._pick.uniform(smallest, largest))
        ink = self._pick.choice([(255, 255, 255)] * 3 + [(60, 235, 255), (80, 80, 255), (200, 200, 200)])
        return Style(self._pick.choice(FONTS["latin"]), size, ink, self._pick.choice([0, 1, 1]))
