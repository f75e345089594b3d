"""The `streamtext` command. Each subcommand imports its heavy libraries when it runs, so that help is instant."""

import gc
import logging
import os
import sys

import click

from streamtext.cli.app import app
from streamtext.cli.batch import batch
from streamtext.cli.binarise import binarise
from streamtext.cli.demo import demo
from streamtext.cli.devices import devices
from streamtext.cli.evaluate import evaluate
from streamtext.cli.help import Commands, SectionedCommand
from streamtext.cli.image import image
from streamtext.cli.index import index
from streamtext.cli.ros import ros
from streamtext.cli.run import run
from streamtext.cli.scoreboard import scoreboard
from streamtext.cli.search import search
from streamtext.cli.speak import speak
from streamtext.cli.subtitles import subtitles
from streamtext.cli.supervised import is_supervised, stop_when_input_closes
from streamtext.cli.terminal import prepare_streams, printable
from streamtext.cli.wildcards import expand_file_names
from streamtext.errors import StreamtextError, UsageError
from streamtext.redaction import RedactingStream


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="streamtext")
def streamtext() -> None:
    """Real-time video OCR on an ordinary CPU.

    To work in a browser, start with `streamtext app`.
    """


COMMANDS = app, demo, run, subtitles, scoreboard, speak, ros, index, search, image, binarise, batch, evaluate, devices
for command in COMMANDS:
    streamtext.add_command(expand_file_names(SectionedCommand.of(command)))


def main() -> None:
    # On arrays as small as ours, these libraries' thread pools spend more CPU waiting than they save.
    for variable in ("OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(variable, "1")
    prepare_streams()
    if is_supervised():
        stop_when_input_closes()
    given = [*sys.argv[1:], *(value for name, value in os.environ.items() if name.startswith("STREAMTEXT_"))]
    if sys.stderr:
        sys.stderr = RedactingStream(sys.stderr, given)
    logging.basicConfig(format="streamtext: %(message)s", level=logging.ERROR)
    logging.getLogger("streamtext").setLevel(logging.INFO)
    try:
        streamtext(windows_expand_args=False)
    except StreamtextError as error:
        logging.getLogger(__name__).error(printable(str(error)))
        sys.exit(2 if isinstance(error, UsageError) else 1)
    finally:
        gc.freeze()  # or the interpreter spends its last moments looking for cycles in every library
