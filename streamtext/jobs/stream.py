"""A job as an iterator. The source opens at the first step, and closes at the last or on leaving a `with` block."""

from abc import abstractmethod
from collections.abc import Generator, Iterator
from typing import Self, TypeVar

from streamtext.errors import UsageError
from streamtext.pipeline.core import Core
from streamtext.pipeline.runner import Runner
from streamtext.settings import Settings
from streamtext.sources import Source

T = TypeVar("T")


class JobStream(Iterator[T]):
    """Whoever has outputs of their own, such as a page, drives `runner` instead of iterating."""

    def __init__(self, source: Source, settings: Settings, core: Core, real_time: bool) -> None:
        self.runner = Runner(source, settings, real_time=real_time, core=core)
        self._items = self._run()

    def __next__(self) -> T:
        return next(self._items)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._items.close()

    @abstractmethod
    def _run(self) -> Generator[T]: ...


def breaks_in(runner: Runner) -> Iterator[bool]:
    """For each result, whether the frames have stopped: at the end, or because a stream was lost."""
    last = None
    with runner:
        for result in runner:
            yield result.frame is last
            last = result.frame


def require_reader(settings: Settings, job: str) -> None:
    if settings.reader == "none":
        raise UsageError(f"{job} needs a reader, and --reader is none")
