"""Average refined readers with those that they began as (Wortsman et al., 2022), which keeps the best of both."""

import argparse
from itertools import islice
from pathlib import Path

import torch
from torch.optim.swa_utils import update_bn

from models import training
from models.feed import persistently
from models.reader import network
from models.reader.batches import at_height, bucketed
from models.reader.samples import Samples
from models.synthesis.cropping import HEIGHT
from streamtext.inference import WEIGHTS

STRIPS = 2500  # on which the statistics of batch normalisation are measured anew


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoints", type=Path, nargs=2, help="the earlier folder, and the refined one")
    parser.add_argument("--share", type=float, default=0.7, help="of the refined weights")
    parser.add_argument("--output", type=Path, default=WEIGHTS, help="the folder for .onnx files")
    options = parser.parse_args()
    training.seed(0)
    drawn = islice(persistently(Samples().draw), STRIPS)
    batches = [strips.float() for strips, _ in bucketed(drawn, HEIGHT, 64) if len(strips) > 8]
    for name, reader in {"reader": network.quick(), "wide-reader": network.wide()}.items():
        earlier, refined = (torch.load(folder / f"{name}.pt", "cpu") for folder in options.checkpoints)
        reader.load_state_dict(
            {key: torch.lerp(earlier[key].float(), refined[key].float(), options.share) for key in refined}
        )
        update_bn((at_height(strips, reader.height) for strips in batches), reader)
        reader.export(options.output / f"{name}.onnx")


if __name__ == "__main__":
    main()
