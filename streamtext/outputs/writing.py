"""Puts bytes on disk whole or not at all, and words the failures. Where they may go is for `destinations` to say."""

import errno
import io
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from streamtext.errors import OutputError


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


def is_stream(path: Path) -> bool:
    """A pipe, a device, or a name such as /dev/stdout for what the shell has opened: written to, and never replaced."""
    return path.as_posix().startswith(("/dev/std", "/dev/fd/")) or (path.exists() and not path.is_file())


def fresh_name(path: Path) -> Path:
    """The first of v.mkv, v.2.mkv, v.3.mkv and so on that names nothing yet."""
    names = (path.with_stem(f"{path.stem}.{number}") if number > 1 else path for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def copy_access(earlier: Path, new: Path) -> None:
    """Call it while `new` is still empty: what takes the place of a private file is private too."""
    with suppress(OSError):  # there is no earlier file, or its owner is not ours to give
        shutil.copymode(earlier, new)
        if sys.platform != "win32":
            os.chown(new, earlier.stat().st_uid, earlier.stat().st_gid)


def replace_atomically(path: Path, content: str | bytes, *, like: Path | None = None) -> None:
    """Readers, and whoever comes after a crash, find either the old file or the whole new one.

    It has the permissions of the old one, or of the file that it is to be `like`.
    """
    data = content.encode() if isinstance(content, str) else content
    with writing(path):
        if is_stream(path):
            path.write_bytes(data)
            return
        target = path.resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}.part")
        try:
            with draft.open("wb") as file:
                copy_access(like or target, draft)
                file.write(data)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


class RecordFile(io.FileIO):
    """Unbuffered, so a reader sees each write at once and a kill loses none. A write that fails is taken back."""

    def write(self, record: Any, /) -> int:
        done = 0
        with writing("standard output" if isinstance(self.name, int) else self.name):
            try:
                while done < len(record):
                    done += super().write(record[done:]) or 0
            except OSError as error:
                if sys.platform == "win32" and error.errno == errno.EINVAL:  # its word for a pipe without a reader
                    raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
                if done and self.seekable():
                    self.truncate(self.seek(-done, os.SEEK_CUR))
                raise
        return done


def standard_output() -> RecordFile:
    return RecordFile(sys.stdout.fileno(), "w", closefd=False)
