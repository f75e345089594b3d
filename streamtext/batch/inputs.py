"""Finds the files that a batch is to read in the folders that it is given."""

import logging
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from streamtext.errors import SourceError
from streamtext.sources.bag import is_bag
from streamtext.sources.folder import STILLS, natural_order
from streamtext.sources.suffixes import VIDEO_SUFFIXES

log = logging.getLogger(__name__)


def with_folders_expanded(
    names: Iterable[str], *, pictures: bool, output_folder: Path, unreadable: list[SourceError] | None = None
) -> list[str]:
    """`names`, with each folder replaced by the videos in it, at any depth, or by the `pictures`.

    A folder with none stays as it is: for a video job it may be a sequence of pictures, or a ROS bag.
    One that cannot be opened raises, unless there is a list to take the `unreadable`.
    """
    suffixes, kind = ((*STILLS, ".gif"), "pictures") if pictures else (VIDEO_SUFFIXES, "videos")
    expanded = []
    for name in names:
        is_folder = os.path.isdir(name) and not is_bag(name)  # noqa: PTH112 (Path.is_dir raises on a long URL)
        files = list(files_under(Path(name), output_folder.resolve(), unreadable)) if is_folder else []
        wanted = [str(file) for file in files if file.suffix.lower() in suffixes]
        if 0 < len(wanted) < len(files):
            log.info("%r: files skipped, as they are not named like %s: %d", name, kind, len(files) - len(wanted))
        expanded += wanted or [name]
    return list(dict.fromkeys(expanded))


def files_under(folder: Path, skipped: Path, unreadable: list[SourceError] | None) -> Iterator[Path]:
    """In natural order, without hidden files, the `skipped` folder, or links to folders, which may form a loop."""
    try:
        entries = sorted((entry for entry in folder.iterdir() if not entry.name.startswith(".")), key=natural_order)
    except OSError as error:
        failure = SourceError(f"cannot open {folder}: {error.strerror}")
        if unreadable is None:
            raise failure from None
        unreadable.append(failure)
        return
    for entry in entries:
        if not entry.is_dir():
            yield entry
        elif not entry.is_symlink() and entry.resolve() != skipped:
            yield from files_under(entry, skipped, unreadable)
