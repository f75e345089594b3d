"""A batch's worker process. It calls the commands as a user would, one file after another."""

import io
import logging
import os
import pickle
import sys
import tempfile
import threading
from contextlib import chdir, redirect_stderr, redirect_stdout
from logging.handlers import BufferingHandler
from pathlib import Path
from queue import SimpleQueue

import msgspec

from streamtext.batch.task import OUTPUT, Job, Outcome
from streamtext.cli import streamtext
from streamtext.errors import ModelError, StreamtextError
from streamtext.sources.video import Video


def call(job: Job, file: str) -> str:
    """What the job's command makes of `file`."""
    with tempfile.TemporaryDirectory(prefix="streamtext-") as folder:
        output, printed = Path(folder, f"output{job.suffix}"), io.StringIO()
        arguments = [str(output) if argument == OUTPUT else argument for argument in job.arguments]
        command = streamtext.commands[job.command]
        # Standard error may be a terminal, on which the command would draw a progress bar of its own.
        with (
            chdir(folder if Path(file).is_absolute() else job.folder),
            redirect_stdout(printed),
            redirect_stderr(io.StringIO()),
            command.make_context(job.command, [*arguments, "--", file]) as context,
        ):
            context.params |= msgspec.structs.asdict(job.settings)
            command.invoke(context)
        return output.read_text("utf-8") if OUTPUT in job.arguments else printed.getvalue()


def outcome_of(job: Job, file: str) -> Outcome:
    said = BufferingHandler(capacity=1000)
    logging.getLogger("streamtext").handlers = [said]
    try:
        return Outcome(call(job, file), warnings=tuple(record.getMessage() for record in said.buffer))
    except StreamtextError as error:
        return Outcome(failure=str(error), hopeless=isinstance(error, ModelError))
    except SystemExit:  # the command has logged the cause
        return Outcome(failure=said.buffer[-1].getMessage())
    except Exception as error:  # a bug that one file brings out must not cost the rest
        return Outcome(failure=f"{type(error).__name__}: {error}")


def listen(requests: SimpleQueue[tuple[Job, str]]) -> None:
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)  # the batch has gone, so nobody wants the file in hand


def main() -> None:
    Video.threads = 1  # the other cores have workers of their own
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not pass for a reply
    requests = SimpleQueue[tuple[Job, str]]()
    threading.Thread(target=listen, args=(requests,), daemon=True).start()
    while True:
        pickle.dump(outcome_of(*requests.get()), replies)
        replies.flush()


if __name__ == "__main__":
    main()
