"""A feature pyramid that marks the middle band of every line and word."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.layers import Residual, convolution, halved

WIDTHS, DEPTHS, MERGED = (16, 32, 48, 80, 128), (1, 2, 2, 2), (16, 32, 64, 128)
"""Channels at each stride, residual layers at each after the first, and channels on the way up."""


class Pyramid(nn.Module):
    """`(batch, 1, height, width)` grey levels, sides in multiples of 32, to three maps at half that size."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = convolution(1, WIDTHS[0], 2, size=4)
        self.down = nn.ModuleList(
            nn.Sequential(convolution(before, width, 2), *(Residual(convolution(width, width)) for _ in range(depth)))
            for (before, width), depth in zip(pairwise(WIDTHS), DEPTHS, strict=True)
        )
        self.across = nn.ModuleList(convolution(a, b, size=1) for a, b in zip(WIDTHS[1:], MERGED[:3], strict=False))
        self.narrow = nn.ModuleList(convolution(a, b, size=1) for a, b in zip(MERGED[1:], MERGED, strict=False))
        self.blend = nn.ModuleList(convolution(width, width) for width in MERGED[:3])
        self.head = nn.Sequential(nn.Conv2d(MERGED[0], 12, 1), nn.PixelShuffle(2))
        self.head[0].bias.data = torch.tensor([-2.5] * 8 + [3.0] * 4)

    def forward(self, pictures: Tensor) -> Tensor:
        with halved(pictures.device):
            features, levels = self.stem(pictures / 64 - 2), []
            for stage in self.down:
                features = stage(features)
                levels.append(features)
            for level in (2, 1, 0):
                coarser = functional.interpolate(self.narrow[level](features), scale_factor=2)
                features = self.blend[level](self.across[level](levels[level]) + coarser)
        return self.head(features.float())


class Published(nn.Sequential):
    """Gives line and word probabilities, and the log of the line height."""

    def forward(self, pictures: Tensor) -> Tensor:
        maps = super().forward(pictures)
        return torch.cat([maps[:, :2].sigmoid(), maps[:, 2:]], 1)
