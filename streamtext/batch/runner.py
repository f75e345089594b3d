"""Runs a batch: it finds what is left to do, hands that out, and saves what comes back."""

from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, Future
from dataclasses import replace
from functools import cached_property
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from queue import SimpleQueue

from streamtext.batch.folder import Disposition, OutputFolder
from streamtext.batch.ledger import stamp_of
from streamtext.batch.task import Job, Outcome, Submit
from streamtext.batch.workers import do
from streamtext.errors import ModelError, StreamtextError
from streamtext.outputs.destinations import Destinations
from streamtext.sources import open_source

MOST_HANDED_OUT = 1000


class BatchRunner:
    """`inputs` are other files that must not be written to, such as the settings file."""

    def __init__(
        self, job: Job, files: Sequence[str], folder: Path, inputs: Sequence[Path] = (), *, overwrite: bool = False
    ) -> None:
        self._job, self._folder = job, OutputFolder(folder, job, overwrite=overwrite)
        self._outputs = self._folder.place(files)
        self.settled: dict[str, Disposition] = {}
        """The files that need no work, or can have none."""
        self.to_do: dict[str, str] = {}
        """With the stamp that each file had before any work, so that a change during the batch shows in the next."""
        models = job.settings.models
        aids = [*filter(None, [job.layout]), *(models.glob("*.onnx") if models else ())]
        recipe, inputs = stamp_of((version("streamtext"), replace(job, folder=Path())), aids), [*inputs, *aids]
        for file, output in self._outputs.items():
            try:
                if not (parts := open_source(file).files()) and not Path(file).is_dir():
                    raise StreamtextError("a batch takes files and folders, not streams")
                inputs += parts
                stamp = stamp_of(recipe, parts)
            except (StreamtextError, OSError) as error:
                self.settled[file] = Disposition("failed", getattr(error, "strerror", None) or str(error))
                continue
            if disposition := self._folder.disposition_before(output, stamp, lambda: self._has_reader):
                self.settled[file] = disposition
            else:
                self.to_do[file] = stamp
        destinations = Destinations(inputs=inputs)
        for file, output in self._outputs.items():
            if file in self.to_do or self.settled[file].word == "kept":
                destinations.reserve(output)

    def run(self, submit: Submit) -> Iterator[tuple[str, Outcome, Disposition]]:
        """Each file that was to be done, once its output has been saved or it has failed."""
        for file, outcome in outcomes(self._job, list(self.to_do), submit):
            yield file, outcome, self._folder.save(file, self._outputs[file], self.to_do[file], outcome)

    @cached_property
    def _has_reader(self) -> bool:
        from streamtext.hub import fetch

        try:
            return bool(fetch(offline=self._job.settings.offline))
        except ModelError:
            return False


def outcomes(job: Job, files: Sequence[str], submit: Submit) -> Iterator[tuple[str, Outcome]]:
    """Hands out `files`, and gives each as it comes back."""
    waiting, finished = iter(files), SimpleQueue[Future[Outcome]]()
    handed_out: dict[Future[Outcome], str] = {}
    for _ in files:
        for file in islice(waiting, MOST_HANDED_OUT - len(handed_out)):
            handed_out[future := submit(do, job, file)] = file
            future.add_done_callback(finished.put)
        file, outcome = handed_out.pop(future := finished.get()), outcome_of(future)
        if outcome.hopeless:
            raise StreamtextError(outcome.failure)
        yield file, outcome


def outcome_of(future: Future[Outcome]) -> Outcome:
    try:
        return future.result()
    except (CancelledError, OSError):  # not the file's fault, and the next would fare no better
        raise
    except Exception as error:  # the cluster has given up on it, after one worker too many died
        return Outcome(failure=str(error))
