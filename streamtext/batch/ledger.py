"""The folder of a batch's outputs, and the record of what each was made from."""

import json
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from streamtext.batch.names import choose_names, digest
from streamtext.batch.task import Job
from streamtext.outputs.writing import replace_atomically, writing

LEDGER = ".streamtext-batch.jsonl"


class Entry(NamedTuple):
    """A line of the ledger. The last one about an output is the one that holds."""

    output: str
    job: str
    input: str
    """Relative to the ledger, so that a tree of inputs and outputs can be moved."""
    stamp: str | None = None
    """Of everything that the output depends on; None while the output is being replaced."""
    empty: bool = False


def stamp_of(recipe: object, files: Iterable[Path]) -> str:
    """Changes with `recipe`, and with the name, size or date of any of `files`."""
    return digest([recipe, sorted((file.name, (status := file.stat()).st_size, status.st_mtime_ns) for file in files)])


class Ledger:
    """Only the batch's own process writes here, so an output appears once however often a worker had to begin it."""

    def __init__(self, folder: Path, job: Job) -> None:
        self._folder, self._job = folder, job
        self._entries: dict[str, Entry] = {}
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
            with (folder / LEDGER).open("ab+") as ledger:
                ledger.seek(0)
                line = b"\n"
                for line in ledger:
                    with suppress(ValueError, TypeError):  # a line that was cut short only means doing its file again
                        entry = Entry(**json.loads(line))
                        self._entries[entry.output] = entry
                if not line.endswith(b"\n"):
                    ledger.write(b"\n")

    def place(self, files: Sequence[str]) -> dict[str, Path]:
        """The output of each of `files`, less those named twice. An input keeps the output that it had before."""
        inputs = {self._key(file): file for file in files}
        names = {
            entry.input: Path(entry.output).name
            for entry in self._entries.values()
            if entry.job == self._job.command and entry.output.endswith(self._job.suffix)
        }
        names |= choose_names((key for key in inputs if key not in names), self._job.suffix, self._entries)
        return {file: self._folder / names[key] for key, file in inputs.items()}

    def is_done(self, output: Path, stamp: str) -> bool:
        """An output that was corrected since is left alone. One that is gone, or that a power cut emptied, is not."""
        entry = self._entries.get(output.name)
        return bool(entry and entry.stamp == stamp and output.is_file() and (entry.empty or output.stat().st_size))

    def save(self, file: str, output: Path, stamp: str, text: str) -> None:
        entry = Entry(output.name, self._job.command, self._key(file))
        self._note(entry)  # or a kill just after the next line would leave the new output under the old stamp
        replace_atomically(output, text)
        self._note(entry._replace(stamp=stamp, empty=not text))

    def _key(self, file: str) -> str:
        path = Path(file).absolute()
        path = Path(os.path.realpath(path.parent), path.name)  # a link to a file has an output under its own name
        try:
            return os.path.relpath(path, self._folder.resolve())
        except ValueError:  # another drive
            return str(path)

    def _note(self, entry: Entry) -> None:
        with writing(self._folder / LEDGER), (self._folder / LEDGER).open("a") as ledger:
            ledger.write(json.dumps(entry._asdict()) + "\n")
