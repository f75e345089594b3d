"""The folder of a batch's outputs, and the rule for what may be replaced in it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import replace

from streamtext.batch.ledger import FORMAT_VERSION, Entry, Ledger, checksum_of, content_of
from streamtext.batch.names import choose_names
from streamtext.batch.task import Job, Outcome
from streamtext.outputs.writing import fresh_name, make_folder, replace_atomically, writing

SET_ASIDE = ".streamtext-earlier"


class Disposition(NamedTuple):
    """How a file counts in the summary, and what there is to tell about it."""

    word: Literal["written", "up to date", "kept", "failed"]
    message: str | None = None


class OutputFolder:
    """Only the batch's own process writes here, so an output appears once however often a worker had to begin it."""

    def __init__(self, folder: Path, job: Job, *, overwrite: bool = False) -> None:
        make_folder(folder)
        self._folder, self._ledger, self._overwrite = folder, Ledger(folder), overwrite
        self._job, self._partial_job, self._suffix = job.command, f"{job.command}, partial", f".{job.format}"
        self._partials = self._names_for(self._partial_job)

    def place(self, files: Sequence[str]) -> dict[str, Path]:
        """The output of each of `files`, less those named twice. An input keeps the output that it had before."""
        inputs, names = {self._ledger.key_of(file): file for file in files}, self._names_for(self._job)
        names |= choose_names((key for key in inputs if key not in names), self._suffix, self._ledger.entries)
        return {file: self._folder / names[key] for key, file in inputs.items()}

    def disposition_before(self, output: Path, stamp: str, has_reader: Callable[[], bool]) -> Disposition | None:
        """None if `output` is to be made. One that is gone, or that a power cut emptied, always is."""
        entry = self._ledger.entries.get(output.name)
        if self._overwrite and self._ledger.is_a_persons(output):
            return None
        is_there = entry and output.is_file() and (entry.empty or output.stat().st_size)
        if entry and is_there and entry.stamp == stamp and not (entry.lacked_reader and has_reader()):
            return Disposition("up to date")
        return self._spared(output)

    def save(self, file: str, output: Path, stamp: str, outcome: Outcome) -> Disposition:
        key, before = self._ledger.key_of(file), self._ledger.entries.get(output.name)
        if outcome.failure:
            if before and before.stamp:
                self._ledger.note(replace(before, stamp=None))
            if not outcome.has_content:
                return Disposition("failed", outcome.failure)
            partial = self._own_partial(key) or fresh_name(output.with_stem(f"{output.stem}.partial"))
            self._write(self._partial_job, key, partial, outcome)
            return Disposition("failed", f"{outcome.failure}; what was read is in {partial}")
        if disposition := self._spared(output):  # it was written or edited while the batch ran
            return disposition
        if before and (earlier := content_of(output)) not in (b"", outcome.output):
            if not (outcome.has_content or before.empty or self._overwrite):
                return Disposition(
                    "failed", f"nothing was found, so {output} is left as it was; --overwrite empties it"
                )
            if before.assumed:  # it may have been edited between two batches that kept no checksums
                make_folder(self._folder / SET_ASIDE)
                replace_atomically(fresh_name(self._folder / SET_ASIDE / output.name), earlier, like=output)
        self._ledger.note(replace(self._write(self._job, key, output, outcome), stamp=stamp))
        if outdated := self._own_partial(key):
            with writing(outdated):
                outdated.unlink(missing_ok=True)
        return Disposition("written")

    def _spared(self, output: Path) -> Disposition | None:
        if self._overwrite or not self._ledger.is_a_persons(output):
            return None
        cause = "has been edited" if output.name in self._ledger.entries else "was not written by a batch"
        return Disposition("kept", f"{output} {cause}, and is left as it is; --overwrite replaces it")

    def _own_partial(self, key: str) -> Path | None:
        """The one that an earlier batch left, unless a person has worked on it."""
        name = self._partials.get(key)
        return self._folder / name if name and not self._ledger.is_a_persons(self._folder / name) else None

    def _names_for(self, job: str) -> dict[str, str]:
        entries = (entry for entry in self._ledger.entries.values() if entry.job == job)
        return {entry.input: Path(entry.output).name for entry in entries if entry.output.endswith(self._suffix)}

    def _write(self, job: str, key: str, output: Path, outcome: Outcome) -> Entry:
        entry = Entry(
            version=FORMAT_VERSION,
            output=output.name,
            job=job,
            input=key,
            checksum=checksum_of(outcome.output),
            empty=not outcome.has_content,
            lacked_reader=bool(outcome.lacked_reader),
        )
        self._ledger.note(entry)  # or a kill just after the next line would leave the new output under the old stamp
        replace_atomically(output, outcome.output)
        return entry
