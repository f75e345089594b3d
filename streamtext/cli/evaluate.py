"""`streamtext evaluate`."""

import json
import time
from pathlib import Path
from typing import get_args

import click

from streamtext.settings import DetectorName, Settings


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--detector", type=click.Choice(get_args(DetectorName), False), help="The detector to score.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as a JSON object.")
def evaluate(folder: Path, detector: DetectorName | None, as_json: bool) -> None:
    """Score a text detector on labelled pictures, by DetEval.

    FOLDER holds each picture NAME.jpg beside gt_NAME.txt, which has a row for each word: left, top, right, bottom,
    "word".
    """
    from tqdm import tqdm

    from streamtext.detection import create_detector
    from streamtext.errors import UsageError
    from streamtext.evaluation.deteval import Tally, match, reported_boxes
    from streamtext.evaluation.icdar import labelled_pictures
    from streamtext.frame import Frame
    from streamtext.sources.stills import load_picture

    labelled = labelled_pictures(folder)
    if not any(labelled.values()):
        raise UsageError(f'{folder} has no picture beside a gt_NAME.txt with rows of left, top, right, bottom, "word"')
    finder, tallies, seconds = create_detector(Settings.load(detector=detector).detector, still=True), [], 0.0
    for picture, words in tqdm(labelled.items(), unit="picture", leave=False, disable=None):
        frame, started = Frame.from_array(load_picture(picture)), time.process_time()
        found = finder.detect(frame)
        seconds += time.process_time() - started
        tallies.append(match([word.box for word in words], reported_boxes(found)))
    total, milliseconds = Tally.total(tallies), round(1000 * seconds / len(labelled), 1)
    if as_json:
        scores = {name: round(getattr(total, name), 4) for name in ("precision", "recall", "f")}
        click.echo(json.dumps({**scores, "pictures": len(labelled), "words": total.words, "cpu_ms": milliseconds}))
    else:
        click.echo(f"{total}  ({len(labelled)} pictures, {total.words} words, {milliseconds} CPU ms a picture)")
