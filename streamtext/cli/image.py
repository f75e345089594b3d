"""`streamtext image`."""

import json
from pathlib import Path

import click

from streamtext.cli.options import shared_options
from streamtext.settings import Settings


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True)
@shared_options
def image(files: tuple[Path, ...], as_json: bool, settings: Settings) -> None:
    """Read the text in pictures."""
    import numpy as np
    from PIL import Image

    from streamtext.detection import create_detector
    from streamtext.event import Line, Word
    from streamtext.frame import Frame

    detector = create_detector(settings.detector)
    for file in files:
        found = detector.detect(Frame.from_array(np.array(Image.open(file).convert("RGB"))[..., ::-1]))
        lines = [
            Line(quad=d.quad, text=None, confidence=d.score, words=tuple(Word(w, None) for w in d.words)) for d in found
        ]
        click.echo(json.dumps({"file": str(file), "lines": [line.to_dict() for line in lines]}))
