"""Keeps two runs from writing one file."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from streamtext.errors import OutputError


def lock(file: IO[bytes], path: Path, *, shared: bool) -> None:
    """Locks the output `path` until `file` is closed. Windows has only locks that would keep readers out too."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        except BlockingIOError:
            raise in_use(path) from None
        except OSError:  # a network drive may have no locks
            pass


@contextmanager
def claimed(path: Path) -> Iterator[None]:
    """Holds an output for this run, through a hidden lock file beside it.

    The output itself cannot carry the lock: subtitles are written only at the end, and an empty file made at the
    start would pass for a result if the run were killed. A lock file that a killed run leaves stops nobody.
    """
    real = path.resolve()
    lock_path = real.with_name(f".{real.name}.lock")
    with ExitStack() as stack:
        file = None
        with suppress(OSError):  # the folder may be read-only; the output is still locked once it is open
            file = stack.enter_context(lock_path.open("ab"))
        if file:
            lock_exclusively(file, path)
            stack.callback(remove, file, lock_path)
        yield


def lock_exclusively(file: IO[bytes], path: Path) -> None:
    """For a file that nobody reads, and that can therefore be locked on Windows too."""
    if sys.platform == "win32":
        import msvcrt

        try:
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        except PermissionError:
            raise in_use(path) from None
    else:
        lock(file, path, shared=False)


def remove(file: IO[bytes], lock_path: Path) -> None:
    if sys.platform == "win32":  # which deletes no open file; elsewhere, closing first would let a run lock a dead one
        file.close()
    with suppress(OSError):
        lock_path.unlink()


def in_use(path: Path) -> OutputError:
    return OutputError(f"cannot write {path}: another run is writing it")
