"""Train the reader of displays: the quick reader's design at a quarter of the size, on colour."""

from functools import partial

from torch import nn

from models import training
from models.displays.samples import Samples, real_meters
from models.packed import Sample
from models.reader import network
from models.reader.batches import accuracy, batches
from models.reader.loss import loss
from streamtext.geometry import resized
from streamtext.recognition.displays import NOT_A_DISPLAY, NUMERALS, PLANES, local_contrast

HEIGHT = 32


def prepared(sample: Sample) -> Sample:
    strip, text = sample
    return local_contrast(resized(strip, strip.shape[1] * HEIGHT / len(strip), HEIGHT)), text


def train(run: training.Run, reader: network.StripReader, size: int) -> None:
    samples = Samples()
    trials = {
        "held-out meters": real_meters(held_out=True),
        "drawn meters": [samples.meter() for _ in range(150)],
        "drawn displays": [samples.display() for _ in range(100)],
        "printed numbers": [(samples.printed_number()[0], NOT_A_DISPLAY) for _ in range(100)],
    }

    def report() -> str:
        return ", ".join(f"{name} {accuracy(reader, list(map(prepared, trials[name]))):.3f}" for name in trials)

    drawn = partial(batches, lambda: prepared(samples.draw()), [reader], size)
    run.train(drawn, partial(loss, [reader], [None]), report)


def main() -> None:
    options = training.arguments(__doc__, batch=30)
    reader = network.quick(NUMERALS + NOT_A_DISPLAY, len(PLANES), (16, 32, 48, 96, 56))
    run = training.Run(nn.ModuleDict({"displays": reader}), options)
    if not run.finished:
        train(run, reader, options.batch)
    reader.export(options.output / "displays.onnx")


if __name__ == "__main__":
    main()
