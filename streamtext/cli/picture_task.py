"""The work of `streamtext image` on each file, in this process or on every core."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from streamtext.errors import SourceError, StreamtextError
from streamtext.event import Line
from streamtext.frame import Frame
from streamtext.geometry import Image
from streamtext.outputs.crops import png
from streamtext.outputs.pictures import PageText, page_texts
from streamtext.outputs.writing import make_folder, replace_atomically
from streamtext.pipeline.stills import PictureReader
from streamtext.processes import ProcessPool, held_log, usable_cores
from streamtext.settings import Settings
from streamtext.sources.stills import load_pages

WORTH_A_POOL = 5.0  # seconds of work left; each worker spends half of one on loading libraries and networks
TRIAL = 1.0  # seconds of work from which the rest is estimated

reader_for = cache(PictureReader)


class PictureOutcome(NamedTuple):
    """With a `failure`, the `pages` are those before it."""

    pages: list[PageText]
    warnings: list[str]
    failure: str | None


@dataclass(frozen=True)
class PictureTask:
    settings: Settings
    is_line: bool
    explain: Path | None

    def __call__(self, file: str) -> PictureOutcome:
        reader, numbers = reader_for(self.settings), count(1)

        def read(picture: Image) -> list[Line]:
            frame, number = Frame.from_array(picture), next(numbers)
            if self.explain:
                name = Path(file).name + (f"-page{number}" if number > 1 else "")
                save_stages(reader.detector.explain(frame), self.explain, name)
            return reader.read_line(frame) if self.is_line else reader.read(frame)

        pages: list[PageText] = []
        failure = None
        with held_log() as records:
            try:
                pages.extend(page_texts(load_pages(file), read))
            except SourceError as error:
                failure = str(error)
        return PictureOutcome(pages, [record.getMessage() for record in records], failure)


def outcomes(task: PictureTask, files: Sequence[str]) -> Iterator[PictureOutcome]:
    """In the order of `files`. Pipes are read here, since a worker does not inherit them."""
    reader_for(task.settings)
    start, may_share = time.process_time(), usable_cores() > 1 and not any(Path(file).is_fifo() for file in files)
    for done, file in enumerate(files):
        spent, left = time.process_time() - start, len(files) - done
        if may_share and left > 1 and spent > TRIAL and spent * left > WORTH_A_POOL * done:
            yield from shared_out(task, files[done:])
            return
        yield task(file)


def shared_out(task: PictureTask, files: Sequence[str]) -> Iterator[PictureOutcome]:
    with ProcessPool(min(usable_cores(), len(files))) as pool:
        try:
            yield from pool.map(task, files)
        except BrokenProcessPool:
            raise StreamtextError("a worker process died, perhaps for lack of memory") from None
        finally:
            pool.kill()


def save_stages(stages: dict[str, Image], folder: Path, name: str) -> None:
    make_folder(folder)
    for number, (stage, picture) in enumerate(stages.items(), 1):
        replace_atomically(folder / f"{name}-{number:02}-{stage}.png", png(picture))
