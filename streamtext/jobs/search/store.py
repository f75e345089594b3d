"""The index: one SQLite database in WAL mode, so that readers never wait and a kill loses no committed write."""

import hashlib
import json
import os
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from streamtext.errors import OutputError, SourceError, UsageError
from streamtext.jobs.search.entry import FORMAT_VERSION, Entry
from streamtext.matching import skeleton_of, words_of
from streamtext.settings import data_folder

APPLICATION_ID = int.from_bytes(b"StTx")
SCHEMA = Path(__file__).with_name("schema.sql")
MAX_LOCK_WAIT_SECONDS = 30
WAS_READ = "stamp IS NOT NULL OR EXISTS (SELECT 1 FROM entries WHERE source = sources.id)"


def index_path(given: str | os.PathLike[str] | None = None) -> Path:
    """`given`, else that of `STREAMTEXT_INDEX`, else the one in the user's data folder."""
    return Path(given or os.environ.get("STREAMTEXT_INDEX") or data_folder() / "index.db")


def letters_of(words: str) -> str:
    """What the table of trigrams holds of an entry's folded `words`."""
    return skeleton_of(words).replace(" ", "")


class Index:
    """An index in the file at `path`, or in memory. Any thread may use it. Only with `create` can it be written.

    Raises:
        UsageError: If the file is missing, is something else, or has a later format.
        OutputError, SourceError: If it cannot be written, or read.
    """

    def __init__(self, path: Path | None = None, *, create: bool = False) -> None:
        self.path, self._writes = path, create or not path
        self._lock = threading.RLock()
        if path and not create and not path.exists():
            raise UsageError(f"there is no index at {path}; make one with `streamtext index`")
        with self._errors_named():
            if path and create and path.parent == data_folder():
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Not `ro`, which would leave SQLite's two side files behind.
            address = f"{path.absolute().as_uri()}?mode={'rwc' if create else 'rw'}" if path else ":memory:"
            self._database = sqlite3.connect(
                address, MAX_LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True
            )
            try:
                self._prepare()
            except BaseException:
                self._database.close()
                raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._database.close()

    @contextmanager
    def transaction(self, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
        """Reads see one state of the index, and writes are made together or not at all."""
        with self._lock, self._errors_named(), self._database as database:
            database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield database

    def stamps(self) -> dict[str, str]:
        """Of the files that have been read whole."""
        with self.transaction() as database:
            rows = database.execute("SELECT name, stamp FROM sources WHERE stamp IS NOT NULL")
            return {os.fsdecode(name): stamp for name, stamp in rows}

    def listings(self) -> dict[str, int | None]:
        """For each recording, the number of the last listing that had it. Files that share one were there together."""
        with self.transaction() as database:
            rows = database.execute(f"SELECT name, listing FROM sources WHERE file IS NOT NULL AND ({WAS_READ})")
            return {os.fsdecode(name): listing for name, listing in rows}

    def relist(self, present: Iterable[str], gone: Iterable[str]) -> None:
        """Gives the `present` files a new listing, and deletes all that the index has of those that are `gone`."""
        with self.transaction(writing=True) as database:
            (listing,) = database.execute("SELECT coalesce(max(listing), 0) + 1 FROM sources").fetchone()
            for file in present:
                source = self._source_id(file, Path(file))
                database.execute("UPDATE sources SET listing = ? WHERE id = ?", (listing, source))
            for file in gone:
                source = self._source_id(file, Path(file))
                self._delete("source = ?", source)
                database.execute("DELETE FROM sources WHERE id = ?", (source,))

    def count(self) -> int:
        with self.transaction() as database:
            return database.execute("SELECT count(*) FROM entries").fetchone()[0]

    def source_id(self, name: str, file: Path | None = None) -> int:
        """Adds the source if it is new."""
        with self.transaction(writing=True):
            return self._source_id(name, file)

    def replace_file(self, file: str, stamp: str | None, entries: Iterable[Entry]) -> None:
        """Puts `entries` in the place of all that the index has of `file`."""
        with self.transaction(writing=True) as database:
            source = self._source_id(file, Path(file))
            self._delete("source = ?", source)
            for entry in entries:
                self._insert(source, entry)
            database.execute("UPDATE sources SET stamp = ? WHERE id = ?", (stamp, source))

    def revise(self, source: int, changes: Iterable[tuple[int | None, Entry | None]]) -> list[int | None]:
        """Each change has the id of an entry, or None to add one, and its new state, or None to delete it.

        Gives the id that each has afterwards.
        """
        ids = []
        with self.transaction(writing=True):
            for old, entry in changes:
                ids.append(self._replace(source, old, entry) if entry else None)
                if not entry:
                    self._delete("id = ?", old)
        return ids

    def expire(self, source: int, before: float) -> None:
        """Deletes what a live source showed until the Unix time `before`."""
        with self.transaction(writing=True):
            self._delete("source = ?1 AND filed < ?2 AND expires_from < ?2", source, before)

    def trim(self, entries: int, pictures: int, spared: Iterable[int]) -> None:
        """Keeps only that many of the newest entries and pictures, and the `spared` entries."""
        with self.transaction(writing=True) as database:
            is_old = "id <= (SELECT max(id) FROM entries) - ? AND id NOT IN (SELECT value FROM json_each(?))"
            self._delete(is_old, entries, json.dumps(list(spared)))
            is_old = "<= (SELECT max(id) FROM pictures) - ?"
            database.execute(f"UPDATE entries SET picture = NULL WHERE picture {is_old}", (pictures,))
            database.execute(f"DELETE FROM pictures WHERE id {is_old}", (pictures,))

    def picture(self, number: int) -> bytes | None:
        with self.transaction() as database:
            row = database.execute("SELECT jpeg FROM pictures WHERE id = ?", (number,)).fetchone()
        return row and row[0]

    def file_of(self, entry: int) -> Path | None:
        """The recording that an entry was read from."""
        query = "SELECT file FROM entries JOIN sources ON sources.id = source WHERE entries.id = ?"
        with self.transaction() as database:
            row = database.execute(query, (entry,)).fetchone()
        return Path(os.fsdecode(row[0])) if row and row[0] else None

    def _prepare(self) -> None:
        database = self._database
        if self._writes and self._is_blank():
            database.execute("PRAGMA journal_mode = WAL")
            with self.transaction(writing=True):
                if self._is_blank():  # still, now that no other process can be making it
                    for statement in SCHEMA.read_text("utf-8").split(";\n"):
                        database.execute(statement)
                    database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                    database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise UsageError(f"{self.path} is not a streamtext index")
        if (version := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT_VERSION:
            newest = f"this streamtext reads up to {FORMAT_VERSION}"
            raise UsageError(f"{self.path} has version {version}, and {newest}; update it")
        database.execute("PRAGMA synchronous = NORMAL")  # a power cut may cost the last writes, but not the index
        database.execute(f"PRAGMA query_only = {not self._writes}")

    def _is_blank(self) -> bool:
        return not self._database.execute("SELECT 1 FROM sqlite_schema").fetchone()

    @contextmanager
    def _errors_named(self) -> Iterator[None]:
        try:
            yield
        except (OutputError, SourceError):
            raise
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
                raise UsageError(f"{self.path} is not a streamtext index") from None
            kind, verb = (OutputError, "write") if self._writes else (SourceError, "read")
            raise kind(f"cannot {verb} {self.path or 'the history'}: {error}") from None

    def _source_id(self, name: str, file: Path | None) -> int:
        key, database = os.fsencode(name), self._database
        database.execute("INSERT OR IGNORE INTO sources (name, file) VALUES (?, ?)", (key, file and os.fsencode(file)))
        return database.execute("SELECT id FROM sources WHERE name = ?", (key,)).fetchone()[0]

    def _replace(self, source: int, number: int | None, entry: Entry) -> int:
        picture = self._picture_id(entry.picture)
        earlier = self._database.execute("SELECT filed FROM entries WHERE id = ?", (number,)).fetchone()
        self._delete("id = ?", number, spared_picture=picture)
        return self._insert(source, entry, number, earlier and earlier[0])

    def _insert(self, source: int, entry: Entry, number: int | None = None, written: float | None = None) -> int:
        words, epoch = words_of(entry.text), entry.epoch
        values = {
            "id": number,
            "source": source,
            "text": entry.text,
            "words": words,
            "times": json.dumps([[round(row.start, 3), round(row.end, 3)] for row in entry.rows]),
            "confidence": float(entry.confidence),
            "place": json.dumps([entry.box, entry.size]),
            "epoch": epoch,
            "filed": epoch + entry.start if epoch else written or time.time(),
            "expires_from": epoch and epoch + entry.end,
            "picture": self._picture_id(entry.picture),
        }
        statement = f"INSERT INTO entries ({', '.join(values)}) VALUES (:{', :'.join(values)})"
        number = self._database.execute(statement, values).lastrowid or 0
        for table, text in (("words", words), ("trigrams", letters_of(words))):
            self._database.execute(f"INSERT INTO {table} (rowid, text) VALUES (?, ?)", (number, text))
        return number

    def _picture_id(self, jpeg: bytes | None) -> int | None:
        if not jpeg:
            return None
        digest, database = hashlib.blake2b(jpeg, digest_size=12).digest(), self._database
        if known := database.execute("SELECT id FROM pictures WHERE digest = ?", (digest,)).fetchone():
            return known[0]
        return database.execute("INSERT INTO pictures (digest, jpeg) VALUES (?, ?)", (digest, jpeg)).lastrowid

    def _delete(self, condition: str, *values: object, spared_picture: int | None = None) -> None:
        database = self._database
        doomed = database.execute(f"SELECT id, words, picture FROM entries WHERE {condition}", values).fetchall()
        for number, words, _ in sorted(doomed):
            for table, text in (("words", words), ("trigrams", letters_of(words))):
                database.execute(f"INSERT INTO {table} ({table}, rowid, text) VALUES ('delete', ?, ?)", (number, text))
            database.execute("DELETE FROM entries WHERE id = ?", (number,))
        unused = "DELETE FROM pictures WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM entries WHERE picture = ?1)"
        database.executemany(unused, {(picture,) for *_, picture in doomed if picture != spared_picture})
