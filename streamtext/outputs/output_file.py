"""One named output, from its first byte to the moment at which it may take the place of an earlier file."""

import filecmp
import logging
import os
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from streamtext.errors import OutputError
from streamtext.outputs.kinds import LOG, Kind, is_live_log
from streamtext.outputs.locks import lock
from streamtext.outputs.writing import RecordFile, copy_access, fresh_name, is_stream, standard_output, writing

log = logging.getLogger(__name__)


class OutputFile:
    """`path` None is standard output. Nothing is touched before `open` or the first `write`.

    Where there is an earlier file, a live run adds to it or takes a fresh name. A run on a recording writes beside it,
    as film.partial.srt, and `settle` puts that in its place. With `overwrite` the earlier file is simply emptied.
    """

    def __init__(self, path: Path | None, kind: Kind, is_live: Callable[[], bool], overwrite: bool) -> None:
        self.path = path
        self.has_content = False
        """Whether the run found anything to put in it. The writer sets this."""
        self._kind, self._is_live, self._overwrite = kind, is_live, overwrite
        self._file: RecordFile | None = None
        self._beside: Path | None = None
        self._created: Path | None = None
        self._opened = ExitStack()

    def open(self) -> RecordFile:
        """Its `name` is where the bytes go."""
        if self._file is None:
            with writing(self.path):
                self._file = self._open(self.path) if self.path else standard_output()
        return self._file

    def write(self, record: bytes) -> None:
        self.open().write(record)

    def earlier(self) -> bytes:
        """What the first write will come after."""
        file = self.open()
        with writing(file.name):
            return Path(file.name).read_bytes() if self.path and not is_stream(self.path) else b""

    def settle(self, *, complete: bool) -> str | None:
        """Closes the file. If an earlier one still stands in its place, says why."""
        with writing(self.path):
            self._opened.close()  # first, because Windows renames no file that is open
            if self._created and not (complete or self.has_content):  # it would pass for a video without text
                self._created.unlink(missing_ok=True)
            if not (self.path and (beside := self._beside)):
                return None
            if complete and (self.has_content or filecmp.cmp(beside, self.path, shallow=False)):
                beside.replace(self.path.resolve())
                return None
            if self.has_content:
                return f"{self.path} is left as it was; what was read is in {beside}"
            beside.unlink()
        return f"nothing was found, so {self.path} is left as it was" + "; --overwrite empties it" * complete

    def _open(self, path: Path) -> RecordFile:
        if is_stream(path):
            return self._opened.enter_context(RecordFile(path, "a"))
        live, is_new = self._is_live(), not path.exists()
        # Every write goes to the end, wherever another run or logrotate has left that.
        file = self._opened.enter_context(RecordFile(path, "a+"))
        lock(file, path, shared=live and self._kind.shared and not self._overwrite)
        if is_new or self._overwrite or not path.stat().st_size:
            self._created = path if is_new and not live else None
            if self._overwrite:
                file.truncate(0)
            return file
        if live and self._kind.grows:
            file.seek(-1, os.SEEK_END)
            file.write(b"" if file.read(1) == b"\n" else b"\n")
            return file
        if live:
            other = fresh_name(path)
            log.info("%s is kept; this run writes %s", path, other)
        elif self._kind is LOG and is_live_log(path):
            raise OutputError(f"will not write to {path}: it is the record of a live run; --overwrite replaces it")
        else:
            real = path.resolve() if path.is_symlink() else path
            other = self._beside = fresh_name(real.with_name(f"{real.stem}.partial{path.suffix}"))
        file = self._opened.enter_context(RecordFile(other, "x"))
        copy_access(path, other)
        return file
