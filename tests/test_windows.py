"""The branches for Windows, run here against what Python's documentation says of that system."""

import errno
import io
import signal
import sys
from concurrent.futures import ProcessPoolExecutor
from types import SimpleNamespace

import pytest

from streamtext import OutputError, processes
from streamtext.outputs import writing

WINDOWS = SimpleNamespace(platform="win32", stdout=sys.stdout)


def test_a_pool_asks_for_no_more_workers_than_windows_allows(monkeypatch):
    asked = []
    monkeypatch.setattr(processes, "sys", WINDOWS)
    monkeypatch.setattr(signal, "SIGBREAK", 21, raising=False)
    monkeypatch.setattr(ProcessPoolExecutor, "__init__", lambda _, workers, *__: asked.append(workers))
    for workers in (8, 128):
        processes.ProcessPool(workers)
    assert asked == [8, 61]


def test_a_pipe_without_a_reader_is_no_failure_though_windows_calls_it_an_invalid_argument(monkeypatch, tmp_path):
    class Refusing(io.FileIO):
        def write(self, _):
            raise OSError(errno.EINVAL, "Invalid argument")

    class Pipe(writing.RecordFile, Refusing):
        pass

    with Pipe(tmp_path / "pipe", "w") as pipe:
        with pytest.raises(OutputError):
            pipe.write(b"text")
        monkeypatch.setattr(writing, "sys", WINDOWS)
        with pytest.raises(BrokenPipeError):
            pipe.write(b"text")
