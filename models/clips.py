"""The ground truth of a generated clip, as benchmarks/scenes and benchmarks/captions write it."""

import json
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from streamtext import Frame, Quad
from streamtext.sources import open_source

RATE = 25  # frames a second


class Labels:
    """Each text of a clip, numbered, and where it is in every frame."""

    def __init__(self, video: Path) -> None:
        stored = json.loads(video.with_suffix(".json").read_text())
        self.kind, self.move = stored["kind"], stored["move"]
        self.name = f"{video.stem} {stored['kind']} {stored['move']}"
        self.texts = [each["text"] for each in stored["texts"]]
        self.replaces = [each["replaces"] for each in stored["texts"]]
        self.cues = stored.get("cues", [])
        """Each has a `start`, an `end`, and the numbers of its `rows`."""
        self.quads = [{n: Quad(*map(tuple, quad)) for n, quad, _ in frame} for frame in stored["frames"]]
        self.shown = np.zeros((len(self.texts), len(self.quads)))
        """The share of each text that shows in each frame."""
        for index, frame in enumerate(stored["frames"]):
            for number, _, share in frame:
                self.shown[number, index] = share
        self.whole = self.shown == 1

    def follows(self, number: int | None, earlier: int) -> bool:
        """Whether that text is the `earlier` one, or came after it in its place."""
        return number is not None and (number == earlier or self.follows(self.replaces[number], earlier))

    def under(self, quad: Quad, index: int) -> int | None:
        """The text that `quad` covers best in that frame, in whole or in part."""
        box = quad.box
        near = ((n, true) for n, true in self.quads[index].items() if box.overlap(true.box))
        covered = [(n, true) for n, true in near if quad.overlap(true) > 0.5 and quad.height < 3 * true.height]
        return max(covered, key=lambda pair: jaccard(quad, pair[1]), default=(None,))[0]

    def all_under(self, quad: Quad, index: int) -> set[int]:
        """The texts that lie in `quad` for the most part. A detector may join neighbours."""
        inside = ((n, true) for n, true in self.quads[index].items() if quad.height < 2 * true.height)
        return {n for n, true in inside if true.length <= 1.2 * quad.length and quad.overlap(true) > 0.7}


def jaccard(quad: Quad, other: Quad) -> float:
    areas = [each.length * each.height for each in (quad, other)]
    shared = quad.overlap(other) * min(areas)
    return shared / (sum(areas) - shared)


def frames_of(video: Path, *, rippled: bool = False) -> Iterator[Frame]:
    """`rippled` letters are still distinct, but hard to read, like those of an ornate font or a dot-matrix display."""
    ripple, noise = None, np.random.default_rng(int(video.stem))
    with open_source(video) as source:
        for frame in source:
            if rippled and ripple is None:
                height, width = frame.luma.shape
                shifts = noise.normal(0, noise.uniform(0.8, 2), (height // 5, width // 5, 2))
                ripple = (cv2.resize(shifts, (width, height)) + np.indices((width, height)).T).astype(np.float32)
            yield (
                Frame.from_array(cv2.remap(frame.bgr, ripple, None, cv2.INTER_LINEAR), frame.time) if rippled else frame
            )


def clips_in(folder: Path) -> Iterator[Path]:
    """The videos that have labels beside them."""
    return (labels.with_suffix(".mp4") for labels in sorted(folder.glob("*.json")))
