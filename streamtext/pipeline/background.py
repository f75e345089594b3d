"""Slow work that is done on the spot for a file, and on another thread for a live source."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any, TypeVar

T = TypeVar("T")


class BackgroundTask:
    """One piece of work at a time. Its result is always delivered on the caller's thread."""

    def __init__(self, executor: Executor | None) -> None:
        self._executor = executor
        self._running: tuple[Future[Any], Callable[[Any], None]] | None = None

    @property
    def pending(self) -> bool:
        return self._running is not None

    def start(self, work: Callable[[], T], deliver: Callable[[T], None]) -> None:
        if self._executor is None:
            deliver(work())
        else:
            self._running = self._executor.submit(work), deliver

    def collect(self, *, wait: bool = False) -> bool:
        """Deliver the result if it is ready, and say whether it was."""
        if self._running is None or not (wait or self._running[0].done()):
            return False
        (future, deliver), self._running = self._running, None
        deliver(future.result())
        return True
