"""Drives runners from the command line: signals, the page, and what the user is told at the end."""

import asyncio
import gc
import logging
import signal
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack, contextmanager
from typing import TYPE_CHECKING

from streamtext.cli.supervised import is_supervised, is_watched, report
from streamtext.cli.terminal import about, printable
from streamtext.errors import SourceError, StreamtextError, UsageError
from streamtext.pipeline.runner import Output, Runner
from streamtext.processes import stop_signals

if TYPE_CHECKING:
    from streamtext.server import Server

log = logging.getLogger(__name__)

SWEEP_INTERVAL = 10.0


async def drive(
    outputs: Mapping[Runner, Sequence[Output]],
    server: "Server | None" = None,
    *,
    progress: bool = True,
    finish: Callable[[], None] = lambda: None,
) -> None:
    """Runs each entered runner into its outputs, and into the page if there is one, until all end or a signal comes.

    A source that fails leaves the others running, and its error is raised once they have ended. With `progress`
    and no page, each recording gets a bar if standard error is a terminal. `finish` is called if all are read to
    their end, while the page is still up.
    """
    loop, interrupted = asyncio.get_running_loop(), asyncio.Event()

    def stop() -> None:
        interrupted.set()
        for runner in outputs:
            runner.stop()

    async def run(runner: Runner, into: Sequence[Output]) -> Exception | None:
        try:
            await runner.run(into)
        except Exception as error:
            if not isinstance(error, SourceError | UsageError):  # such as a region outside this source's picture
                stop()
            elif not all(other.ended for other in outputs) or (server and len(outputs) > 1):
                log.error(about(runner.source.name, error))
                return StreamtextError("not every source was read to its end")
            return error
        if runner.source.live and not interrupted.is_set():
            log.info(printable(f"{runner.source.name} has ended"))
        elif interrupted.is_set() and not (server or runner.source.live):
            return StreamtextError(f"stopped at {runner.time:.1f} s of {runner.source.name}; what was read is kept")
        return None

    async with AsyncExitStack() as stack:
        stack.enter_context(on_signal(lambda: loop.call_soon_threadsafe(stop)))
        if server:
            outputs = {runner: [*into, server.show(runner)] for runner, into in outputs.items()}
            await stack.enter_async_context(server)
            stack.callback(asyncio.create_task(sweep()).cancel)
        if is_supervised() or (progress and is_watched() and not server):
            from streamtext.cli.progress import progress_bar

            outputs = {
                runner: into if runner.source.live else [*into, stack.enter_context(progress_bar(runner.source))]
                for runner, into in outputs.items()
            }
        outcomes = dict(zip(outputs, await asyncio.gather(*map(run, outputs, outputs.values())), strict=True))
        failures = list(filter(None, outcomes.values()))
        for runner in outputs:
            if runner.dropped:
                total = runner.frames + runner.dropped
                log.warning(printable(f"{runner.source.name}: dropped {runner.dropped} of {total} frames to keep up"))
        if not (failures or interrupted.is_set()):
            finish()
        whole = [runner.source for runner, failure in outcomes.items() if not failure]
        if server and whole and not interrupted.is_set() and not any(source.live for source in whole):
            if is_supervised():
                report("finished")
            else:
                log.info("the video has ended; the page stays up until Ctrl-C")
            await interrupted.wait()
        if failures:
            raise min(failures, key=lambda failure: type(failure) is StreamtextError)  # a cause before its effects


async def sweep() -> None:
    """Frees the viewers that have left.

    Each leaves cycles that hold packets and TLS state. Python counts objects, not bytes, and would let them lie for
    hours. Freezing what the start has loaded keeps a collection too short to hold up a frame.
    """
    gc.freeze()
    while True:
        await asyncio.sleep(SWEEP_INTERVAL)
        gc.collect()


@contextmanager
def on_signal(stop: Callable[[], object]) -> Iterator[None]:
    """The first Ctrl-C, SIGTERM or hang-up calls `stop`. A second Ctrl-C ends the process at once."""

    def handle(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        stop()

    before = {number: signal.signal(number, handle) for number in stop_signals()}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
