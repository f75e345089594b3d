"""`streamtext image`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from streamtext.cli.options import shared_options
from streamtext.cli.terminal import printable
from streamtext.settings import Settings

if TYPE_CHECKING:
    from streamtext.geometry import Image


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="A JSON object for each picture, with boxes and confidence.")
@click.option("--line", is_flag=True, help="Each picture is one line of text.")
@click.option("--explain", type=Path, metavar="DIR", help="Draw each stage of the detector into DIR.")
@shared_options
def image(files: tuple[str, ...], as_json: bool, line: bool, explain: Path | None, settings: Settings) -> None:
    """Read the text in pictures."""
    from streamtext.cli.pictures import each_picture
    from streamtext.frame import Frame
    from streamtext.outputs.pictures import picture_record
    from streamtext.pipeline.stills import PictureReader

    reader = PictureReader(settings)
    for file, picture in each_picture(files):
        frame = Frame.from_array(picture)
        lines = reader.read_line(frame) if line else reader.read(frame)
        if as_json:
            click.echo(json.dumps(picture_record(file, lines)))
        for text in () if as_json else filter(None, (found.text for found in lines)):
            click.echo(printable(f"{file}: {text}" if len(files) > 1 else text))
        if explain:
            save_stages(reader.detector.explain(frame), explain, Path(file).name)


def save_stages(stages: "dict[str, Image]", folder: Path, name: str) -> None:
    from streamtext.outputs.crops import png
    from streamtext.outputs.writing import make_folder, replace_atomically

    make_folder(folder)
    for number, (stage, picture) in enumerate(stages.items(), 1):
        replace_atomically(folder / f"{name}-{number:02}-{stage}.png", png(picture))
