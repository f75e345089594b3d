"""The readers' design: convolutions down to one row, a two-way LSTM, and a class for each column."""

import math
import re
from pathlib import Path

import torch
from torch import Tensor, nn

from models.export import export
from models.layers import Residual, convolution, halved
from models.synthesis.cropping import HEIGHT
from models.synthesis.scripts import ALPHABET, LATIN, OTHER_SCRIPT


class StripReader(nn.Module):
    """`(batch, planes, height, width)` to `(batch, columns, classes)` logits. Class 0 is the CTC blank."""

    def __init__(
        self, characters: str, height: int, stem: nn.Sequential, body: nn.Sequential, memory: int, head: nn.Module
    ) -> None:
        super().__init__()
        self.characters, self.height, self.planes = characters, height, stem[0].in_channels
        self._classes = {character: number for number, character in enumerate(characters, 1)}
        self.stem, self.body = stem, body
        self.context = nn.LSTM(body[-1][0].out_channels, memory, batch_first=True, bidirectional=True)
        self.head = head

    def classes_of(self, text: str) -> list[int]:
        """A run of characters that this reader lacks, with the marks and spaces in it, is one OTHER_SCRIPT."""
        known = "".join(character if character in self._classes else OTHER_SCRIPT for character in text)
        return [self._classes[c] for c in re.sub(f"{OTHER_SCRIPT}[^A-Za-z0-9]*{OTHER_SCRIPT}", OTHER_SCRIPT, known)]

    def forward(self, strips: Tensor) -> Tensor:
        if self.planes == 1:  # grey levels come as they are; colour planes come standardised
            strips = strips - strips.mean((2, 3), keepdim=True)
            strips = strips / ((strips * strips).mean((2, 3), keepdim=True).sqrt() + 2)
        with halved(strips.device):
            columns = self.body(self.stem(strips))[:, :, 0].transpose(1, 2)
        columns = columns.float()
        return self.head(torch.cat([columns, self.context(columns)[0]], 2))

    def favour(self, character: str, odds: float) -> None:
        """Multiplies the odds of `character` in every column."""
        *_, last_layer = self.head.modules()
        last_layer.bias.data[self._classes[character]] += math.log(odds)

    def export(self, path: Path) -> None:
        shape = 1, self.planes, self.height, 96
        export(nn.Sequential(self, nn.Softmax(2)), shape, {3: "width"}, path, character="\n".join(self.characters))


def across(channels: int) -> Residual:
    layer = nn.Conv2d(channels, channels, (1, 3), padding=(0, 1), bias=False)
    return Residual(layer, nn.BatchNorm2d(channels), nn.ReLU())


def flattening(inputs: int, outputs: int, rows: int) -> tuple[nn.Module, ...]:
    return nn.Conv2d(inputs, outputs, (rows, 1), bias=False), nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)


def quick(
    characters: str = LATIN + OTHER_SCRIPT, planes: int = 1, channels: tuple[int, ...] = (24, 48, 80, 160, 112)
) -> StripReader:
    """32 pixels high, with a column every 4."""
    fine, middle, coarse, column, memory = channels
    body = nn.Sequential(
        convolution(fine, middle, 2),
        Residual(convolution(middle, middle)),
        convolution(middle, coarse, (2, 1)),
        Residual(convolution(coarse, coarse)),
        *flattening(coarse, column, 4),
        across(column),
    )
    head = nn.Linear(column + 2 * memory, 1 + len(characters))
    return StripReader(characters, 32, convolution(planes, fine, 2, size=4), body, memory, head)


def wide() -> StripReader:
    """40 pixels high, with a column every 6. Its many classes are reached through a narrow layer."""
    body = nn.Sequential(
        nn.Conv2d(32, 64, (3, 5), (2, 3), 1, bias=False),
        nn.BatchNorm2d(64),
        nn.ReLU(inplace=True),
        *(Residual(convolution(64, 64)) for _ in range(2)),
        convolution(64, 128, (2, 1)),
        *(Residual(convolution(128, 128)) for _ in range(3)),
        *flattening(128, 256, 5),
        across(256),
        across(256),
    )
    head = nn.Sequential(nn.Linear(512, 128), nn.Linear(128, len(ALPHABET) + 2))
    head[1].bias.data[0], head[1].bias.data[1:96] = 9, 3  # or the first thousand steps go on learning what is common
    return StripReader(ALPHABET + OTHER_SCRIPT, HEIGHT, convolution(1, 32, 2, size=4), body, 128, head)
