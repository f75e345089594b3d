"""The record of a batch's outputs: what each was made from, and what it held when it was written."""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from streamtext.batch.names import digest
from streamtext.errors import UsageError
from streamtext.outputs.writing import RecordFile, writing

LEDGER = ".streamtext-batch.jsonl"
FORMAT_VERSION = 1


class Entry(msgspec.Struct, frozen=True, kw_only=True):
    """A line of the ledger. The last one about an output is the one that holds."""

    version: int = 0
    output: str
    job: str
    input: str
    """Relative to the ledger, so that a tree of inputs and outputs can be moved."""
    stamp: str | None = None
    """Of everything that the output depends on; None while it is being replaced, and for a partial one."""
    checksum: str | None = None
    empty: bool = False
    """Whether nothing was found in the input."""
    lacked_reader: bool = False
    assumed: bool = False
    """Whether the checksum was taken from the file long after it was written."""


def stamp_of(recipe: object, files: Iterable[Path]) -> str:
    """Changes with `recipe`, and with the name, size or date of any of `files`."""
    return digest([recipe, sorted((file.name, (status := file.stat()).st_size, status.st_mtime_ns) for file in files)])


def checksum_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def content_of(output: Path) -> bytes:
    with writing(output):
        return output.read_bytes() if output.is_file() else b""


class Ledger:
    def __init__(self, folder: Path) -> None:
        self._folder, self._path = folder, folder / LEDGER
        self.entries: dict[str, Entry] = {}
        self._checksums = defaultdict[str, set[str | None]](set)
        with writing(self._path), self._path.open("ab+") as ledger:
            ledger.seek(0)
            line, last_written = b"\n", self._path.stat().st_mtime_ns
            for line in ledger:
                self._take(line)
            if not line.endswith(b"\n"):
                ledger.write(b"\n")
        self._migrate(last_written)

    def is_a_persons(self, output: Path) -> bool:
        """Whether it holds something that no batch wrote there."""
        return bool(content := content_of(output)) and checksum_of(content) not in self._checksums[output.name]

    def note(self, entry: Entry) -> None:
        line = f"{json.dumps(msgspec.structs.asdict(entry))}\n".encode()
        with writing(self._path), RecordFile(self._path, "a") as ledger:
            ledger.write(line)
        self._take(line)

    def _migrate(self, last_written: int) -> None:
        """Lines without a version have no checksum. An output that is newer than their ledger has been edited."""
        for entry in [entry for entry in self.entries.values() if not entry.version]:
            output = self._folder / Path(entry.output).name
            is_older = output.is_file() and output.stat().st_mtime_ns <= last_written
            checksum = checksum_of(content_of(output)) if is_older else None
            self.note(msgspec.structs.replace(entry, version=FORMAT_VERSION, checksum=checksum, assumed=True))

    def key_of(self, file: str) -> str:
        path = Path(file).absolute()
        path = Path(os.path.realpath(path.parent), path.name)  # a link to a file has an output under its own name
        try:
            return os.path.relpath(path, self._folder.resolve())
        except ValueError:  # another drive
            return str(path)

    def _take(self, line: bytes) -> None:
        version = 0
        with suppress(ValueError, TypeError, AttributeError):  # a line cut short only means doing its file again
            record = json.loads(line)
            if (version := int(record.get("version", 0))) <= FORMAT_VERSION:
                entry = Entry(**record)
                self.entries[entry.output] = entry
                self._checksums[entry.output].add(entry.checksum)
        if version > FORMAT_VERSION:
            newest = f"this streamtext reads up to {FORMAT_VERSION}"
            raise UsageError(f"{self._path} has version {version}, and {newest}; update it")
