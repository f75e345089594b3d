"""One clip: shots of photographs, some with signs in them, under clutter and subtitles."""

import random
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from benchmarks.captions.clutter import Clutter
from benchmarks.captions.cues import KINDS, cues_of, messages_of
from models.clips import RATE
from streamtext.geometry import Image


class Clip:
    """Its kind of subtitles goes by the seed in turn. `data` holds `photos` and `scene`, as in models/README.md."""

    def __init__(self, seed: int, data: Path, kind: str | None = None) -> None:
        pick = self._pick = random.Random(seed)
        self._data, self._kind = data, kind or KINDS[seed % len(KINDS)]
        is_social = self._kind in ("one-word", "phrases", "blocks")
        self.size = pick.choice([(640, 360), (640, 360), *[(360, 640)] * (1 + 3 * is_social)])
        self._seconds = 5 if self._kind == "one-word" else pick.choice([6, 10, 14])
        if kind == "messages":
            self.size, self._seconds = (480, 160), 10
        self._times = np.arange(self._seconds * RATE) / RATE
        if kind == "messages":
            self._cues, clutter = list(messages_of(pick, self.size, self._seconds)), []
        else:
            self._cues = list(cues_of(pick, self._kind, self.size, self._seconds))
            clutter = list(Clutter(pick, self.size, self._seconds).lines())
        self._lines = [*clutter, *(row for cue in self._cues for row in cue)]
        self._trembles = pick.random() < 0.07

    def pictures(self) -> Iterator[Image]:
        for time, picture in zip(self._times, self._backgrounds(), strict=False):
            for line in self._lines:
                if line.start <= time < line.end:
                    line.placed(time).draw(picture)
            if self._trembles:
                shift = np.array([[1, 0, self._pick.uniform(-1.5, 1.5)], [0, 1, self._pick.uniform(-1.5, 1.5)]])
                picture = cv2.warpAffine(picture, shift, self.size, borderMode=cv2.BORDER_REPLICATE)
            yield picture

    def labels(self) -> dict[str, object]:
        """In the form that models/clips.py reads. Text in the photographs has no labels."""
        numbers = {line: number for number, line in enumerate(self._lines)}
        frames = [
            [
                [number, np.round(line.placed(time).quad, 1).tolist(), len(line.text_at(time)) / len(line.text)]
                for line, number in numbers.items()
                if line.start <= time < line.end
            ]
            for time in self._times
        ]
        cues = [
            {"start": cue[0].start, "end": min(cue[0].end, self._seconds), "rows": [numbers[row] for row in cue]}
            for cue in self._cues
        ]
        texts = [{"text": line.text, "replaces": numbers.get(line.replaces)} for line in numbers]
        return {
            "kind": self._kind,
            "move": self._cues[0][0].animation.enters if cues else "",
            "texts": texts,
            "frames": frames,
            "cues": cues,
        }

    def _backgrounds(self) -> Iterator[Image]:
        """Shots that pan, zoom or stand still, with a second photograph moving in front."""
        pick, (width, height) = self._pick, self.size
        if self._cues and self._kind == "messages" and self._cues[0][0].style.ink == (20, 20, 20):
            paper = np.full((height, width, 3), pick.randint(170, 250), np.uint8)
            yield from (paper.copy() for _ in self._times)
        with_signs = pick.random() < 0.25
        while True:
            folder = "scene" if with_signs and pick.random() < 0.5 else "photos"
            photo = cv2.imread(pick.choice(sorted(self._data.glob(f"{folder}/*.[jJ][pP][gG]"))))
            photo = cv2.resize(
                photo, None, None, *[1.3 * max(width / photo.shape[1], height / photo.shape[0])] * 2, cv2.INTER_AREA
            )
            photo = cv2.GaussianBlur(photo, (0, 0), pick.choice([0.5, 1, 2]))
            passer = cv2.blur(cv2.flip(photo, 0), (3, 3))[: pick.choice([0, height // 2, height]), : width // 5]
            pan, zoom, pace = (
                pick.choice([0, 0, pick.gauss(0, 0.6), pick.gauss(0, 2)]),
                pick.choice([0, 0, 0.002]),
                pick.uniform(1, 6),
            )
            for step in range(round(pick.uniform(1, 7) * RATE)):
                matrix = cv2.getRotationMatrix2D((photo.shape[1] / 2, len(photo) / 2), 0, 1 + zoom * step)
                matrix[:, 2] += (width - photo.shape[1]) / 2 + pan * step, (height - len(photo)) / 2
                picture = cv2.warpAffine(photo, matrix, self.size, borderMode=cv2.BORDER_REFLECT)
                left = round(pace * step) % (width - passer.shape[1])
                picture[height - len(passer) :, left : left + passer.shape[1]] = passer
                yield picture
