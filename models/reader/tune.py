"""Fine-tune the quick recognizer on a folder of your own line crops, for `--models`."""

import random
import tempfile
import unicodedata
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from torch import nn

from models import restore, training
from models.packed import Sample
from models.quantise import quantise
from models.reader import network
from models.reader.batches import WIDTHS, accuracy, batches
from models.reader.loss import Teacher, jittered_loss
from models.reader.samples import Samples
from models.synthesis import camera
from models.synthesis.cropping import framed
from streamtext.binarisation.learnt import tone_of
from streamtext.errors import StreamtextError
from streamtext.geometry import Box
from streamtext.inference import WEIGHTS
from streamtext.recognition.readers import QUICK_FILE, at_height
from streamtext.sources.stills import load_picture

HEIGHT, COLUMN_PIXELS = 32, 4
MAX_CROP_HEIGHTS = WIDTHS[-1] // HEIGHT
HELD_OUT_EVERY = 10
QUANTISING_CROPS = 200


def labelled_crops(folder: Path) -> list[Sample]:
    """The crops that `labels.tsv` lists, a file name and its text to a row, in the grey that the recognizer sees."""
    listing, crops = folder / "labels.tsv", []
    for number, row in enumerate(listing.read_text("utf-8-sig").splitlines(), 1):
        if not row.strip():
            continue
        name, tab, text = row.partition("\t")
        if not tab:
            raise ValueError(f"{listing}, row {number}: a tab must stand between the file name and the text")
        crop = tone_of(load_picture(folder / name))
        if crop.shape[1] > MAX_CROP_HEIGHTS * len(crop):
            raise ValueError(f"{folder / name} is over {MAX_CROP_HEIGHTS} times as long as it is high: cut it in two")
        crops.append((crop, " ".join(unicodedata.normalize("NFC", text).split())))
    if len(crops) < HELD_OUT_EVERY:
        raise ValueError(f"{listing} lists {len(crops)} crops, and at least {HELD_OUT_EVERY} are needed")
    return crops


def augmented(crops: list[Sample]) -> Sample:
    """One of `crops`, cut and degraded anew."""
    crop, text = random.choice(crops)
    strip = framed(crop, Box.of(crop), cv2.BORDER_REPLICATE, wobble=0.2, loose=0.5, rows=HEIGHT)
    return Samples.seen(strip.astype(np.float32), random.uniform(0.6, 1), 0.5), text


def with_replay(draw: Callable[[], Sample], share: float) -> Callable[[], Sample]:
    """`draw`, with that `share` of the usual training samples among its own."""
    if not share:
        return draw
    usual = Samples(other_scripts=0.3)
    return lambda: usual.draw() if camera.chance(share) else draw()


def main() -> None:
    parser = training.parser_of(__doc__, batch=16)
    parser.add_argument("crops", type=Path, help="a folder of line crops and their labels.tsv")
    parser.add_argument("--replay", type=float, default=0, help="the share of samples from the gathered data")
    parser.set_defaults(start_from=WEIGHTS, rate=3e-4, every=100, output=Path("build/tuned"), checkpoints=None)
    options = training.parse(parser)
    start = options.start_from / QUICK_FILE
    try:
        crops, known = labelled_crops(options.crops), restore.Weights(start).characters
    except (OSError, ValueError, StreamtextError) as error:
        raise SystemExit(str(error)) from None
    held_out = crops[::HELD_OUT_EVERY]
    del crops[::HELD_OUT_EVERY]
    unknown = sorted({character for _, text in crops for character in text} - set(known))
    reader = network.quick(known + "".join(unknown))

    def report() -> str:
        return f"{accuracy(reader, held_out):.3f} of {len(held_out)} held-out crops exact"

    with tempfile.TemporaryDirectory() as scratch:
        options.checkpoints = options.checkpoints or Path(scratch)
        run = training.Run(nn.ModuleDict({"reader": reader}), options)
        reader.eval()
        print(f"step {run.step}, {report()}; new characters: {' '.join(unknown) or 'none'}", flush=True)
        draw = with_replay(partial(augmented, crops), options.replay)
        if not run.finished:
            loss = partial(jittered_loss, [reader], [Teacher(start, reader)])
            run.train(partial(batches, draw, [reader], options.batch), loss, report)
    reader.export(path := options.output / QUICK_FILE)
    strips = (at_height(draw()[0], HEIGHT, COLUMN_PIXELS) for _ in range(QUANTISING_CROPS))
    quantise(path, [strip.astype(np.float32)[None, None] for strip in strips])


if __name__ == "__main__":
    main()
