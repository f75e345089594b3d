"""Pools of worker processes that each use one core, leave Ctrl-C to their parent, and never outlive it."""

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


def usable_cores() -> int:
    """1 in a worker, whose fellows have the other cores."""
    if ProcessPool.is_worker:
        return 1
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class ProcessPool(ProcessPoolExecutor):
    """Its workers start afresh, since a fork would copy the locks of decoders' and networks' threads."""

    is_worker = False
    """Whether this process belongs to a pool."""

    def __init__(self, workers: int) -> None:
        super().__init__(workers, multiprocessing.get_context("spawn"), start_worker)

    def submit(self, call: Callable[..., T], /, *arguments: Any, **keywords: Any) -> Future[T]:
        if sys.platform == "win32":
            return super().submit(call, *arguments, **keywords)
        # A worker that starts now inherits the mask, and so is deaf to Ctrl-C even before `start_worker`.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return super().submit(call, *arguments, **keywords)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)

    def kill(self) -> None:
        """Abandons the calls that are under way. Python has this as `kill_workers` from 3.14."""
        for process in list((self._processes or {}).values()):
            process.kill()


def start_worker() -> None:
    ProcessPool.is_worker = True
    os.environ.update(ONE_THREAD)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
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
