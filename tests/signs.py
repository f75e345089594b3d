"""Random pairs of signs that share lines, and films of them coming into view in every awkward way."""

import random

import cv2
import numpy as np

from tests.clips import blank, font, with_text
from tests.scenes import foliage, moved

RATE, WIDTH, HEIGHT = 20, 640, 360
HEADS = ("DO NOT", "NO", "NEVER", "Avoid", "PLEASE", "Platform 1", "Platform 2", "Gate 14", "Gate 17", "STAFF ONLY")
BODIES = ("ENTER", "TOUCH", "KEEP LEFT", "DRINK THIS", "OPEN", "ENTRY", "PARKING", "London", "Boarding", "cross here")
TAILS = ("WATER", "CLOSED", "AT NIGHT", "cancelled", "EXCEPT BUSES", "OUT OF ORDER")
WAYS = ("cut", "switch", "enter", "creep", "fade", "typed", "passer", "rest")


def pair(pick):
    """The second has a line of the first changed, added or taken away."""
    first = [pick.choice(HEADS), pick.choice(BODIES), pick.choice([None, None, pick.choice(TAILS)])]
    second, row = list(first), pick.randrange(3)
    second[row] = pick.choice([text for text in (*(HEADS, BODIES, TAILS)[row], None, None) if text != first[row]])
    return pick.sample([tuple(filter(None, first)), tuple(filter(None, second))], 2)


def words(text):
    return ["".join(filter(str.isalnum, word)) for word in text.casefold().split()]


def is_proper_part(utterance, sign):
    """Whether it has some but not all of the sign's letters, in their order."""
    said, whole = ("".join(words(text)) for text in (utterance, " ".join(sign)))
    letters = iter(whole)
    return len(said) < len(whole) and all(letter in letters for letter in said)


class Film:
    """Gives each picture with the sign that it shows, or last showed. Its way goes by the seed in turn."""

    def __init__(self, seed):
        pick = self._pick = random.Random(seed)
        self.way, self.signs = WAYS[seed % len(WAYS)], pair(pick)
        self._size, self._centred = pick.randint(22, 44), pick.random() < 0.6 and self.way != "typed"
        self._pitch, self._shake = round(self._size * pick.uniform(1.1, 1.55)), pick.choice([0, 3, 8])
        self._ink, self._plate = pick.sample([(pick.randint(0, 70), 30, 20), (pick.randint(150, 255), 240, 245)], 2)
        self._wall = foliage(WIDTH, HEIGHT, seed) if pick.random() < 0.5 else blank(WIDTH, HEIGHT, (140, 135, 130))
        self._room = max(font(self._size).getlength(row) for sign in self.signs for row in sign) + 2 * self._size

    def __iter__(self):
        frames = 0
        for sign in self.signs:
            between = [self._wall] * (0 if self.way == "switch" else self._pick.choice([8, 30]))
            for picture in [*getattr(self, f"_{self.way}")(sign), *[self._picture(sign)] * 2 * RATE, *between]:
                frames += 1
                x, y = self._shake * np.sin(frames / 4), self._shake * np.sin(frames / 3) / 2
                yield (moved(picture, x, y, y / 4) if self._shake else picture), sign

    def _picture(self, sign, x=0, y=0, shown=None):
        left, top = round((WIDTH - self._room) / 2 + x), round(HEIGHT / 2 - 1.5 * self._pitch + y)
        corners = (left, top - self._size // 2), (left + round(self._room), top + 3 * self._pitch + self._size // 3)
        picture = cv2.rectangle(self._wall.copy(), *corners, self._plate, -1)
        for number, (row, text) in enumerate(zip(sign, shown or sign, strict=True)):
            indent = (self._room - font(self._size).getlength(row)) / 2 if self._centred else self._size
            picture = with_text(picture, text, (left + indent, top + number * self._pitch), self._size, self._ink)
        return picture

    def _cut(self, sign):
        return []

    _switch = _cut

    def _enter(self, sign, speeds=(5, 16)):
        """From any side, at some pixels a frame."""
        x, y = self._pick.choice([(0, -1), (0, 1), (0, -1), (0, 1), (1, 0), (-1, 0)])
        start = (WIDTH + self._room) / 2 if x else HEIGHT / 2 + 1.5 * self._pitch
        distances = np.arange(start, 0, -self._pick.uniform(*speeds) * (1 + abs(x)))
        return [self._picture(sign, x * distance, y * distance) for distance in distances]

    def _creep(self, sign):
        return self._enter(sign, speeds=(1.5, 4))

    def _rest(self, sign):
        """The camera first rests with an edge through the first line or the last."""
        shown = self._pick.uniform(0.25, 0.8) * 0.7 * self._size  # of a capital's height
        top = HEIGHT / 2 - 1.5 * self._pitch + 0.25 * self._size
        y = self._pick.choice([shown - top - 0.7 * self._size, HEIGHT - shown - top - (len(sign) - 1) * self._pitch])
        return [self._picture(sign, 0, y)] * 3 * RATE + [self._picture(sign, 0, y * (1 - n / 15)) for n in range(15)]

    def _fade(self, sign):
        """One line comes into focus later than the rest."""
        late, whole = self._pick.randrange(len(sign)), self._picture(sign)
        rest = self._picture(sign, shown=["" if number == late else row for number, row in enumerate(sign)])
        line = whole.astype(np.float32) - rest
        blurs = np.linspace(self._size / 8, 0.3, self._pick.randint(8, 30))
        return [(rest + cv2.GaussianBlur(line, (0, 0), blur)).clip(0, 255).astype(np.uint8) for blur in blurs]

    def _typed(self, sign):
        text = "\n".join(sign)
        counts = np.arange(1, len(text), self._pick.uniform(8, 30) / RATE).astype(int)
        rows = ((text[:count].split("\n") + [""] * 2)[: len(sign)] for count in counts)
        return [self._picture(sign, shown=shown) for shown in rows]

    def _passer(self, sign):
        """Once it has been seen, something moves over it, down or across."""
        whole, thickness = self._picture(sign), self._pick.randint(50, 120)
        axis, pace = self._pick.randrange(2), self._pick.randint(3, 9)
        pictures = [whole] * RATE
        for start in range(0, whole.shape[axis], pace * (1 + axis)):
            pictures.append(picture := whole.copy())
            picture.swapaxes(0, axis)[start : start + thickness] = 70, 80, 110
        return pictures
