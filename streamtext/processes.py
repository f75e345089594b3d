"""Pools of worker processes that each use one core, leave stop signals to their parent, and never outlive it."""

import ctypes
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from typing import Any, TypeVar

T = TypeVar("T")

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1")
MAX_WINDOWS_WORKERS = 61  # ProcessPoolExecutor refuses more there


def usable_cores() -> int:
    """1 in a worker, whose fellows have the other cores."""
    if ProcessPool.is_worker:
        return 1
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def stop_signals() -> list[signal.Signals]:
    """Those that ask a run to end in good order. Under `nohup` a hang-up does not."""
    if sys.platform == "win32":
        return [signal.SIGINT, signal.SIGTERM, signal.SIGBREAK]
    return [signal.SIGINT, signal.SIGTERM, *[signal.SIGHUP] * (signal.getsignal(signal.SIGHUP) != signal.SIG_IGN)]


@contextmanager
def stop_signals_blocked() -> Iterator[None]:
    """A process started in this block inherits the signal mask, so it survives a stop signal even while it starts."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, stop_signals())
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class ProcessPool(ProcessPoolExecutor):
    """Its workers start afresh, since a fork would copy the locks of decoders' and networks' threads.

    They ignore stop signals, which a terminal, `timeout` and systemd send to the whole process group. The parent
    decides: it calls `kill`, or sets `stopping` and collects what they have so far.
    """

    is_worker = False
    """Whether this process belongs to a pool."""
    stopping = ctypes.c_bool(False)
    """A flag in shared memory. The parent sets its pool's `stopping.value`; a worker polls that of the class."""

    def __init__(self, workers: int) -> None:
        context = multiprocessing.get_context("spawn")
        if sys.platform == "win32":
            workers = min(workers, MAX_WINDOWS_WORKERS)
        self.stopping = context.RawValue(ctypes.c_bool, False)  # an Event has a lock, which a killed worker may keep
        with stop_signals_blocked():  # this starts multiprocessing's resource tracker
            super().__init__(workers, context, start_worker, (self.stopping,))

    def submit(self, call: Callable[..., T], /, *arguments: Any, **keywords: Any) -> Future[T]:
        with stop_signals_blocked():
            return super().submit(call, *arguments, **keywords)

    def kill(self) -> None:
        """Abandons the calls that are under way. Python has this as `kill_workers` from 3.14."""
        for process in list((self._processes or {}).values()):
            process.kill()


def start_worker(stopping: ctypes.c_bool) -> None:
    ProcessPool.is_worker, ProcessPool.stopping = True, stopping
    os.environ.update(ONE_THREAD)
    for number in stop_signals():
        signal.signal(number, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


def end_with_parent() -> None:
    """Not by waiting on standard input, which on Windows can deadlock the loading of a library such as SciPy."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def held_log() -> Iterator[list[logging.LogRecord]]:
    """Keeps what is logged, for the parent process to say."""
    logger = logging.getLogger("streamtext")
    logger.addHandler(held := BufferingHandler(capacity=1000))
    logger.propagate = False
    try:
        yield held.buffer
    finally:
        logger.removeHandler(held)
        logger.propagate = True
