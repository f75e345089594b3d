"""`streamtext image`."""

import json
import logging
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from streamtext.cli.help import advice_for
from streamtext.cli.options import shared_options
from streamtext.cli.terminal import printable, say_once
from streamtext.settings import Settings

if TYPE_CHECKING:
    from streamtext.event import Word

log = logging.getLogger(__name__)


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print JSON for each file, with boxes and confidence.")
@click.option("--line", is_flag=True, help="Skip detection: each picture is one line of text.")
@click.option("--explain", type=Path, metavar="DIR", help="Draw each stage of the detector into DIR.")
@shared_options
def image(files: tuple[str, ...], as_json: bool, line: bool, explain: Path | None, settings: Settings) -> None:
    """Run OCR on pictures and scanned pages."""
    from streamtext.cli.picture_task import PictureTask, outcomes
    from streamtext.outputs.pictures import omissions, picture_record, picture_rows
    from streamtext.sources.suffixes import is_video_name

    say_once(__name__)
    failed = False
    task = PictureTask(settings, line, explain)
    for file, (pages, warnings, failure) in zip(files, outcomes(task, files), strict=True):
        for message in filter(None, [*warnings, failure]):
            log.warning(printable(message))
        if failure and is_video_name(file):
            log.warning("`image` reads pictures, and this file name looks like a video's. %s", advice_for(file))
        failed |= bool(failure)  # one bad file must not cost the user the rest
        if not pages:
            continue
        if as_json:
            click.echo(json.dumps(picture_record(file, pages)))
            continue
        for row in picture_rows(pages, shown):
            click.echo(f"{printable(file)}: {row}" if len(files) > 1 else row)
        for message in omissions(pages):
            log.warning(printable(f"{file}: {message}"))
    if failed:
        raise SystemExit(1)


def shown(word: "Word") -> str:
    """A person is told of doubt, with a mark that a screen reader says too. A program gets only the text."""
    from streamtext.recognition.recognizer import DOUBTFUL

    text = printable(word.text or "")
    return f"{click.style(text, underline=True)}(?)" if word.confidence < DOUBTFUL and sys.stdout.isatty() else text
