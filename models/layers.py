"""The parts that the networks share."""

import torch
from torch import Tensor, nn


def halved(device: torch.device) -> torch.autocast:
    """bfloat16 on a GPU. Most CPUs only emulate it."""
    return torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda")


def convolution(inputs: int, outputs: int, stride: int | tuple[int, int] = 1, size: int = 3) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Sequential):
    def forward(self, features: Tensor) -> Tensor:
        return features + super().forward(features)
