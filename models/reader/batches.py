"""Strips and texts as batches for CTC, and a reader's loss and accuracy on them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.feed import persistently
from models.packed import Sample
from models.reader.network import StripReader

WIDTHS = np.array([30, 60, 90, 120, 150, 180, 240, 300, 360, 450, 540, 660])
USUAL_WIDTH = 250
Labels = tuple[Tensor, list[int]]  # the classes of all texts, end to end, and the length of each
Batch = tuple[Tensor, list[Labels]]  # `(count, planes, height, width)` strips, and labels for each reader


def bucketed(samples: Iterable[Sample], height: int, size: int) -> Iterator[tuple[Tensor, list[str]]]:
    """Strips of a like width go together, so that a little stretching replaces padding. Wide ones go in fewer."""

    def stacked(group: list[Sample]) -> tuple[Tensor, list[str]]:
        strips, texts = zip(*group, strict=True)
        return torch.from_numpy(np.stack(list(map(np.atleast_3d, strips)))).permute(0, 3, 1, 2), list(texts)

    waiting = defaultdict(list)
    for strip, text in samples:
        width = int(WIDTHS[np.argmin(np.abs(np.log(WIDTHS / (1.03 * strip.shape[1] * height / len(strip)))))])
        waiting[width].append((cv2.resize(strip, (width, height)), text))
        if len(waiting[width]) >= size * USUAL_WIDTH // (width + 30):
            yield stacked(waiting.pop(width))
    yield from map(stacked, waiting.values())


def batches(draw: Callable[[], Sample], readers: Sequence[StripReader], size: int) -> Iterator[Batch]:
    for strips, texts in bucketed(persistently(draw), max(reader.height for reader in readers), size):
        spelt = [list(map(reader.classes_of, texts)) for reader in readers]
        yield strips, [(torch.tensor([*chain(*each)], dtype=torch.long), list(map(len, each))) for each in spelt]


def at_height(strips: Tensor, height: int) -> Tensor:
    size = height, strips.shape[3] * height // strips.shape[2]
    return strips if strips.shape[2] == height else functional.interpolate(strips, size, mode="bilinear")


def letters(text: str) -> str:
    """Labellers are careless about case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", text.casefold())


def accuracy(reader: StripReader, samples: list[Sample], plain: Callable[[str], str] = str) -> float:
    """The share of strips whose likeliest path spells their text, both being made `plain`."""
    right, device = 0, next(reader.parameters()).device
    for strips, texts in bucketed(samples, reader.height, 100):
        for path, text in zip(reader(strips.to(device).float()).argmax(2).tolist(), texts, strict=True):
            right += plain("".join(reader.characters[n - 1] for n, _ in groupby(path) if n)) == plain(text)
    return right / len(samples)
