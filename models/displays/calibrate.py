"""Fit the confidence of the reader of displays, and show what it gains on displays and costs on print."""

import argparse
import random
import re
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from models import real
from models.displays.samples import Samples, real_meters
from models.reader.samples import Sample
from streamtext.geometry import Box, straightened
from streamtext.pipeline.readers import create_cascade
from streamtext.recognition.cascade import Cascade
from streamtext.recognition.displays import NUMERALS, DisplayReader, shows_display
from streamtext.recognition.fusion import DIGITS
from streamtext.recognition.readers import BuiltinReader, log_odds
from streamtext.recognition.view import MARGINS
from streamtext.settings import Settings


def displays(data: Path, drawn: Samples) -> dict[str, list[Sample]]:
    return {
        "held-out meters": real_meters(data, held_out=True),
        "drawn meters": [drawn.meter() for _ in range(300)],
        "drawn displays": [drawn.display() for _ in range(300)],
    }


def print_(data: Path, drawn: Samples) -> dict[str, list[Sample]]:
    """Lines of letters are labelled as empty. Too few real numbers are held out, so those are training pictures."""
    lines = [line for name in ("born-digital", "scene") for line in real.line_crops(data / name, MARGINS)]
    words = [(page, word) for page, line in drawn.printed.lines for word in line if DIGITS.fullmatch(word.text)]
    return {
        "real printed numbers": [(straightened(page, w.box.quad.padded(*MARGINS)), w.text) for page, w in words],
        "drawn printed numbers": [n for _ in range(350) if DIGITS.fullmatch((n := drawn.printed_number())[1])],
        "held-out lines of letters": [(crop, "") for crop, text in lines if not re.search(r"\d", text)],
    }


def is_right(cascade: Cascade, sample: Sample) -> bool:
    """Where there is no number, a doubtful one is no fault."""
    strip, text = sample
    reading = cascade.read(cascade.look_at_strip(strip, Box.of(strip).quad))
    return (reading.text or "").replace(" ", "") == text.replace(" ", "") or (not text and reading.confidence < 0.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the training sets")
    data = parser.parse_args().data
    random.seed(0)
    drawn, reader = Samples(data), DisplayReader()
    with_it = create_cascade(Settings(reader="builtin", charset=NUMERALS))
    without = Cascade(with_it.grammar, BuiltinReader())
    shown = displays(data, drawn)
    for name, samples in (shown | print_(data, drawn)).items():
        before, after = (np.mean([is_right(cascade, sample) for sample in samples]) for cascade in (without, with_it))
        taken = np.mean([shows_display(reader.read(strip)) for strip, _ in samples])
        print(f"{name}: {len(samples)}, {taken:.1%} taken for displays, right {before:.3f} without, {after:.3f} with")
    read = [(reader.read(strip), text) for samples in shown.values() for strip, text in samples]
    odds = [[log_odds(lattice.log_likelihood(lattice.best()))] for lattice, _ in read]
    fit = LogisticRegression().fit(odds, [lattice.best() == text for lattice, text in read])
    print(f"slope {fit.coef_[0, 0]:.2f}, offset {fit.intercept_[0]:.2f}")


if __name__ == "__main__":
    main()
