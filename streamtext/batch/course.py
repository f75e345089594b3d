"""The course of a batch: it finds what is left to do, hands that out, and saves what comes back."""

from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, Future
from dataclasses import replace
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from queue import SimpleQueue

from streamtext.batch.ledger import Ledger, stamp_of
from streamtext.batch.task import Job, Outcome, Submit
from streamtext.batch.workers import do
from streamtext.errors import StreamtextError
from streamtext.outputs.destinations import Destinations
from streamtext.sources import open_source

MOST_HANDED_OUT = 1000


class Batch:
    """`aids` are the files beside its input that the job reads, such as a layout."""

    def __init__(self, job: Job, files: Sequence[str], folder: Path, aids: Sequence[Path] = ()) -> None:
        self._job, self._ledger = job, Ledger(folder, job)
        self.outputs = self._ledger.place(files)
        self.refused: dict[str, Outcome] = {}
        self.to_do: dict[str, str] = {}
        """With the stamp that each file had before any work, so that a change during the batch shows in the next."""
        recipe, inputs = stamp_of((version("streamtext"), replace(job, folder=Path())), aids), [*aids]
        for file, output in self.outputs.items():
            try:
                if not (parts := open_source(file).files()) and not Path(file).is_dir():
                    raise StreamtextError("a batch takes files and folders, not streams")
                inputs += parts
                if not self._ledger.is_done(output, stamp := stamp_of(recipe, parts)):
                    self.to_do[file] = stamp
            except StreamtextError as error:
                self.refused[file] = Outcome(failure=str(error))
            except OSError as error:
                self.refused[file] = Outcome(failure=error.strerror)
        destinations = Destinations(inputs=inputs)
        for file in self.to_do:
            destinations.reserve(self.outputs[file])

    def run(self, submit: Submit) -> Iterator[tuple[str, Outcome]]:
        """Each file that was to be done, once its output has been saved or it has failed."""
        waiting, finished = iter(self.to_do), SimpleQueue[Future[Outcome]]()
        handed_out: dict[Future[Outcome], str] = {}
        for _ in self.to_do:
            for file in islice(waiting, MOST_HANDED_OUT - len(handed_out)):
                handed_out[future := submit(do, self._job, file)] = file
                future.add_done_callback(finished.put)
            file, outcome = handed_out.pop(future := finished.get()), outcome_of(future)
            if not outcome.failure:
                self._ledger.save(file, self.outputs[file], self.to_do[file], outcome.output)
            yield file, outcome


def outcome_of(future: Future[Outcome]) -> Outcome:
    try:
        return future.result()
    except (CancelledError, OSError):  # not the file's fault, and the next would fare no better
        raise
    except Exception as error:  # the cluster has given up on it, after one worker too many died
        return Outcome(failure=str(error))
