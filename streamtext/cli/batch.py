"""`streamtext batch`."""

import logging
import signal
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click
from msgspec.structs import replace

from streamtext.batch.task import OUTPUT, Job, Outcome
from streamtext.cli.options import PATH, scheduler_option, shared_options
from streamtext.cli.terminal import about
from streamtext.errors import ModelError, StreamtextError, UsageError
from streamtext.redaction import without_secrets
from streamtext.settings import Settings

if TYPE_CHECKING:
    from streamtext.batch.course import Batch

log = logging.getLogger(__name__)

JOBS: dict[str, dict[str, tuple[str, ...]]] = {
    "run": {"jsonl": ("--events", OUTPUT)},
    "subtitles": dict.fromkeys(("srt", "vtt", "ass", "txt"), ("--output", OUTPUT)),
    "scoreboard": {"jsonl": ("--events", OUTPUT)},
    "image": {"json": ("--json",), "txt": ()},
}
"""For each command, the formats that it writes, the usual one first, with the arguments that make it do so."""


@click.command()
@click.argument("command", metavar="JOB", type=click.Choice(list(JOBS), case_sensitive=False))
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("-o", "--output", "folder", metavar="DIR", required=True, type=PATH, help="Gets an output for each FILE.")
@click.option("--format", "form", metavar="NAME", help="For subtitles srt, vtt, ass or txt; for image json or txt.")
@click.option("--layout", metavar="FILE", type=PATH, help="For scoreboard: the fields to read.")
@click.option("--line", is_flag=True, help="For image: each picture is one line of text.")
@click.option("--workers", metavar="N", type=click.IntRange(1), help="Processes on this machine; else one a core.")
@scheduler_option
@shared_options
def batch(
    command: str,
    files: tuple[str, ...],
    folder: Path,
    form: str | None,
    layout: Path | None,
    line: bool,
    workers: int | None,
    scheduler: str | None,
    settings: Settings,
) -> None:
    """Do one job on many files, on all cores or on a cluster.

    JOB is run, subtitles, scoreboard or image. Call it again to resume: outputs that are up to date are kept.
    """
    from streamtext.batch.course import Batch

    if workers and scheduler:
        raise UsageError("--workers cannot go with --scheduler, whose cluster has workers of its own")
    job = job_for(command, form, layout, line, settings)
    aids = [*filter(None, [layout]), *(settings.models.glob("*.onnx") if settings.models else ())]
    for number in (signal.SIGINT, signal.SIGTERM):  # a script's background job starts with SIGINT ignored
        signal.signal(number, signal.default_int_handler)
    carry_out(Batch(job, files, folder, aids), workers, scheduler)


def job_for(command: str, form: str | None, layout: Path | None, line: bool, settings: Settings) -> Job:
    """A mistake that every file would run into is raised here, once."""
    from streamtext.jobs.scoreboard.layout import Layout
    from streamtext.recognition.grammar import Grammar

    formats = JOBS[command]
    if (form := (form or next(iter(formats))).lower().removeprefix(".")) not in formats:
        raise UsageError(f"{command} cannot write {form!r}; its formats are: {', '.join(formats)}")
    if (command == "scoreboard") != bool(layout) or (line and command != "image"):
        raise UsageError("scoreboard needs --layout, which no other job takes, and only image takes --line")
    if layout and not Layout.load(layout).fields:
        raise UsageError(f"{layout} has no fields; draw them with `streamtext scoreboard`")
    Grammar(settings)
    arguments = (*formats[form], *(["--layout", str(layout.absolute())] if layout else []), *["--line"] * line)
    return Job(command, arguments, f".{form}", with_readers_settled(settings), Path.cwd())


def with_readers_settled(settings: Settings) -> Settings:
    """Fetches the accurate reader or gives up on it once, not once for each file."""
    from streamtext.hub import fetch

    if settings.models:
        return replace(settings, models=settings.models.resolve())
    if settings.reader in ("auto", "ppocr"):
        try:
            fetch(offline=settings.offline)
        except ModelError as error:
            if settings.reader == "ppocr":
                raise
            log.warning("%s; going on with the built-in reader", error)
            return replace(settings, reader="builtin")
    return settings


def carry_out(batch: "Batch", workers: int | None, scheduler: str | None) -> None:
    from streamtext.batch.workers import on_this_machine
    from streamtext.cli.progress import counting
    from streamtext.cluster.client import on_cluster

    tally = Counter({"written": 0, "up to date": len(batch.outputs) - len(batch.to_do) - len(batch.refused)})
    for file, outcome in batch.refused.items():
        tally[report(file, outcome)] += 1
    try:
        with on_cluster(scheduler) if scheduler else on_this_machine(workers) as submit:
            for file, outcome in counting(batch.run(submit), len(batch.to_do)):
                if outcome.hopeless:
                    raise StreamtextError(outcome.failure)
                tally[report(file, outcome)] += 1
    except KeyboardInterrupt:
        raise StreamtextError(f"stopped with {summary(tally)}; the same command does the rest") from None
    if tally["failed"]:
        raise StreamtextError(summary(tally))
    log.info(summary(tally))


def report(file: str, outcome: Outcome) -> str:
    """Tells what there is to tell about `file`, and gives the word under which it counts."""
    for message in filter(None, [*outcome.warnings, outcome.failure]):
        log.warning(about(without_secrets(file), message))
    return "failed" if outcome.failure else "written"


def summary(tally: Counter[str]) -> str:
    return ", ".join(f"{count} {word}" for word, count in tally.items() if count or word == "written")
