"""`streamtext binarise`."""

from pathlib import Path
from typing import get_args

import click

from streamtext.binarisation import MethodName
from streamtext.cli.options import overwrite_option


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("-o", "--output", "folder", metavar="DIR", required=True, type=Path, help="Gets <stem>.png for each.")
@click.option("--method", type=click.Choice(get_args(MethodName), False), default="auto", help="How strokes are found.")
@overwrite_option
def binarise(files: tuple[str, ...], folder: Path, method: MethodName, overwrite: bool) -> None:
    """Turn pictures of one line of text into black on white."""
    from streamtext import binarisation
    from streamtext.cli.pictures import each_picture
    from streamtext.outputs.crops import png
    from streamtext.outputs.destinations import Destinations
    from streamtext.outputs.kinds import MASK
    from streamtext.outputs.writing import make_folder, replace_atomically

    masks = {file: folder / f"{Path(file).stem}.png" for file in files}
    make_folder(folder)
    destinations = Destinations(inputs=map(Path, files), overwrite=overwrite)
    for mask in masks.values():
        destinations.reserve(mask, MASK)
    for file, picture in each_picture(masks):
        replace_atomically(masks[file], png(binarisation.binarise(picture, method)))
