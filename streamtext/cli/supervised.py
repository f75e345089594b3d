"""A command that `streamtext app` has started. It reports on standard error, and stops when standard input closes.

So it can be stopped in good order on any system, and does not outlive an app that is killed.
"""

import os
import signal
import sys
import threading
from contextlib import suppress


def is_supervised() -> bool:
    return bool(os.environ.get("STREAMTEXT_SUPERVISED"))


def is_watched() -> bool:
    """Whether anybody sees the progress: at a terminal, or on the start page."""
    return is_supervised() or sys.stderr.isatty()


def report(*words: object) -> None:
    """A line for server/start/jobs.py. Messages for people start with "streamtext:", so none passes for one."""
    with suppress(OSError):  # the app has gone, and what was read must still be saved
        sys.stderr.write(" ".join(map(str, words)) + "\n")


def stop_when_input_closes() -> None:
    # On Windows, a read that waits on standard input itself can deadlock the loading of a library.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def wait() -> None:
        os.read(pipe, 1)
        if sys.platform == "win32":  # where os.kill would run no handler
            signal.raise_signal(signal.SIGTERM)
        else:
            os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=wait, daemon=True).start()
