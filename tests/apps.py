"""`streamtext app` in a process of its own, and plain HTTP calls to it."""

import json
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

import urllib3

from tests.clips import blank, text_box, with_text

LINES = ["Good morning", "How are you?"]


def subtitled(text):
    return with_text(blank(480, 270), text, ((480 - text_box(text, (0, 0), 24)[2]) // 2, 220), 24)


def film():
    """Four seconds at 25 frames a second, with LINES from 0.4 to 1.2 s and from 1.4 to 2.4 s."""
    cues = ("", 10), (LINES[0], 20), ("", 5), (LINES[1], 25), ("", 40)
    return [picture for text, count in cues for picture in [subtitled(text)] * count]


def eventually(condition):
    deadline = time.monotonic() + 90
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


@dataclass
class App:
    process: subprocess.Popen
    url: str
    folder: Path
    token: str | None

    def call(self, method, path, body=None, **headers):
        headers = ({"Authorization": f"Bearer {self.token}"} if self.token else {}) | headers
        body = json.dumps(body) if isinstance(body, dict) else body
        return urllib3.request(method, self.url + path, body=body, headers=headers, retries=False, timeout=90)

    def upload(self, content, name):
        return self.call("POST", f"start/uploads?{urlencode({'name': name})}", content)

    def start(self, source, kind, **order):
        return self.call("POST", "start/jobs", {"source": source["id"], "kind": kind, **order})

    def jobs(self):
        return self.call("GET", "start/jobs").json()

    def newest_when(self, condition):
        return eventually(lambda: condition(job := self.jobs()[0]) and job)

    def uploads(self):
        return [file for file in self.folder.glob(".uploads/*/**/*") if file.is_file()]


@contextmanager
def running_app(folder, *options, token=None, command="app"):
    arguments = [command, "--port", "0", "--reader", "builtin", "--folder", folder, *options]
    arguments += ["--token", token] if token else []
    call = [sys.executable, "-m", "streamtext", *map(str, arguments)]
    with subprocess.Popen(call, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            said = process.stderr.readline()
            assert "watch at" in said, said + process.stderr.read()
            yield App(process, re.search(r"http://\S+", said)[0], folder, token)
        finally:
            process.send_signal(signal.SIGINT)
        assert process.communicate()[1] == ""
