"""Train the quick and the wide reader, on the same strips."""

from functools import partial
from itertools import islice

import torch
from torch import Tensor, nn
from torch.nn import functional

from models import packed, training
from models.feed import persistently
from models.reader import network
from models.reader.batches import Batch, accuracy, batches, ctc_loss, letters
from models.reader.samples import REAL, Samples
from models.synthesis.camera import chance


def jittered(strips: Tensor) -> Tensor:
    """Slightly bent and in another light, so that a repeated batch is not the same."""
    count, _, height, width = strips.shape
    same = torch.eye(2, 3, device=strips.device).expand(count, 2, 3)
    grid = functional.affine_grid(same, strips.shape, align_corners=False)
    reach, light = torch.rand(2, count, 1, 1, 1, device=strips.device)
    bend = torch.randn(count, 2, 2, width // 60 + 2, device=strips.device) * reach
    bend = functional.interpolate(bend, (height, width), mode="bilinear", align_corners=True)
    grid = grid + torch.stack([bend[:, 0] * 2.5 / width, bend[:, 1] * 2.2 / height], 3)
    strips = functional.grid_sample(strips, grid, padding_mode="border", align_corners=False)
    return 255 * (strips / 255).clamp(1e-4) ** (1.35 ** (2 * light - 1))


def loss(readers: list[network.StripReader], batch: Batch) -> Tensor:
    strips = jittered(batch[0].float()) if chance(0.7) else batch[0].float()
    return torch.stack([ctc_loss(reader, strips, labels) for reader, labels in zip(readers, batch[1], strict=True)])


def train(run: training.Run, readers: list[network.StripReader], size: int) -> None:
    samples = Samples()
    trials = {name: (packed.crops(name, held_out=True), letters) for name in REAL}
    for make in (samples.subtitle, samples.other_subtitle, samples.column):
        trials[f"drawn {make.__name__}"] = list(islice(persistently(make), size)), str

    def report() -> str:
        scores = {name: [f"{accuracy(reader, *trial):.3f}" for reader in readers] for name, trial in trials.items()}
        return ", ".join(f"{name} {'/'.join(each)}" for name, each in scores.items())

    run.train(partial(batches, samples.draw, readers, size), partial(loss, readers), report)


def main() -> None:
    options = training.arguments(__doc__, batch=400)
    readers = nn.ModuleDict({"reader": network.quick(), "wide-reader": network.wide()})
    run = training.Run(readers, options)
    if not run.finished:
        train(run, list(readers.values()), options.batch)
    for name, reader in readers.items():
        reader.export(options.output / f"{name}.onnx")


if __name__ == "__main__":
    main()
