"""Fit streamtext/weights/reading.npz. Each part builds on those before it, so fit them in order."""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from models.perceptron import store
from models.reading import choice, lines
from models.reading.cache import readers
from models.reading.pictures import detections, pictures
from models.reading.strips import strips
from streamtext.recognition.recognizer import Recognizer

FILE, PARTS = "reading.npz", ("choice", "extent", "text")
SEED, COUNT = 1, 500


def recognizer_of(models: Path, *, accurate: bool, charset: str | None = None) -> Recognizer:
    quick, wide, displays, ppocr = readers(models).values()
    return Recognizer(
        choice.grammar_for(charset), quick, wide, lambda: ppocr if accurate else None, charset and displays
    )


def fit_choice(models: Path) -> None:
    labelled, panel_readers = strips(SEED, COUNT), readers(models)
    weights: dict[str, NDArray[np.float64]] = {}
    for panel in choice.PANELS:
        examples = list(choice.examples(panel, labelled, panel_readers))
        weights["+".join(panel)] = choice.fit(examples)
        print("+".join(panel), len(examples), "words", flush=True)
    store(FILE, weights)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, help="the folder of public sets that models.gather was given")
    parser.add_argument("models", type=Path, help="the folder that holds the PP-OCRv6 reader")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    if "choice" in options.parts:
        fit_choice(options.models)
    if options.parts == ["choice"]:
        return
    found = list(zip(pictures(options.sets, SEED, COUNT), detections(options.sets, SEED, COUNT), strict=True))
    builtin, auto = (recognizer_of(options.models, accurate=accurate) for accurate in (False, True))
    if "extent" in options.parts:
        rows, overhangs = lines.ends(builtin, found)
        levels = lines.UNUSUAL, 0.5, 1 - lines.UNUSUAL
        store(
            FILE,
            lines.fit("extent", rows)
            | {f"overhang.{side}": np.quantile(seen, levels) for side, seen in overhangs.items()},
        )
        print("extent", len(rows), "characters,", sum(row.truth for row in rows), "of their line", flush=True)
    if "text" in options.parts:
        store(FILE, lines.fit("text", rows := list(lines.texts(builtin, auto, found))))
        print("text", len(rows), "readings,", sum(row.truth for row in rows), "worth reporting")


if __name__ == "__main__":
    main()
