"""Fit the odds that a located line is text, from the locator's score and the built-in reader's answer."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from models import real
from models.locator.samples import Samples
from models.synthesis.camera import shrunk
from streamtext.detection.locator import Locator
from streamtext.frame import Frame
from streamtext.geometry import Box, Image, Quad
from streamtext.pipeline.readers import create_cascade
from streamtext.recognition import text_probability
from streamtext.settings import Settings


def pictures(data: Path) -> Iterator[tuple[Image, list[Quad]]]:
    """Held-out pages, freshly drawn text, and photographs without any, enlarged as video shows such things."""
    for name in ("born-digital", "scene"):
        for page in real.pages(data / name, held_out=True):
            yield page.picture, [Box.around(word.box for word in line).quad for line in page.lines]
    samples = Samples(data)
    for _ in range(300):
        picture, lines = samples.drawn()
        yield picture, [line.quad for line in lines]
    for photo in samples.photos:
        yield shrunk(photo[::-1], 1.5), []  # upside down, as the locator never saw them


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the training sets")
    locator, cascade = Locator(still=True), create_cascade(Settings(reader="builtin"))
    clues, truths = [], []
    for picture, lines in pictures(parser.parse_args().data):
        for quad, score, _ in locator.detect(frame := Frame(picture)):
            if text_probability.text_probability(reading := cascade.read(cascade.look(frame, quad)), score):
                clues.append(text_probability.clues(reading, score))
                truths.append(any(quad.overlap(line) > 0.5 for line in lines))
    fit = LogisticRegression(fit_intercept=False, C=10).fit(clues, truths)
    print("weights", tuple(fit.coef_[0].round(2).tolist()))
    odds, is_text = fit.predict_proba(clues)[:, 1], np.array(truths)
    for level in (text_probability.HOPELESS, text_probability.LIKELY, text_probability.OBVIOUS):
        print(f"from {level}: {np.mean(odds[is_text] >= level):.1%} of {is_text.sum()} lines are kept,", end=" ")
        print(f"and {np.sum(odds[~is_text] >= level)} of {np.sum(~is_text)} false ones")


if __name__ == "__main__":
    main()
