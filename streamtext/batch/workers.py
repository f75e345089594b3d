"""Processes that do one file after another, so that models load once and a crash costs only the file that caused it.

The same processes do the work on this machine and under the threads of a Dask worker.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from streamtext.batch.task import Job, Outcome, Submit

ATTEMPTS = 2
"""A process may die through no fault of its file, as when memory runs out. Twice is no accident."""
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1")


class Worker:
    """A process that ends when its input closes, and so never outlives this one."""

    def __init__(self) -> None:
        # A job brings all its settings, so that it gives the same result on any machine.
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("STREAMTEXT_")}
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "streamtext.cli.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=inherited | ONE_THREAD,
            start_new_session=True,  # Ctrl-C is for the batch to handle
        )

    def do(self, job: Job, file: str) -> Outcome | None:
        """None if the process has died."""
        assert self.process.stdin and self.process.stdout
        try:
            pickle.dump((job, file), self.process.stdin)
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            return None

    def close(self) -> str:
        """Says how the process ended."""
        with suppress(OSError), self.process:
            self.process.kill()
        status = self.process.wait()
        return (status < 0 and signal.strsignal(-status)) or f"exit status {status}"


class Workers:
    """As many processes as there are threads that call `do` at once."""

    def __init__(self) -> None:
        self._idle: list[Worker] = []
        self._all: set[Worker] = set()
        self._lock, self._closed = threading.Lock(), False

    def do(self, job: Job, file: str) -> Outcome:
        for attempt in range(ATTEMPTS):
            with self._lock:
                if self._closed:
                    return Outcome(failure="the batch was stopped")
                # An idle process may be dead too, so the second attempt gets a new one.
                self._all.add(worker := self._idle.pop() if self._idle and not attempt else Worker())
            outcome = worker.do(job, file)
            with self._lock:
                if outcome:
                    self._idle.append(worker)
                    return outcome
                self._all.remove(worker)
            ending = worker.close()
        return Outcome(failure=f"it crashed its worker {ATTEMPTS} times ({ending})")

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._all:
                worker.process.kill()


_workers = Workers()


def do(job: Job, file: str) -> Outcome:
    """For a thread of any executor, here or on a cluster. It waits while a process of that machine does the work."""
    try:
        return _workers.do(job, file)
    except OSError as error:
        return Outcome(failure=f"cannot start a worker: {error.strerror}", hopeless=True)


@contextmanager
def on_this_machine(count: int | None) -> Iterator[Submit]:
    """For calls of `do`, by default with a worker for each core that this process may use."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    executor = ThreadPoolExecutor(count or cores)
    try:
        yield executor.submit
    finally:
        _workers.close()
        executor.shutdown(cancel_futures=True)
