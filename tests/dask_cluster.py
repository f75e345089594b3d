"""A real Dask scheduler and two workers, started as the docs say, but with every port on loopback."""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.mediamtx import free_port, wait_until

ON_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Cluster:
    """`workers` has the process for each address. They work in a folder of their own, as on another machine."""

    def __init__(self):
        self.address = f"tcp://127.0.0.1:{free_port()}"
        self.workers = {}
        self._started = []

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory()
        try:
            self.scheduler = self._start("scheduler", "--port", self.address.rpartition(":")[2], ready="Scheduler at")
            self.fill()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        for process in self._started:
            process.kill()
            process.wait()
        self._folder.cleanup()

    def fill(self):
        """Starts workers until there are two."""
        while len(self.workers) < 2:
            port = free_port()
            options = ("--no-nanny", "--nthreads", "1", "--worker-port", str(port), "--local-directory", ".")
            self.workers[f"tcp://127.0.0.1:{port}"] = self._start(
                "worker", self.address, *options, ready="Registered to"
            )

    def kill(self, address):
        (process := self.workers.pop(address)).kill()
        process.wait()

    def logs(self):
        return "".join(log.read_text() for log in Path(self._folder.name).glob("*.log"))

    def _start(self, *arguments, ready):
        log = Path(self._folder.name, f"{len(self._started)}.log")
        with log.open("w") as file:
            command = [sys.executable, "-m", "dask", *arguments, *ON_LOOPBACK]
            self._started.append(process := subprocess.Popen(command, cwd=log.parent, stdout=file, stderr=file))
        wait_until(lambda: process.poll() is not None or ready in log.read_text())
        assert process.poll() is None, log.read_text()
        return process
