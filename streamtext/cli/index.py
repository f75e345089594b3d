"""`streamtext index`."""

import logging
import signal
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from msgspec.structs import replace

from streamtext.cli.batch import carry_out
from streamtext.cli.options import scheduler_option, shared_options
from streamtext.cli.search import index_option, serve_search
from streamtext.cli.serving import open_server, serving_options
from streamtext.cli.supervised import is_watched
from streamtext.cli.terminal import about, printable
from streamtext.errors import StreamtextError, UsageError
from streamtext.settings import Settings

if TYPE_CHECKING:
    from streamtext.batch.indexing import IndexRunner

log = logging.getLogger(__name__)


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@index_option
@click.option("--prune", is_flag=True, help="Drop every missing file under PATH, even if its disk is unplugged.")
@click.option("--serve", is_flag=True, help="Afterwards, serve the search page.")
@click.option("--workers", metavar="N", type=click.IntRange(1), help="Processes on this machine; else one a core.")
@scheduler_option
@serving_options
@shared_options
def index(
    paths: tuple[str, ...],
    index_file: Path | None,
    prune: bool,
    serve: bool,
    workers: int | None,
    scheduler: str | None,
    settings: Settings,
    **serving: Any,
) -> None:
    """Index the text in videos, for `streamtext search`.

    A PATH is a file, or a folder at any depth. Call it again to resume, or to add what is new or has changed.
    """
    from streamtext.batch.indexing import IndexRunner
    from streamtext.jobs.search.store import Index, index_path
    from streamtext.processes import stop_signals

    if workers and scheduler:
        raise UsageError("--workers cannot go with --scheduler, whose cluster has workers of its own")
    settings, path = replace(settings, models=settings.models and settings.models.resolve()), index_path(index_file)
    for number in stop_signals():  # a script's background job starts with SIGINT ignored
        signal.signal(number, signal.default_int_handler)
    with ExitStack() as stack:
        server = open_server(stack, serving) if serve else None
        with Index(path, create=True) as store:
            runner = IndexRunner(store, paths, settings, prune=prune)
            if len(runner.to_do) == 1 and not (runner.settled or scheduler):
                index_here(runner, *runner.to_do)
            else:
                carry_out(runner, workers, scheduler)
            log.info(printable(f"texts in {path}: {store.count()}"))
        if server:
            serve_search(server, path)


def index_here(runner: "IndexRunner", file: str) -> None:
    """A single file needs no worker, and its progress can be shown in seconds."""
    from streamtext.batch.work import index as read
    from streamtext.cli.progress import time_bar
    from streamtext.sources import open_source

    try:
        with ExitStack() as stack:
            progress = stack.enter_context(time_bar(stack.enter_context(open_source(file)))) if is_watched() else id
            word, message = runner.save(file, read(runner.job, file, progress))
    except KeyboardInterrupt:
        raise StreamtextError(f"stopped before the end of {file}, which is not indexed") from None
    if word == "failed":
        raise StreamtextError(about(file, message))
