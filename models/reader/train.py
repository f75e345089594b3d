"""Train the built-in reader: convolutions, a two-way LSTM and CTC, on grey strips 32 pixels high."""

import random
import re
from collections.abc import Callable, Iterator
from itertools import groupby

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from models import real, training
from models.reader.samples import HEIGHT, Sample, Samples
from models.synthesis.corpus import ALPHABET
from models.training import Residual, convolution
from streamtext.geometry import resized
from streamtext.recognition.lattice import OTHER_SCRIPT
from streamtext.recognition.view import MARGINS

CHARACTERS = ALPHABET + OTHER_SCRIPT  # class 0, the CTC blank, comes before them
BATCH_COLUMNS = 6_000


class Network(nn.Module):
    """`(batch, planes, 32, width)` to `(batch, width / 4, classes)` logits."""

    def __init__(self, characters: str, planes: int, channels: tuple[int, int, int, int, int]) -> None:
        super().__init__()
        self.characters = characters
        fine, middle, coarse, column, memory = channels
        self.stem = convolution(planes, fine, 2, size=4)
        self.body = nn.Sequential(
            convolution(fine, middle, 2),
            Residual(convolution(middle, middle)),
            convolution(middle, coarse, (2, 1)),
            Residual(convolution(coarse, coarse)),
            nn.Conv2d(coarse, column, (4, 1), bias=False),
            nn.BatchNorm2d(column),
            nn.ReLU(inplace=True),
            Residual(nn.Conv2d(column, column, (1, 3), padding=(0, 1), bias=False), nn.BatchNorm2d(column), nn.ReLU()),
        )
        self.context = nn.LSTM(column, memory, batch_first=True, bidirectional=True)
        self.head = nn.Linear(column + 2 * memory, 1 + len(characters))

    def forward(self, strips: Tensor) -> Tensor:
        columns = self.body(self.stem(strips))[:, :, 0].transpose(1, 2)
        return self.head(torch.cat([columns, self.context(columns)[0]], 2))


class GreyNetwork(Network):
    """Takes grey levels as they come, and standardises each strip."""

    def forward(self, strips: Tensor) -> Tensor:
        strips = strips - strips.mean((2, 3), keepdim=True)
        return super().forward(strips / ((strips * strips).mean((2, 3), keepdim=True).sqrt() + 2))


def as_tensor(strips: list[np.ndarray]) -> Tensor:
    """From `(32, width)` or `(32, width, planes)` each, with the planes last in memory."""
    return torch.from_numpy(np.stack([np.atleast_3d(strip) for strip in strips])).permute(0, 3, 1, 2).float()


def batches(draw: Callable[[], Sample]) -> Iterator[list[Sample]]:
    """Strips of a like width go together, so that a little stretching replaces padding."""
    while True:
        pool = sorted((draw() for _ in range(800)), key=lambda sample: sample[0].shape[1])
        columns = np.cumsum([strip.shape[1] + 30 for strip, _ in pool])
        shares = columns * round(columns[-1] / BATCH_COLUMNS) // (columns[-1] + 1)
        groups = [[pool[i] for i in np.flatnonzero(shares == share)] for share in np.unique(shares)]
        yield from random.sample(groups, len(groups))


def losses(network: Network, draw: Callable[[], Sample]) -> Iterator[Tensor]:
    for batch in batches(draw):
        width = -(-batch[len(batch) * 2 // 3][0].shape[1] // 8) * 8
        strips = as_tensor([cv2.resize(strip, (width, HEIGHT)) for strip, _ in batch])
        scores = network(strips).log_softmax(2).transpose(0, 1)
        labels = torch.tensor([1 + network.characters.index(c) for _, text in batch for c in text])
        lengths = [len(scores)] * len(batch), [len(text) for _, text in batch]
        yield nn.functional.ctc_loss(scores, labels, *lengths, reduction="sum", zero_infinity=True) / 250


def accuracy(network: Network, samples: list[Sample], ignored: str) -> float:
    right = 0
    for crop, text in samples:
        strip = resized(crop, max(crop.shape[1] * HEIGHT / len(crop), 16), HEIGHT)
        best = network(as_tensor([strip]))[0].argmax(1).tolist()
        said = "".join(network.characters[index - 1] for index, _ in groupby(best) if index)
        right += re.sub(ignored, "", said.casefold()) == re.sub(ignored, "", text.casefold())
    return right / len(samples)


def main() -> None:
    options = training.arguments(__doc__, "reader", minutes=150)
    cv2.setNumThreads(1)
    network = GreyNetwork(CHARACTERS, 1, (24, 48, 80, 160, 112)).to(memory_format=torch.channels_last)
    held_out = {name: real.crops(options.data / name, held_out=True) for name in ("words", "seven-segment")}
    held_out |= {name: real.line_crops(options.data / name, MARGINS) for name in ("born-digital", "scene")}

    def report() -> str:
        published = nn.Sequential(network, nn.Softmax(2))
        training.export(
            published, torch.zeros(1, 1, HEIGHT, 64), {3: "width"}, options.output, character="\n".join(CHARACTERS)
        )
        ignored = dict.fromkeys(held_out, r"[\W_]") | {"seven-segment": " "}  # a meter's decimal point matters
        return ", ".join(f"{name} {accuracy(network, held_out[name], ignored[name]):.3f}" for name in held_out)

    training.train(network, losses(network, Samples(options.data).draw), report, options)


if __name__ == "__main__":
    main()
