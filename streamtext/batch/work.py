"""What a worker process does with one file: it calls the Python API, and renders what that gives."""

import json
from collections.abc import Callable, Iterable
from contextlib import chdir, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import msgspec

from streamtext import api
from streamtext.batch.task import Job, Outcome
from streamtext.errors import ModelError, SourceError, StreamtextError
from streamtext.jobs.search.recording import entries_of
from streamtext.outputs.event_log import json_lines
from streamtext.outputs.pictures import omissions, page_texts, picture_record, picture_rows
from streamtext.outputs.subtitle_file import rendered
from streamtext.outputs.transcript import NONE_FOUND, remarks
from streamtext.pipeline import readers
from streamtext.processes import held_log
from streamtext.sources.stills import load_pages
from streamtext.sources.video import Video

T = TypeVar("T")

hub_has_failed = False


def outcome_of(job: Job, file: str) -> Outcome:
    global hub_has_failed
    if hub_has_failed:  # or every file would wait for it anew
        job = replace(job, settings=msgspec.structs.replace(job.settings, offline=True))
    Video.threads = 1  # the other cores have workers of their own
    try:
        with held_log() as said, nullcontext() if Path(file).is_absolute() else chdir(job.folder):
            outcome = JOBS[job.command](job, file)
    except StreamtextError as error:
        return Outcome(failure=str(error), hopeless=isinstance(error, ModelError))
    except Exception as error:  # a bug that one file brings out must not cost the rest
        return Outcome(failure=f"{type(error).__name__}: {error}")
    lack = next((record.getMessage() for record in said if record.name == readers.__name__), None)
    hub_has_failed |= bool(lack)
    warnings = [record.getMessage() for record in said if record.name != readers.__name__]
    return outcome._replace(warnings=(*warnings, *outcome.warnings), lacked_reader=lack)


def as_far_as_it_goes(items: Iterable[T]) -> tuple[list[T], str | None]:
    """What a recording gives, and the damage that it then reports, if any."""
    taken: list[T] = []
    try:
        taken.extend(items)
    except SourceError as error:
        return taken, str(error)
    return taken, None


def run(job: Job, file: str) -> Outcome:
    events = api.events(file, find=job.find, settings=job.settings)
    records, failure = as_far_as_it_goes(event.to_dict() for event in events)
    return Outcome(json_lines(records), bool(records), failure)


def subtitles(job: Job, file: str) -> Outcome:
    cues, failure = as_far_as_it_goes(stream := api.subtitles(file, settings=job.settings))
    text = rendered(cues, job.format, stream.capture.picture)
    warnings = [] if cues or failure else [NONE_FOUND]
    return Outcome(text.encode(), bool(cues), failure, (*warnings, *remarks(stream.capture)))


def scoreboard(job: Job, file: str) -> Outcome:
    states, failure = as_far_as_it_goes(api.scoreboard(file, job.layout, settings=job.settings))
    has_values = any(any(state.fields.values()) for state in states)
    return Outcome(json_lines(state.to_dict() for state in states), has_values, failure)


def image(job: Job, file: str) -> Outcome:
    read = partial(api.read_image, line=job.line, settings=job.settings)
    pages, failure = as_far_as_it_goes(page_texts(load_pages(file), read))
    if job.format == "json":
        record = picture_record(file, pages)
        return Outcome(f"{json.dumps(record)}\n".encode(), bool(record["lines"]), failure)
    text = "".join(f"{row}\n" for row in picture_rows(pages))
    return Outcome(text.encode(), bool(text), failure, tuple(omissions(pages)))


def index(job: Job, file: str, progress: Callable[[float], object] = id) -> Outcome:
    entries, failure = as_far_as_it_goes(entries_of(file, job.settings, progress))
    return Outcome(failure=failure, entries=tuple(entries))


JOBS: dict[str, Callable[[Job, str], Outcome]] = {
    job.__name__: job for job in (run, subtitles, scoreboard, image, index)
}
