"""`streamtext binarise`."""

import logging
from pathlib import Path
from typing import get_args

import click

from streamtext.binarisation import MethodName
from streamtext.cli.options import overwrite_option
from streamtext.cli.terminal import printable
from streamtext.errors import SourceError

log = logging.getLogger(__name__)


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("-o", "--output", "folder", metavar="DIR", required=True, type=Path, help="The folder for the masks.")
@click.option("--method", type=click.Choice(get_args(MethodName), False), default="auto", help="auto by default.")
@overwrite_option
def binarise(files: tuple[str, ...], folder: Path, method: MethodName, overwrite: bool) -> None:
    """Binarise crops of text lines: black text on white.

    Each FILE gives DIR/<stem>.png.
    """
    from streamtext import binarisation
    from streamtext.outputs.crops import png
    from streamtext.outputs.destinations import Destinations, counted
    from streamtext.outputs.kinds import MASK
    from streamtext.outputs.writing import make_folder, replace_atomically
    from streamtext.sources.stills import load_picture

    masks = {file: folder / f"{Path(file).stem}.png" for file in files}
    make_folder(folder)
    destinations = Destinations(inputs=map(Path, files), overwrite=overwrite)
    for mask in masks.values():
        destinations.reserve(mask, MASK)
    failures = 0
    for file, mask in masks.items():
        try:
            replace_atomically(mask, png(binarisation.binarise(load_picture(file), method)))
        except SourceError as error:  # one bad file must not cost the user the rest
            log.error(printable(str(error)))
            failures += 1
    if written := len(masks) - failures:
        log.info(printable(f"{counted(written, 'mask')} written to {folder}"))
    if failures:
        raise SystemExit(1)
