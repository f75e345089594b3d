"""`streamtext batch`."""

import logging
import signal
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click
from msgspec.structs import replace

from streamtext.batch.task import FORMATS, Job
from streamtext.cli.options import PATH, files_read, find_option, overwrite_option, scheduler_option, shared_options
from streamtext.cli.terminal import about
from streamtext.errors import StreamtextError, UsageError
from streamtext.redaction import without_secrets
from streamtext.settings import Settings

if TYPE_CHECKING:
    from streamtext.batch.indexing import IndexRunner
    from streamtext.batch.runner import BatchRunner

log = logging.getLogger(__name__)


@click.command()
@click.argument("command", metavar="JOB", type=click.Choice(list(FORMATS), case_sensitive=False))
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("-o", "--output", "folder", metavar="DIR", required=True, type=PATH, help="The folder for the outputs.")
@click.option("--format", "form", metavar="NAME", help="For subtitles srt, vtt, ass or txt; for image json or txt.")
@click.option("--layout", metavar="FILE", type=PATH, help="For scoreboard: the fields to read.")
@click.option("--auto", is_flag=True, help="For scoreboard: find the fields in each file.")
@click.option("--line", is_flag=True, help="For image: each picture is one line of text.")
@find_option
@overwrite_option
@click.option("--workers", metavar="N", type=click.IntRange(1), help="Worker processes; by default one per core.")
@scheduler_option
@shared_options
def batch(
    command: str,
    files: tuple[str, ...],
    folder: Path,
    form: str | None,
    layout: Path | None,
    auto: bool,
    line: bool,
    find: tuple[str, ...],
    overwrite: bool,
    workers: int | None,
    scheduler: str | None,
    settings: Settings,
) -> None:
    """Run one job on many files, on all cores or on a cluster.

    JOB is run, subtitles, scoreboard or image. A FILE may be a folder.
    Run it again to resume: outputs that are up to date are kept.
    """
    from streamtext.batch.inputs import with_folders_expanded
    from streamtext.batch.runner import BatchRunner
    from streamtext.processes import stop_signals

    if workers and scheduler:
        raise UsageError("--workers cannot be used with --scheduler: the cluster has its own workers")
    if auto and command != "scoreboard":
        raise UsageError("only scoreboard takes --auto")
    if command == "scoreboard" and auto == bool(layout):
        raise UsageError("scoreboard needs --layout or --auto, and not both")
    form = (form or FORMATS[command][0]).lower().removeprefix(".")
    settings = replace(settings, models=settings.models and settings.models.resolve())
    job = Job(command, form, settings, Path.cwd(), layout and layout.absolute(), line, find)
    check(job)
    for number in stop_signals():  # a script's background job starts with SIGINT ignored
        signal.signal(number, signal.default_int_handler)
    inputs = with_folders_expanded(files, pictures=command == "image", output_folder=folder)
    carry_out(BatchRunner(job, inputs, folder, files_read(), overwrite=overwrite), workers, scheduler)


def check(job: Job) -> None:
    """A mistake that every file would run into is raised here, once."""
    from streamtext.jobs.scoreboard.layout import Layout
    from streamtext.jobs.stream import require_reader
    from streamtext.layout.phrase import Phrase
    from streamtext.recognition.grammar import Grammar

    if job.format not in (formats := FORMATS[job.command]):
        raise UsageError(f"{job.command} cannot write {job.format!r}; its formats are: {', '.join(formats)}")
    for option, owner in (("layout", "scoreboard"), ("line", "image"), ("find", "run")):
        if getattr(job, option) and job.command != owner:
            raise UsageError(f"only {owner} takes --{option}")
    if job.layout and not Layout.load(job.layout).fields:
        raise UsageError(f"{job.layout} has no fields; draw them with `streamtext scoreboard`")
    if job.find or job.command in ("subtitles", "scoreboard"):
        require_reader(job.settings, "--find" if job.find else job.command)
    for phrase in job.find:
        Phrase(phrase)
    Grammar(job.settings)


def carry_out(batch: "BatchRunner | IndexRunner", workers: int | None, scheduler: str | None) -> None:
    from streamtext.batch.workers import on_this_machine
    from streamtext.cli.progress import counting
    from streamtext.cluster.client import on_cluster

    tally, lacked_reader = Counter({"written": 0, "up to date": 0, "kept": 0, "failed": 0}), False

    def report(file: str, word: str, *messages: str | None) -> None:
        tally[word] += 1
        for message in filter(None, messages):
            log.warning(about(without_secrets(file), message))

    for file, disposition in batch.settled.items():
        report(file, *disposition)
    try:
        with on_cluster(scheduler) if scheduler else on_this_machine(workers) as submit:
            for file, outcome, disposition in counting(batch.run(submit), len(batch.to_do)):
                if outcome.lacked_reader and not lacked_reader:
                    lacked_reader = True
                    log.warning(outcome.lacked_reader)
                report(file, disposition.word, *outcome.warnings, disposition.message)
    except KeyboardInterrupt:
        raise StreamtextError(f"stopped with {summary(tally)}; run the same command again to resume") from None
    if tally["failed"]:
        raise StreamtextError(summary(tally))
    log.info(summary(tally))


def summary(tally: Counter[str]) -> str:
    return ", ".join(f"{count} {word}" for word, count in tally.items() if count or word == "written")
