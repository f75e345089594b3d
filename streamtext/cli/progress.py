"""Progress bars, for a recording and for a batch."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from tqdm import tqdm
from tqdm.contrib.logging import logging_redirect_tqdm

from streamtext.cli.supervised import is_supervised, report
from streamtext.cli.terminal import printable
from streamtext.event import Result
from streamtext.pipeline.runner import Output
from streamtext.sources import Source

T = TypeVar("T")

REPORT_INTERVAL_SECONDS = 0.25


@contextmanager
def progress_bar(source: Source) -> Iterator[Output]:
    with time_bar(source) as advance:
        yield lambda result: advance(result.frame.time)


@contextmanager
def time_bar(source: Source) -> Iterator[Callable[[float], None]]:
    """Told the time reached, it shows on standard error how far `source` has been read, how fast, and the time left."""
    if is_supervised():
        yield reporter(source)
        return
    began, name = time.monotonic(), printable(source.name)
    name = name if len(name) <= 30 else "…" + name[-29:]
    shape = "{l_bar}{bar}| {remaining} left{postfix}" if source.duration else "{desc}: {n:.0f} s read{postfix}"

    def advance(moment: float) -> None:
        bar.set_postfix_str(f"{moment / max(time.monotonic() - began, 1e-3):.1f}× real time", refresh=False)
        bar.update(min(moment, source.duration or moment) - bar.n)

    bar = tqdm(desc=name, total=source.duration, bar_format=shape, leave=False, dynamic_ncols=True, smoothing=0.05)
    with bar, logging_redirect_tqdm():
        yield advance


def reporter(source: Source) -> Callable[[float], None]:
    """Takes the place of the bar in a job of the start page."""
    due = 0.0

    def advance(moment: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + REPORT_INTERVAL_SECONDS
            report("progress", moment, source.duration or 0)

    return advance


def counting(files: Iterable[T], total: int) -> Iterator[T]:
    """`files`, counted on standard error if that is a terminal."""
    with logging_redirect_tqdm():
        yield from tqdm(files, total=total, unit=" files", leave=False, dynamic_ncols=True, smoothing=0, disable=None)


def above_the_bars(output: Output) -> Output:
    """`output`, which prints events, made to share a terminal with progress bars."""

    def print_events(result: Result) -> None:
        if result.events:
            with tqdm.external_write_mode(sys.stdout):
                output(result)

    return print_events
