"""`streamtext binarise`."""

from pathlib import Path
from typing import get_args

import click

from streamtext.binarisation import MethodName


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("-o", "--output", "folder", metavar="DIR", required=True, type=Path, help="Gets <stem>.png for each.")
@click.option("--method", type=click.Choice(get_args(MethodName), False), default="auto", help="How strokes are found.")
def binarise(files: tuple[str, ...], folder: Path, method: MethodName) -> None:
    """Turn pictures of one line of text into black on white."""
    from streamtext import binarisation
    from streamtext.cli.pictures import each_picture
    from streamtext.outputs.crops import png
    from streamtext.outputs.destinations import check_destinations, make_folder, replace_atomically

    destinations = {file: folder / f"{Path(file).stem}.png" for file in files}
    make_folder(folder)
    check_destinations(destinations.values(), map(Path, files))
    for file, picture in each_picture(destinations):
        replace_atomically(destinations[file], png(binarisation.binarise(picture, method)))
