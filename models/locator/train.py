"""Train the line locator: a small feature pyramid that marks the middle band of every line and word."""

from collections.abc import Iterator
from itertools import pairwise

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from models import training
from models.locator.samples import Samples
from models.training import Residual, convolution

BATCH = 8


class Network(nn.Module):
    """`(batch, 1, height, width)` grey levels, sides in multiples of 32, to three maps at half that size."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = convolution(1, 16, 2, size=4)
        widths, merged = (16, 24, 40, 64, 80), (16, 24, 40, 80)
        self.down = nn.ModuleList(
            nn.Sequential(convolution(before, width, 2), Residual(convolution(width, width)))
            for before, width in pairwise(widths)
        )
        self.across = nn.ModuleList(convolution(a, b, size=1) for a, b in zip(widths[1:], merged[:3], strict=False))
        self.narrow = nn.ModuleList(convolution(a, b, size=1) for a, b in zip(merged[1:], merged, strict=False))
        self.blend = nn.ModuleList(convolution(width, width) for width in merged[:3])
        self.head = nn.Sequential(nn.Conv2d(merged[0], 12, 1), nn.PixelShuffle(2))
        self.head[0].bias.data = torch.tensor([-2.5] * 8 + [3.0] * 4)

    def forward(self, pictures: Tensor) -> Tensor:
        features, levels = self.stem(pictures / 64 - 2), []
        for stage in self.down:
            features = stage(features)
            levels.append(features)
        for level in (2, 1, 0):
            coarser = functional.interpolate(self.narrow[level](features), scale_factor=2)
            features = self.blend[level](self.across[level](levels[level]) + coarser)
        return self.head(features)


class Published(nn.Sequential):
    """Gives line and word probabilities, and the log of the line height."""

    def forward(self, pictures: Tensor) -> Tensor:
        maps = super().forward(pictures)
        return torch.cat([maps[:, :2].sigmoid(), maps[:, 2:]], 1)


def losses(network: Network, samples: Samples) -> Iterator[Tensor]:
    while True:
        pictures, wanted = (
            torch.from_numpy(np.stack(part)) for part in zip(*(samples.draw() for _ in range(BATCH)), strict=True)
        )
        maps = network(pictures[:, None].float().to(memory_format=torch.channels_last)).contiguous()
        logits, bands, log_height, weight = maps[:, :2], wanted[:, :2], wanted[:, 2], wanted[:, 3:]
        said = logits.sigmoid()
        dice = 1 - (2 * (said * bands * weight).sum() + 50) / (((said + bands) * weight).sum() + 50)
        inside = (log_height > 0) * weight[:, 0]
        height_error = ((maps[:, 2] - log_height).abs() * inside).sum() / (inside.sum() + 50)
        yield 4 * functional.binary_cross_entropy_with_logits(logits, bands, weight) + dice + height_error


def main() -> None:
    options = training.arguments(__doc__, "locator", minutes=120)
    cv2.setNumThreads(1)
    network = Network().to(memory_format=torch.channels_last)

    def report() -> str:
        training.export(Published(network), torch.zeros(1, 1, 64, 64), {2: "height", 3: "width"}, options.output)
        return f"wrote {options.output}"

    training.train(network, losses(network, Samples(options.data)), report, options)


if __name__ == "__main__":
    main()
