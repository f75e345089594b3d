"""The one owner of a command's output files.

A finished run on a recording may replace the output that the user named. Without `overwrite` nothing else is destroyed:
not a live record, not a good file by an empty or partial one, and not a file of another kind. An input never is.
"""

import logging
import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Protocol, Self

from streamtext.errors import OutputError, UsageError
from streamtext.outputs.kinds import Kind
from streamtext.outputs.locks import claimed
from streamtext.outputs.output_file import OutputFile
from streamtext.outputs.writing import is_stream, writing
from streamtext.sources import Source

log = logging.getLogger(__name__)


class Pending(Protocol):
    def settle(self, *, complete: bool) -> str | None:
        """Puts what was written in its final place, or says why an earlier output stays there."""


class Destinations:
    """Name every output before the work starts, so that a mistake shows at once, and call `finish` when it is done.

    `inputs` are the files that the command reads beside its `sources`. Leaving the `with` block without `finish` keeps
    what was written, and every earlier file too.
    """

    def __init__(self, sources: Sequence[Source] = (), inputs: Iterable[Path] = (), *, overwrite: bool = False) -> None:
        self.overwrite, self.complete = overwrite, False
        self.writers = ExitStack()
        """Whatever has more to write at the end. It is closed before the files are."""
        self.pending: list[Pending] = []
        self.summaries: list[Callable[[], str | None]] = []
        """Each says what was written, if anything was. They are logged at the end, unless the run has failed."""
        self._sources = sources
        self._exclusive: list[Path] = []
        self._claims = ExitStack()
        inputs = [*inputs, *(file for source in sources for file in source.files())]
        self._taken = {identity(path): "it is an input" for path in inputs}

    def is_live(self) -> bool:
        """Of a web address, that is known only once it has been opened."""
        return any(source.live for source in self._sources)

    def check(self, path: Path, kind: Kind | None = None) -> None:
        """Raises unless `path` can be written without harm to an input, another output or a file of another kind."""
        with writing(path):
            if cause := self._taken.get(identity(path)):
                raise UsageError(f"will not write to {path}: {cause}")
            if path.is_dir():
                raise OutputError(f"cannot write {path}: it is a folder")
            if not path.parent.is_dir():
                raise OutputError(f"cannot write {path}: there is no folder {path.parent}")
            if not os.access(path if path.exists() else path.parent, os.W_OK):
                raise OutputError(f"cannot write {path}: permission denied")
            is_at_stake = not self.overwrite and not is_stream(path) and path.exists() and path.stat().st_size
            if kind and is_at_stake and not kind.recognises(path):
                raise UsageError(f"will not write to {path}: it is not {kind.name}; --overwrite replaces it")

    def reserve(self, path: Path, kind: Kind | None = None) -> None:
        """For a file that the caller will give to `replace_atomically`."""
        self.check(path, kind)
        self._taken[identity(path)] = "another output goes there"

    def file(self, path: Path | None, kind: Kind) -> OutputFile:
        """None is standard output."""
        if path:
            self.reserve(path, kind)
            if not (kind.shared or is_stream(path)):
                self._exclusive.append(path)
        self.pending.append(file := OutputFile(path, kind, self.is_live, self.overwrite))
        return file

    def written(self, what: str, file: OutputFile) -> str | None:
        """A summary that says where `file` has ended up. None if it was printed, or was not made."""
        if not (file.path and (self.complete or file.has_content)):
            return None
        is_renamed = file.has_content and self.is_live()  # to keep an earlier run's file
        return f"{what} written to {file.open().name if is_renamed else file.path}"

    def finish(self) -> None:
        """The sources have been read to their end, so the outputs may replace earlier ones."""
        self.complete = True
        self.writers.close()
        self._settle(complete=True, failing=False)

    def __enter__(self) -> Self:
        """Raises if another run is to write one of the files named so far."""
        with ExitStack() as claims:
            for path in self._exclusive:
                claims.enter_context(claimed(path))
            self._claims = claims.pop_all()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            self.writers.close()
        except BaseException as error:
            failure = error
            raise
        finally:
            self._settle(complete=False, failing=bool(failure))

    def _settle(self, *, complete: bool, failing: bool) -> None:
        """A script would take an earlier file for this run's, so leaving one in place is a failure."""
        pending, self.pending = self.pending, []
        with self._claims:
            notes = [note for output in pending if (note := output.settle(complete=complete))]
        for note in notes if failing else notes[:-1]:
            log.warning(note)
        if notes and not failing:
            raise OutputError(notes[-1])
        summaries, self.summaries = self.summaries, []
        for summarise in () if failing else summaries:
            if summary := summarise():
                log.info(summary)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def identity(path: Path) -> object:
    """Equal for two names of one file, links included."""
    try:
        status = path.stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino
