"""A flat world of signs, pages and screens, and what each says when."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from benchmarks.scenes.wording import label, look_alike, phrase, reworded, successor
from streamtext.evaluation.icdar import labelled_pictures
from streamtext.geometry import Box, Image

KINDS = (
    "signs",
    "neighbours",
    "screen",
    "board",
    "page",
    "caption",
    "photograph",
    "screen",
    "notices",
    "terminal",
    "counters",
    "small_print",
    "photograph",
)
FONTS = str.split(
    "DejaVuSans DejaVuSans-Bold DejaVuSerif DejaVuSansMono LiberationSans-Regular LiberationSans-Bold "
    "LiberationSerif-Regular LiberationMono-Bold Roboto-Regular RobotoCondensed-Bold Lato-Regular OpenSans-Semibold "
    "Carlito-Regular"
)

Colour = tuple[int, int, int]
font = cache(lambda name, size: ImageFont.truetype(name if "." in name else f"{name}.ttf", size))


@dataclass(frozen=True)
class Lettering:
    face: ImageFont.FreeTypeFont
    ink: Colour
    ground: Colour
    outline: int = 0


@dataclass(frozen=True, eq=False)
class Inscription:
    """One text in one place, from `start` to `end` seconds: one identity. Without `lettering` it is photographed."""

    text: str
    box: Box
    start: float = -math.inf
    end: float = math.inf
    lettering: Lettering | None = None
    at: tuple[float, float] = (0, 0)
    overlay: bool = False
    """Whether it is fixed to the picture and not to the world."""
    replaces: "Inscription | None" = None
    speed: float = 0
    """Pixels a second, to the right."""
    typing: float = math.inf
    """Characters a second."""

    def text_at(self, time: float) -> str:
        return self.text if self.typing == math.inf else self.text[: 1 + int(self.typing * (time - self.start))]

    def draw(self, picture: Image, time: float) -> None:
        area = self.box.moved(self.speed * time, 0).grown(4, 4).snapped().clipped(Box.of(picture))
        if (style := self.lettering) and area.area:
            canvas = Pillow.fromarray(picture[area.slices])
            at = self.at[0] + self.speed * time - area.x0, self.at[1] - area.y0
            text = self.text_at(time)
            ImageDraw.Draw(canvas).text(at, text, style.ink, style.face, stroke_width=style.outline, stroke_fill=0)
            picture[area.slices] = canvas


@dataclass
class World:
    """Twice as wide and as high as the camera's view. `data` is a folder of `photos` and labelled `scene` pictures."""

    pick: random.Random
    data: Path
    view: tuple[int, int]
    seconds: float
    inscriptions: list[Inscription] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.ground = self.photo(2 * self.view[0], 2 * self.view[1])
        self._later, self._after_cut = (math.inf, self.ground), set[Inscription]()

    def photo(self, width: int, height: int) -> Image:
        return cv2.resize(cv2.imread(self.pick.choice(sorted(self.data.glob("photos/*.jpg")))), (width, height))

    def at(self, time: float) -> list[Inscription]:
        due = [each for each in self.inscriptions if each.start <= time < each.end]
        return [each for each in due if each.overlay or (each in self._after_cut) == (time >= self._later[0])]

    def painted(self, time: float) -> Image:
        """Without the overlays."""
        canvas = (self._later[1] if time >= self._later[0] else self.ground).copy()
        for each in self.at(time):
            if not each.overlay:
                each.draw(canvas, time)
        return canvas

    def signs(self) -> None:
        for x, y in self.pick.sample([(x, y) for x in (0.06, 0.29, 0.52, 0.75) for y in (0.28, 0.52)], 6):
            lines = [self.pick.choice([label(self.pick), phrase(self.pick, 2)]) for _ in range(self.pick.randint(1, 3))]
            self._panel([[line] for line in lines], x, y, self._lettering(18, 40), widest=0.21)

    def neighbours(self) -> None:
        """Doors in a corridor: the same lettering, and one character between each and the next."""
        style, text, columns = self._lettering(18, 34), label(self.pick), self.pick.randint(4, 6)
        for row, column in np.ndindex(self.pick.randint(1, 3), columns):
            text = look_alike(self.pick, text)
            self._panel([[text]], 0.1 + 0.8 * column / columns, 0.38 + 0.09 * row, style, widest=0.7 / columns)

    def screen(self) -> None:
        rows = [self._history(label(self.pick), self.pick.randint(1, 3)) for _ in range(self.pick.randint(1, 4))]
        self._panel(rows, 0.36, 0.35, self._lettering(17, 40), widest=0.34)

    def notices(self) -> None:
        """Unrelated words in one place, long and short, some after a blank."""
        style, words = self._lettering(20, 44), [phrase(self.pick, self.pick.randint(1, 2)) for _ in range(6)]
        rows = [[text[: self.pick.choice([2, 3, 99])].strip() for text in self.pick.sample(words, 4)] for _ in range(3)]
        self._panel(rows, 0.36, 0.35, style, widest=0.34, pause=self.pick.choice([0, 0.2, 0.5]))

    def terminal(self) -> None:
        """Lines that are typed one after another."""
        known = len(self.inscriptions)
        rows = [[phrase(self.pick, 4).lower()] for _ in range(self.pick.randint(2, 4))]
        self._panel(rows, 0.33, 0.35, self._lettering(17, 30), widest=0.34)
        start, typing = -1.0, self.pick.uniform(6, 30)
        for number, line in enumerate(self.inscriptions[known:], known):
            self.inscriptions[number] = replace(line, start=start, typing=typing)
            start += len(line.text) / typing + 0.4

    def counters(self) -> None:
        """Displays and names so close in a row that a detector may join them. Some count, each at its own pace."""
        style, x = self._lettering(18, 30), 0.33
        for _ in range(3):
            first, digits = self.pick.randrange(80), self.pick.choice([2, 4])
            counts = [f"{first + step:0{digits}}" for step in range(self.pick.choice([1, 3, 6, 9]))]
            texts = self.pick.choice([counts, counts, [phrase(self.pick, 1)]])
            self._panel([texts], x, 0.45, style, widest=0.3)
            x += (style.face.getlength(texts[0]) + style.face.size * self.pick.uniform(0.6, 1.6)) / self.ground.shape[1]

    def board(self) -> None:
        """Many lines, which change about every second."""
        style, count = self._lettering(15, 20), self.pick.randint(5, 9)
        for x in (0.28, 0.51):
            self._panel([self._history(label(self.pick), 4) for _ in range(count)], x, 0.28, style, widest=0.21)

    def page(self) -> None:
        rows = [[phrase(self.pick, 6).capitalize()] for _ in range(self.pick.randint(5, 10))]
        self._panel(rows, 0.3, 0.3, self._lettering(15, 22), widest=0.42)

    def small_print(self) -> None:
        """Lines at the limit of legibility, which never change, though their readings do."""
        for x, y in (0.3, 0.32), (0.52, 0.32), (0.3, 0.52), (0.52, 0.52):
            rows = [
                [self.pick.choice([label(self.pick), phrase(self.pick, 4)])] for _ in range(self.pick.randint(1, 2))
            ]
            self._panel(rows, x, y, self._lettering(7, 13), widest=0.2)

    def caption(self) -> None:
        size = round(self.pick.uniform(20, 32) * self.view[1] / 360)
        face = font(self.pick.choice(FONTS), size)
        style = Lettering(face, self.pick.choice([(255, 255, 255), (40, 230, 250)]), (0, 0, 0), self.pick.randint(1, 3))
        texts = self._history(f"{phrase(self.pick, 2)} {label(self.pick)}", 5, reworded)
        self._inscribe(texts, self._aligned(texts, face, self.view[0] / 2, 0.82 * self.view[1]), style, True)
        self._panel([[phrase(self.pick, 2)]], 0.4, 0.4, self._lettering(20, 36), widest=0.3)
        if self.pick.random() < 0.6:
            text, at = phrase(self.pick, self.pick.randint(6, 18)), (self.pick.uniform(0.2, 1) * self.view[0], size / 2)
            box, speed = Box(*face.getbbox(text)).moved(*at), -self.pick.uniform(0.15, 0.4) * self.view[0]
            self.inscriptions.append(Inscription(text, box, lettering=style, at=at, overlay=True, speed=speed))

    def cut_to(self, other: "World", time: float) -> None:
        """From `time` on it is the `other` world. Overlays go on as they were."""
        self._later = time, other.ground
        self._after_cut = {each for each in other.inscriptions if not each.overlay}
        self.inscriptions += [each for each in other.inscriptions if not each.overlay]

    def photograph(self) -> None:
        """Words that stand side by side are taken for one line."""
        path, words = self.pick.choice(list(labelled_pictures(self.data / "scene").items()))
        picture = cv2.imread(path)
        scale = min(1.2 * self.view[0] / picture.shape[1], 1.4 * self.view[1] / picture.shape[0])
        picture = cv2.resize(picture, None, None, scale, scale, cv2.INTER_AREA)
        y, x = (np.subtract(self.ground.shape[:2], picture.shape[:2]) // 2).tolist()
        self.ground[Box.of(picture).moved(x, y).slices] = picture
        lines: list[Inscription] = []
        for word, text in sorted(words):
            box = word.scaled(scale).moved(x, y)
            if left := next((line for line in lines if runs_into(line.box, box)), None):
                lines.remove(left)
                box, text = Box.around([left.box, box]), f"{left.text} {text}"
            lines.append(Inscription(text, box))
        self.inscriptions += lines

    def _history(self, text: str, changes: int, change: Callable[[random.Random, str], str] = successor) -> list[str]:
        texts = [text]
        for _ in range(changes):
            texts.append(change(self.pick, texts[-1]))
        return texts

    def _lettering(self, smallest: int, largest: int) -> Lettering:
        dark, light = (tuple(self.pick.randint(*levels) for _ in "bgr") for levels in ((0, 90), (160, 255)))
        size = round(self.pick.uniform(smallest, largest) * self.view[1] / 360)
        return Lettering(font(self.pick.choice(FONTS), size), *self.pick.sample([dark, light], 2))

    def _panel(
        self, rows: list[list[str]], x: float, y: float, style: Lettering, widest: float, pause: float = 0
    ) -> None:
        """Each row is the texts that it shows in turn. The rest are shares of the world. Too wide a panel is shrunk."""
        (height, width), face = self.ground.shape[:2], style.face
        length = max(face.getlength(text) for row in rows for text in row)
        shrinking = min(widest * width / (length + face.size), 1)
        face = face.font_variant(size=int(face.size * shrinking))
        pitch, margin = face.size * self.pick.uniform(1.25, 1.6), face.size / 2
        panel = Box(0, 0, length * shrinking + 2 * margin, pitch * len(rows) + margin).moved(x * width, y * height)
        self.ground[panel.slices] = style.ground
        anchor = self.pick.choice([0, 0, 0.5, 1])
        for number, row in enumerate(rows):
            at = panel.x0 + margin, panel.y0 + margin / 2 + pitch * number
            self._inscribe(
                row,
                self._aligned(row, face, at[0] + length * shrinking * anchor, at[1], anchor),
                Lettering(face, style.ink, style.ground),
                False,
                pause,
            )

    @staticmethod
    def _aligned(
        texts: list[str], face: ImageFont.FreeTypeFont, x: float, y: float, anchor: float = 0.5
    ) -> list[tuple[float, float]]:
        """Where each text starts, if a share `anchor` of its length lies left of `x`."""
        return [(x - anchor * face.getlength(text), y) for text in texts]

    def _inscribe(
        self, texts: list[str], places: list[tuple[float, float]], style: Lettering, overlay: bool, pause: float = 0
    ) -> None:
        step, last = self.seconds / len(texts), None
        times = [-math.inf, *(step * (n + self.pick.uniform(-0.2, 0.2)) for n in range(1, len(texts))), math.inf]
        for text, at, (start, end) in zip(texts, places, pairwise(times), strict=True):
            box = Box(*style.face.getbbox(text, stroke_width=style.outline)).moved(*at)
            self.inscriptions.append(last := Inscription(text, box, start + pause, end, style, at, overlay, last))


def runs_into(left: Box, right: Box) -> bool:
    height = max(left.height, right.height)
    return left.clipped(right).height > 0.55 * height and right.x0 - left.x1 < 0.9 * height
