"""`streamtext search`."""

import csv
import json
import logging
import sys
from contextlib import ExitStack
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from streamtext.cli.options import PATH
from streamtext.cli.serving import open_server, serving_options
from streamtext.cli.supervised import is_supervised, report
from streamtext.cli.terminal import printable
from streamtext.errors import UsageError

if TYPE_CHECKING:
    from streamtext.jobs.search.entry import Hit
    from streamtext.server import Server

log = logging.getLogger(__name__)

CSV_COLUMNS = ("source", "start", "end", "text", "confidence", "match", "captured")
FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r")

index_option = click.option(
    "--index",
    "index_file",
    metavar="FILE",
    type=PATH,
    envvar="STREAMTEXT_INDEX",
    help="The index; else the one in the user's data folder.",
)


@click.command()
@click.argument("words", nargs=-1)
@index_option
@click.option("--json", "as_json", is_flag=True, help="Print each hit as a line of JSON.")
@click.option("--csv", "as_csv", is_flag=True, help="Print the hits as CSV.")
@click.option("--limit", metavar="N", type=click.IntRange(0), default=100, help="The most hits: 100, or 0 for all.")
@click.option("--serve", is_flag=True, help="Search in a browser, and play each hit.")
@serving_options
def search(
    words: tuple[str, ...],
    index_file: Path | None,
    as_json: bool,
    as_csv: bool,
    limit: int,
    serve: bool,
    **serving: Any,
) -> None:
    """Find where and when WORDS were on screen.

    It searches what `streamtext index` has read.
    """
    from streamtext.jobs.search import query
    from streamtext.jobs.search.store import index_path

    if as_json + as_csv + serve > 1:
        raise UsageError("choose one of --json, --csv and --serve")
    if serve:
        with ExitStack() as stack:
            serve_search(open_server(stack, serving), index_path(index_file), " ".join(words))
        return
    if not words:
        raise UsageError("give the words to search for, or --serve")
    hits = query.search(" ".join(words), index_file, limit=limit or None)
    if as_csv:
        print_csv(hits)
    else:
        for hit in hits:
            print(json.dumps(hit.to_dict(), ensure_ascii=False) if as_json else line_for(hit))
    if not hits:
        log.info("nothing matches")
    elif len(hits) == limit:
        log.info("there may be more than these %d hits; --limit 0 gives all", limit)


def line_for(hit: "Hit") -> str:
    """With the match in colour on a terminal, and else in brackets."""
    from streamtext.matching import marked

    parts = [printable(part.replace("\n", " ")) for part in marked(hit.text, hit.spans)]
    parts[1::2] = [
        click.style(part, "green", bold=True) if sys.stdout.isatty() else f"[{part}]" for part in parts[1::2]
    ]
    time = f"{datetime.fromtimestamp(hit.captured):%F %T}" if hit.captured else timedelta(seconds=int(hit.start))
    return f"{printable(hit.source)}  {time}  {''.join(parts)}"


def print_csv(hits: list["Hit"]) -> None:
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(CSV_COLUMNS)
    for hit in hits:
        record = hit.to_dict()
        table.writerow(inert(record.get(column)) for column in CSV_COLUMNS)


def inert(cell: object) -> object:
    """A text that neither a spreadsheet nor a terminal will run."""
    if not isinstance(cell, str):
        return cell
    return "'" * cell.lstrip().startswith(FORMULA_SIGNS) + printable(cell)


def serve_search(server: "Server", path: Path, words: str = "") -> None:
    """Serves the search page, which opens with `words`, until a signal comes."""
    import asyncio

    from streamtext.cli.session import on_signal
    from streamtext.jobs.search.store import Index
    from streamtext.server.search import SearchPage

    async def serve() -> None:
        loop, interrupted = asyncio.get_running_loop(), asyncio.Event()
        with on_signal(lambda: loop.call_soon_threadsafe(interrupted.set)):
            async with server:
                if is_supervised():
                    report("finished")
                await interrupted.wait()

    with Index(path) as index:
        SearchPage(index, words).add_to(server)
        asyncio.run(serve())
