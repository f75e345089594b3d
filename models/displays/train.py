"""Train the reader of displays: the built-in reader's design at under a third of the size, on colour."""

import cv2
import torch
from torch import nn

from models import training
from models.displays.samples import Samples, real_meters
from models.reader.samples import HEIGHT, Sample
from models.reader.train import Network, accuracy, losses
from streamtext.recognition.displays import NOT_A_DISPLAY, NUMERALS, PLANES, local_contrast


def prepared(sample: Sample) -> Sample:
    return local_contrast(sample[0]), sample[1]


def main() -> None:
    options = training.arguments(__doc__, "displays", minutes=30)
    cv2.setNumThreads(1)
    network = Network(NUMERALS + NOT_A_DISPLAY, len(PLANES), (16, 32, 48, 96, 56)).to(memory_format=torch.channels_last)
    samples = Samples(options.data)
    trials = {
        "held-out meters": real_meters(options.data, held_out=True),
        "drawn meters": [samples.meter() for _ in range(150)],
        "drawn displays": [samples.display() for _ in range(100)],
        "printed numbers": [(samples.printed_number()[0], NOT_A_DISPLAY) for _ in range(100)],
    }

    def report() -> str:
        example = torch.zeros(1, len(PLANES), HEIGHT, 64)
        training.export(nn.Sequential(network, nn.Softmax(2)), example, {3: "width"}, options.output)
        return ", ".join(f"{name} {accuracy(network, [*map(prepared, trials[name])], ' '):.3f}" for name in trials)

    training.train(network, losses(network, lambda: prepared(samples.draw())), report, options)


if __name__ == "__main__":
    main()
