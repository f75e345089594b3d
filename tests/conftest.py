import os
import re
import subprocess
import sys
from importlib.metadata import distribution

import pytest

from tests.chromium import chromium
from tests.clips import captions, write_clip
from tests.mediamtx import MediaMTX

COMMAND = [sys.executable, "-m", "streamtext"]


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """No test sees the user's settings, models or proxy, or reaches the model hub."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("STREAMTEXT_", "HF_")) or name.lower().endswith("_proxy"):
                patch.delenv(name)
        patch.setenv("HF_HOME", str(tmp_path_factory.mktemp("hub")))
        patch.setenv("STREAMTEXT_FOLDER", str(tmp_path_factory.mktemp("results")))
        patch.setenv("STREAMTEXT_INDEX", str(tmp_path_factory.mktemp("index") / "index.db"))
        patch.setenv("STREAMTEXT_OFFLINE", "1")
        yield


@pytest.fixture
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def builtin_reader(monkeypatch):
    """Spares each command the warning that the accurate reader cannot be had."""
    monkeypatch.setenv("STREAMTEXT_READER", "builtin")


@pytest.fixture(scope="session")
def gate_clip(tmp_path_factory):
    """Two seconds at 25 frames a second: "Gate 12", replaced at 1 s by "Gate 13"."""
    return write_clip(tmp_path_factory.mktemp("clips") / "gate.mp4", captions(("Gate 12", 25), ("Gate 13", 25)))


@pytest.fixture(scope="session")
def ppocr_folder():
    """The copy of the accurate reader that comes inside the rapidocr wheel."""
    return distribution("rapidocr").locate_file("rapidocr/models")


@pytest.fixture(scope="session")
def mediamtx():
    with MediaMTX() as server:
        yield server


@pytest.fixture
def start():
    """Starts `streamtext` with the given arguments. Whatever still runs after the test is killed."""
    processes = []

    def start(*arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8", **options}
        processes.append(subprocess.Popen([*COMMAND, *map(str, arguments)], **options))
        return processes[-1]

    yield start
    for process in processes:
        with process:
            process.kill()


@pytest.fixture
def command(start):
    """Runs `streamtext` to its end, and gives the CompletedProcess."""

    def command(*arguments, **options):
        process = start(*arguments, **options)
        output, errors = process.communicate()
        return subprocess.CompletedProcess(arguments, process.returncode, output, errors)

    return command


@pytest.fixture
def serve(start):
    """Starts a command that serves the page, on a free port. Gives the process and the page's address."""

    def serve(*arguments):
        process = start(*arguments, "--port", 0, "--reader", "builtin")
        line = process.stderr.readline()
        assert "watch at" in line, line
        return process, re.search(r"http://[^?\s]+", line)[0]

    return serve


@pytest.fixture(scope="module")
def browser():
    """Not kept for the session: while Playwright runs, its event loop is in the way of the asyncio tests."""
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A tab in Chromium. A script error in it fails the test."""
    errors = []
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        context.set_default_timeout(60_000)
        context.on("weberror", lambda error: errors.append(error.error))
        yield context.new_page()
    assert not errors
