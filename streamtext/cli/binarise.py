"""`streamtext binarise`."""

import logging
from pathlib import Path
from typing import get_args

import click

from streamtext.binarisation import MethodName
from streamtext.cli.terminal import printable
from streamtext.errors import SourceError

logger = logging.getLogger(__name__)


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=Path)
@click.option("-o", "--output", "folder", metavar="DIR", required=True, type=Path, help="Gets <stem>.png for each.")
@click.option("--method", type=click.Choice(get_args(MethodName), False), default="auto", show_default=True)
def binarise(files: tuple[Path, ...], folder: Path, method: MethodName) -> None:
    """Turn pictures of one line of text each into black text on white."""
    import cv2

    from streamtext import binarisation
    from streamtext.outputs.destinations import check_destinations, writing
    from streamtext.sources.stills import load_picture

    destinations, failed = {file: folder / f"{file.stem}.png" for file in files}, False
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    check_destinations(destinations.values(), files)
    for file, destination in destinations.items():
        try:
            mask = binarisation.binarise(load_picture(file), method)
        except SourceError as error:  # one bad file must not cost the user the rest
            logger.error(printable(str(error)))
            failed = True
            continue
        with writing(destination):
            destination.write_bytes(cv2.imencode(".png", mask)[1])
    if failed:
        raise SystemExit(1)
