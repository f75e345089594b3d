"""Fills an index from files. Workers read them, and this process alone writes, one transaction for each file."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from streamtext.batch.folder import Disposition
from streamtext.batch.inputs import with_folders_expanded
from streamtext.batch.ledger import stamp_of
from streamtext.batch.runner import outcomes
from streamtext.batch.task import Job, Outcome, Submit
from streamtext.errors import SourceError, StreamtextError
from streamtext.jobs.search.store import Index, index_path
from streamtext.jobs.stream import require_reader
from streamtext.redaction import without_secrets
from streamtext.settings import Settings
from streamtext.sources import open_source

log = logging.getLogger(__name__)

SETTINGS_THAT_MATTER = ("detector", "reader", "stride", "region", "language", "charset", "pattern", "words")

AnyPath = str | os.PathLike[str]


class IndexRunner:
    """Finds which videos in `paths` are new, changed or deleted. It has the attributes of a `BatchRunner`."""

    def __init__(self, index: Index, paths: Sequence[str], settings: Settings, *, prune: bool = False) -> None:
        require_reader(settings, "index")
        self.job, self._index, self._stamps = Job("index", "db", settings, Path.cwd()), index, index.stamps()
        self.settled: dict[str, Disposition] = {}
        self.to_do: dict[str, str] = {}
        recipe, unreadable = [getattr(settings, name) for name in SETTINGS_THAT_MATTER], list[SourceError]()
        names = with_folders_expanded(paths, pictures=False, output_folder=index.path or Path(), unreadable=unreadable)
        self.settled |= {str(error): Disposition("failed", str(error)) for error in unreadable}
        for name in {os.path.realpath(name): name for name in names}.values():
            try:
                if not (parts := open_source(name).files()):
                    stream = "an index takes files and folders; for a stream, use `streamtext run --index`"
                    raise StreamtextError("there is no video in it" if os.path.isdir(name) else stream)  # noqa: PTH112
                stamp = stamp_of(recipe, parts)
            except (StreamtextError, OSError) as error:
                self.settled[name] = Disposition("failed", getattr(error, "strerror", None) or str(error))
                continue
            if self._stamps.get(os.path.realpath(name)) == stamp:
                self.settled[name] = Disposition("up to date")
            else:
                self.to_do[name] = stamp
        self._drop_deleted(paths, prune=prune)

    def run(self, submit: Submit) -> Iterator[tuple[str, Outcome, Disposition]]:
        for file, outcome in outcomes(self.job, list(self.to_do), submit):
            yield file, outcome, self.save(file, outcome)

    def save(self, file: str, outcome: Outcome) -> Disposition:
        """What could be read of a damaged file is kept, but never in place of a whole reading."""
        path = os.path.realpath(file)
        if not outcome.failure:
            self._index.replace_file(path, self.to_do[file], outcome.entries)
            return Disposition("written")
        if path in self._stamps:
            return Disposition("failed", f"{outcome.failure}; the index keeps its earlier entries")
        if not outcome.entries:
            return Disposition("failed", outcome.failure)
        self._index.replace_file(path, None, outcome.entries)
        return Disposition("failed", f"{outcome.failure}; what was read is in the index")

    def _drop_deleted(self, paths: Sequence[str], *, prune: bool) -> None:
        """A file is surely deleted if one that was listed with it is still in its folder, unchanged.

        Any other may be on a disk that is unplugged, or in whose place another is mounted.
        """
        listings, roots = self._index.listings(), [Path(os.path.realpath(path)) for path in paths]
        unchanged = {os.path.realpath(name) for name, (word, _) in self.settled.items() if word == "up to date"}
        present = unchanged | set(map(os.path.realpath, self.to_do))
        witnesses = {(Path(file).parent, listings[file]) for file in unchanged & listings.keys()}
        unlisted = [file for file in listings.keys() - present if any(map(Path(file).is_relative_to, roots))]
        missing = list(filter(is_missing, unlisted))
        gone = [file for file in missing if prune or (Path(file).parent, listings[file]) in witnesses]
        self._index.relist(present, gone)
        if gone:
            log.info("deleted files dropped from the index: %d", len(gone))
        if kept := len(missing) - len(gone):
            log.info("missing files kept in the index, as their disk may be unplugged: %d; --prune drops them", kept)


def is_missing(file: str) -> bool:
    """One that cannot be reached, for want of permission or through a fault of its disk, is not."""
    try:
        Path(file).stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def index(
    paths: AnyPath | Iterable[AnyPath], index: AnyPath | None = None, *, prune: bool = False, **options: Any
) -> None:
    """Adds the videos that are new or have changed to an index, one after another in this process.

    Args:
        paths: Video files, and folders to search for videos at any depth.
        index: The index's file; by default, the one in the user's data folder.
        prune: Drops every missing file under `paths`, even if its disk may only be unplugged.
        options: The shared settings.

    Raises:
        UsageError: If a setting is wrong, or `reader="none"`.
        SourceError: If any file could not be read to its end. It names each, and comes after the others are indexed.

    Example:
        >>> index(["news"], index="news.db")
    """
    from streamtext.api import settings_from
    from streamtext.batch.work import index as read

    names = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    settings = settings_from(**options)
    with Index(index_path(index), create=True) as opened:
        runner = IndexRunner(opened, names, settings, prune=prune)
        done = runner.settled | {file: runner.save(file, read(runner.job, file)) for file in runner.to_do}
    if failures := [f"{without_secrets(file)}: {said}" for file, (word, said) in done.items() if word == "failed"]:
        raise SourceError("; ".join(failures))
