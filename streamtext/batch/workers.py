"""Processes that do one file after another, so that models load once and a crash costs only the file that caused it.

Each thread, here or in a Dask worker, has a pool of one process: a larger pool gives up all its calls when one dies.
"""

import multiprocessing.util
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import contextmanager

from streamtext.batch.task import Job, Outcome, Submit
from streamtext.processes import ProcessPool, usable_cores

ATTEMPTS = 2
"""A process may die through no fault of its file, as when memory runs out. Twice is no accident."""

_pools: dict[threading.Thread, ProcessPool] = {}
_lock, _stopped = threading.Lock(), threading.Event()


def do(job: Job, file: str) -> Outcome:
    """For a thread of any executor. It waits while a process of that machine does the work."""
    thread = threading.current_thread()
    multiprocessing.current_process().daemon = False  # Dask's workers are daemons, which may start no processes
    for _ in range(ATTEMPTS):
        try:
            with _lock:
                if _stopped.is_set():
                    return Outcome(failure="the batch was stopped")
                _pools[thread] = _pools.get(thread) or ProcessPool(1)
                future = _pools[thread].submit(work, job, file)
            return future.result()
        except BrokenExecutor:
            with _lock:
                _pools.pop(thread).shutdown()
        except OSError as error:
            return Outcome(failure=f"cannot start a worker: {error.strerror}", hopeless=True)
    return Outcome(failure=f"it crashed its worker {ATTEMPTS} times")


def work(job: Job, file: str) -> Outcome:
    from streamtext.batch.work import outcome_of  # only a worker pays for loading the jobs

    return outcome_of(job, file)


def kill_workers() -> None:
    with _lock:
        _stopped.set()
        for pool in _pools.values():
            pool.kill()


# A Dask worker that is closing waits for its children, before any `atexit` function could end them.
multiprocessing.util.Finalize(None, kill_workers, exitpriority=100)


@contextmanager
def on_this_machine(count: int | None) -> Iterator[Submit]:
    """For calls of `do`, by default with a worker for each core that this process may use."""
    executor = ThreadPoolExecutor(count or usable_cores())
    try:
        yield executor.submit
    finally:
        kill_workers()
        executor.shutdown(cancel_futures=True)
        while _pools:
            _pools.popitem()[1].shutdown()
        _stopped.clear()
