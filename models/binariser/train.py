"""Train the network of the `auto` binariser."""

import random
from collections.abc import Iterator, Sequence
from functools import partial

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from models import training
from models.binariser.samples import InkedStrip, samples
from models.export import export
from models.feed import on_device
from models.layers import Residual, convolution
from streamtext.binarisation.learnt import COLUMNS, HEIGHT, standardised

SAMPLES, UNSEEN, WIDEST = 30_000, 1000, 160


class Thresholder(nn.Module):
    """`(batch, 1, 32, width)` standardised tones to `(batch, 2, 16, width / 2)` gains and offsets."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = convolution(1, 16, 2, size=4)
        self.middle = convolution(16, 16, 2, size=4)
        self.wide = nn.Sequential(convolution(16, 32, 2, size=4), Residual(convolution(32, 32)))
        # Polarity is a fact about the whole line, which no window can settle.
        self.whole = nn.Sequential(nn.Conv2d(32, 32, (4, 1)), nn.ReLU(), nn.AdaptiveAvgPool2d(1), nn.Conv2d(32, 32, 1))
        self.from_wide = nn.Sequential(convolution(32, 32, size=1), convolution(32, 16), nn.Upsample(scale_factor=2))
        self.from_middle = nn.Sequential(Residual(convolution(16, 16)), nn.Upsample(scale_factor=2))
        self.fine = convolution(16, 16)
        self.head = nn.Conv2d(16, 2, 1)

    def forward(self, tones: Tensor) -> Tensor:
        fine = self.stem(tones)
        middle = self.middle(fine)
        wide = self.wide(middle)
        middle = middle + self.from_wide(wide + self.whole(wide))
        return 3 * self.head(self.fine(fine + self.from_middle(middle)))


def batch_of(group: Sequence[InkedStrip]) -> list[Tensor]:
    """Strips of a like width are stretched to one; long ones lend a part."""
    width = max(round(group[len(group) // 2].strip.shape[1] / COLUMNS), 2) * COLUMNS
    start = random.randint(0, max(width - WIDEST, 0))
    strips, inks = (
        [cv2.resize(plane, (width, HEIGHT))[:, start : start + WIDEST] for plane in planes]
        for planes in zip(*group, strict=True)
    )
    tones = np.stack([standardised(strip, strip) * random.choices([1, -1], [4, 1])[0] for strip in strips])
    return [torch.from_numpy(tones)[:, None], torch.from_numpy(np.stack(inks))]


def epoch(pool: Sequence[InkedStrip], size: int) -> Iterator[list[Tensor]]:
    ordered = sorted(pool, key=lambda sample: sample.strip.shape[1] * random.uniform(0.9, 1.1))
    groups = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    return map(batch_of, random.sample(groups, len(groups)))


def loss(network: Thresholder, batch: list[Tensor]) -> Tensor:
    tones, inks = batch
    maps = functional.interpolate(network(tones).contiguous(), scale_factor=2, mode="bilinear")
    cover = (inks / 128 - 0.4).clamp(0, 1)  # a thin stroke covers no pixel in full
    return functional.binary_cross_entropy_with_logits(maps[:, 0] * tones[:, 0] + maps[:, 1], cover)


def train(run: training.Run, network: Thresholder, size: int) -> None:
    pool = samples(SAMPLES)
    unseen = [on_device(batch, run.device) for batch in epoch(pool[:UNSEEN], size)]

    def batches() -> Iterator[list[Tensor]]:
        while True:
            yield from epoch(pool[UNSEEN:], size)

    def report() -> str:
        return f"unseen loss {np.mean([loss(network, batch).item() for batch in unseen]):.3f}"

    run.train(batches, partial(loss, network), report)


def main() -> None:
    options, network = training.arguments(__doc__, batch=24), Thresholder()
    run = training.Run(nn.ModuleDict({"binariser": network}), options)
    if not run.finished:
        train(run, network, options.batch)
    export(network, (1, 1, HEIGHT, 64), {3: "width"}, options.output / "binariser.onnx")


if __name__ == "__main__":
    main()
