"""Checks where results are to go before anything is written, and words the failures to write."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from streamtext.errors import OutputError, UsageError


def check_destinations(files: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Raises unless each of `files` can be written without harm to an input or to another of them."""
    taken = {identity(path): "it is an input" for path in inputs}
    for file in files:
        with writing(file):
            if cause := taken.get(identity(file)):
                raise UsageError(f"will not write to {file}: {cause}")
            taken[identity(file)] = "another output goes there"
            if file.is_dir():
                raise OutputError(f"cannot write {file}: it is a folder")
            if not file.parent.is_dir():
                raise OutputError(f"cannot write {file}: there is no folder {file.parent}")
            if not os.access(file if file.exists() else file.parent, os.W_OK):
                raise OutputError(f"cannot write {file}: permission denied")


def identity(path: Path) -> object:
    """Equal for two names of one file, links included."""
    try:
        status = path.stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino


@contextmanager
def writing(destination: object) -> Iterator[None]:
    """Turns a failure to write, such as a full disk, into one line. A closed pipe is no failure, and passes."""
    try:
        yield
    except (BrokenPipeError, OutputError):
        raise
    except OSError as error:
        raise OutputError(f"cannot write {destination}: {error.strerror}") from None


def make_folder(folder: Path) -> None:
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)


def replace_atomically(path: Path, content: str | bytes) -> None:
    """Readers, and whoever comes after a crash, find either the old file or the whole new one."""
    data = content.encode() if isinstance(content, str) else content
    with writing(path):
        if path.exists() and not path.is_file():  # a pipe or a device is written to, never replaced
            path.write_bytes(data)
            return
        target = path.resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}.part")
        try:
            draft.write_bytes(data)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
