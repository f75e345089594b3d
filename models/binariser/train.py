"""Train the network of the `auto` binariser."""

import random
from collections.abc import Iterator, Sequence

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from models import training
from models.binariser.samples import Sample, samples
from models.training import Residual, convolution
from streamtext.binarisation.learnt import COLUMNS, HEIGHT, standardised

SAMPLES, BATCH, WIDEST = 30_000, 24, 160


class Network(nn.Module):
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


def loss(network: Network, batch: Sequence[Sample]) -> Tensor:
    """Strips of a like width are stretched to one; long ones lend a part."""
    width = max(round(batch[len(batch) // 2].strip.shape[1] / COLUMNS), 2) * COLUMNS
    start = random.randint(0, max(width - WIDEST, 0))
    strips, inks = (
        [cv2.resize(plane, (width, HEIGHT))[:, start : start + WIDEST] for plane in planes]
        for planes in zip(*batch, strict=True)
    )
    tones = np.stack([standardised(strip, strip) * random.choices([1, -1], [4, 1])[0] for strip in strips])
    tones = torch.from_numpy(tones)[:, None].to(memory_format=torch.channels_last)
    maps = functional.interpolate(network(tones).contiguous(), scale_factor=2, mode="bilinear")
    cover = (torch.from_numpy(np.stack(inks)) / 128 - 0.4).clamp(0, 1)  # a thin stroke covers no pixel in full
    return functional.binary_cross_entropy_with_logits(maps[:, 0] * tones[:, 0] + maps[:, 1], cover)


def batches(pool: Sequence[Sample]) -> list[Sequence[Sample]]:
    ordered = sorted(pool, key=lambda sample: sample.strip.shape[1] * random.uniform(0.9, 1.1))
    groups = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
    return random.sample(groups, len(groups))


def losses(network: Network, pool: Sequence[Sample]) -> Iterator[Tensor]:
    while True:
        yield from (loss(network, batch) for batch in batches(pool))


def main() -> None:
    options = training.arguments(__doc__, "binariser", minutes=30)
    cv2.setNumThreads(1)
    random.seed(0)
    network, pool = Network().to(memory_format=torch.channels_last), samples(options.data, SAMPLES)
    unseen = batches(pool[:1000])

    def report() -> str:
        training.export(network, torch.zeros(1, 1, HEIGHT, 64), {3: "width"}, options.output)
        return f"unseen loss {np.mean([loss(network, batch).item() for batch in unseen]):.3f}"

    training.train(network, losses(network, pool[1000:]), report, options)


if __name__ == "__main__":
    main()
