"""Train the quick and the wide reader, on the same strips."""

from functools import partial
from itertools import islice
from pathlib import Path

from torch import nn

from models import packed, training
from models.feed import persistently
from models.reader import network
from models.reader.batches import accuracy, batches, letters
from models.reader.loss import Teacher, jittered_loss
from models.reader.samples import REAL, Samples

DESIGNS = {"reader": network.quick, "wide-reader": network.wide}
DRAWN_TRIALS = 400  # strips of each kind, in a report


def train(run: training.Run, readers: dict[str, network.StripReader]) -> None:
    options, students = run.options, list(readers.values())
    samples = Samples(other_scripts=1 if "wide-reader" in readers else 0.3)
    teachers = [options.teacher and Teacher(options.teacher / f"{name}.onnx", readers[name]) for name in readers]
    trials = {name: (packed.crops(name, held_out=True), letters) for name in REAL}
    for make in (samples.exact, samples.subtitle, samples.other_subtitle, samples.column):
        trials[f"drawn {make.__name__}"] = list(islice(persistently(make), DRAWN_TRIALS)), str

    def report() -> str:
        scores = {name: [f"{accuracy(reader, *trial):.3f}" for reader in students] for name, trial in trials.items()}
        return ", ".join(f"{name} {'/'.join(each)}" for name, each in scores.items())

    run.train(
        partial(batches, samples.draw, students, options.batch), partial(jittered_loss, students, teachers), report
    )


def main() -> None:
    parser = training.parser_of(__doc__, batch=400)
    parser.add_argument("--only", choices=DESIGNS, help="train one of the two")
    parser.add_argument("--teacher", type=Path, help="a folder of .onnx files whose right answers are to be kept")
    parser.add_argument("--space-odds", type=float, default=1, help="multiplies the odds of a space in the files")
    options = training.parse(parser)
    readers = {name: design() for name, design in DESIGNS.items() if options.only in (None, name)}
    run = training.Run(nn.ModuleDict(readers), options)
    if not run.finished:
        train(run, readers)
    for name, reader in readers.items():
        reader.favour(" ", options.space_odds)
        reader.export(options.output / f"{name}.onnx")


if __name__ == "__main__":
    main()
