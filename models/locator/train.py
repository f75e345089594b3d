"""Train the line locator."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from models import training
from models.export import export
from models.feed import persistently
from models.locator.network import Published, Pyramid
from models.locator.samples import Samples
from models.synthesis.camera import chance

LEVELS = 50  # to the unit, when the maps travel as bytes


def batches(samples: Samples, size: int) -> Iterator[list[Tensor]]:
    drawn = persistently(samples.draw)
    while True:
        pictures, wanted = zip(*islice(drawn, size), strict=True)
        levels = [cv2.convertScaleAbs(maps.reshape(len(maps), -1), alpha=LEVELS).reshape(maps.shape) for maps in wanted]
        yield [torch.from_numpy(np.stack(pictures)), torch.from_numpy(np.stack(levels))]


def relit(pictures: Tensor) -> Tensor:
    """So that a repeated batch is not the same."""
    gamma, gain, inverted, noise = torch.rand(4, len(pictures), 1, 1, 1, device=pictures.device)
    pictures = (pictures / 255) ** (1.4 ** (2 * gamma - 1)) * (1 - 0.5 * gain**3)
    pictures = torch.where(inverted < 0.1, 1 - pictures, pictures) + torch.randn_like(pictures) * noise**4 * 0.02
    return pictures * 255


def map_loss(maps: Tensor, wanted: Tensor) -> Tensor:
    logits, bands, log_height = maps[:, :2], wanted[:, :2], wanted[:, 2]
    weight = torch.stack([wanted[:, 3], wanted[:, 3] * wanted[:, 4]], 1)
    said = logits.sigmoid()
    dice = 1 - (2 * (said * bands * weight).sum() + 50) / (((said + bands) * weight).sum() + 50)
    inside = (log_height > 0) * weight[:, 0]
    height_error = ((maps[:, 2] - log_height).abs() * inside).sum() / (inside.sum() + 50)
    return 4 * functional.binary_cross_entropy_with_logits(logits, bands, weight) + dice + height_error


def loss(network: Pyramid, batch: list[Tensor]) -> Tensor:
    pictures, wanted = batch[0][:, None].float(), batch[1] / LEVELS
    pictures = (relit(pictures) if chance(0.7) else pictures).contiguous(memory_format=torch.channels_last)
    return map_loss(network(pictures).contiguous(), wanted)


def main() -> None:
    options, network = training.arguments(__doc__, batch=64), Pyramid()
    run = training.Run(nn.ModuleDict({"locator": network}), options)
    if not run.finished:
        samples = Samples()
        unseen = [part.to(run.device) for part in next(batches(Samples(held_out=True), 4 * options.batch))]

        def report() -> str:
            return f"held-out loss {map_loss(network(unseen[0][:, None].float()), unseen[1] / LEVELS):.3f}"

        run.train(partial(batches, samples, options.batch), partial(loss, network), report)
    export(Published(network), (1, 1, 64, 64), {2: "height", 3: "width"}, options.output / "locator.onnx")


if __name__ == "__main__":
    main()
