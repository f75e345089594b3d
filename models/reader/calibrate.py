"""Fit each reader's confidence on pictures that it was not trained on, and show what the cascade gains."""

import argparse
import re
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from models import real
from models.reader.samples import Sample, Samples
from streamtext.geometry import Box
from streamtext.pipeline.readers import create_cascade
from streamtext.recognition.lattice import OTHER_SCRIPT
from streamtext.recognition.readers import log_odds
from streamtext.recognition.view import MARGINS
from streamtext.settings import Settings


def is_right(said: str | None, text: str) -> bool:
    """The labels are careless about punctuation and spaces, but not about letters and their case."""
    return re.sub(r"[\W_]", "", said or "") == re.sub(r"[\W_]", "", text)


def held_out(data: Path) -> dict[str, list[Sample]]:
    drawn = Samples(data)
    sets = {name: real.colour_crops(data / name, held_out=True) for name in ("words", "seven-segment")}
    sets |= {name: real.line_crops(data / name, MARGINS) for name in ("born-digital", "scene")}
    return sets | {"drawn": [sample for _ in range(200) if OTHER_SCRIPT not in (sample := drawn.latin())[1]]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the training sets")
    parser.add_argument("models", type=Path, help="the folder that holds the PP-OCRv6 reader")
    options = parser.parse_args()
    cascade, rows = create_cascade(Settings(models=options.models)), []
    for name, samples in held_out(options.data).items():
        right, reviewed = [], 0
        for strip, text in samples:
            view = cascade.look_at_strip(strip, Box.of(strip).quad)
            assert view.hypothesis
            hypotheses = [view.hypothesis, cascade.second_pass(view)]
            rows.append(
                [
                    (log_odds(hypothesis.support(hypothesis.text)), is_right(hypothesis.text, text))
                    for hypothesis in hypotheses
                ]
            )
            alone = cascade.conclude(hypotheses[:1], len(strip))
            reviewed += (review := cascade.wants_second_pass(alone))
            answer = cascade.conclude(hypotheses, len(strip)) if review else alone
            right.append([is_right(said.text, text) for said in (*hypotheses, answer)])
        builtin, ppocr, both = np.mean(right, 0)
        print(
            f"{name}: builtin {builtin:.3f}, ppocr {ppocr:.3f}, cascade {both:.3f} "
            f"with {reviewed / len(samples):.0%} reviewed"
        )
    for name, pairs in zip(("builtin", "ppocr"), np.array(rows).transpose(1, 0, 2), strict=True):
        fit = LogisticRegression().fit(pairs[:, :1], pairs[:, 1])
        print(f"{name}: slope {fit.coef_[0, 0]:.2f}, offset {fit.intercept_[0]:.2f}")


if __name__ == "__main__":
    main()
