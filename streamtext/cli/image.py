"""`streamtext image`."""

import json
import logging
from pathlib import Path
from typing import TYPE_CHECKING

import click

from streamtext.cli.options import shared_options
from streamtext.cli.terminal import printable
from streamtext.errors import OutputError, SourceError
from streamtext.settings import Settings

if TYPE_CHECKING:
    from streamtext.geometry import Image

logger = logging.getLogger(__name__)


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="A JSON object for each picture, with boxes and confidence.")
@click.option("--line", is_flag=True, help="Each picture is one line of text.")
@click.option("--explain", type=Path, metavar="DIR", help="Draw each stage of the detector into DIR.")
@shared_options
def image(files: tuple[str, ...], as_json: bool, line: bool, explain: Path | None, settings: Settings) -> None:
    """Read the text in pictures."""
    from streamtext.frame import Frame
    from streamtext.pipeline.stills import PictureReader
    from streamtext.sources.stills import load_picture

    reader, failed = PictureReader(settings), False
    for file in files:
        try:
            frame = Frame.from_array(load_picture(Path(file)))
        except SourceError as error:  # one bad file must not cost the user the rest
            logger.error(printable(str(error)))
            failed = True
            continue
        lines = reader.read_line(frame) if line else reader.read(frame)
        if as_json:
            click.echo(json.dumps({"file": file, "lines": [found.to_dict() for found in lines]}))
        for text in () if as_json else filter(None, (found.text for found in lines)):
            click.echo(printable(f"{file}: {text}" if len(files) > 1 else text))
        if explain:
            save_stages(reader.detector.explain(frame), explain, Path(file).name)
    if failed:
        raise SystemExit(1)


def save_stages(stages: "dict[str, Image]", folder: Path, name: str) -> None:
    import cv2

    try:
        folder.mkdir(parents=True, exist_ok=True)
        for number, (stage, picture) in enumerate(stages.items(), 1):
            (folder / f"{name}-{number:02}-{stage}.png").write_bytes(cv2.imencode(".png", picture)[1])
    except OSError as error:
        raise OutputError(f"cannot write to {folder}: {error.strerror}") from None
