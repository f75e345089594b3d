"""The image's health check, against real servers."""

import os
import socket
import subprocess
import sys
from pathlib import Path

from yarl import URL

CHECK = Path(__file__).parents[1] / "docker/healthcheck.py"
TOKEN = "12345678"


def port_of(process):
    return URL(next(line for line in process.stderr if "watch at" in line).split()[-1]).port


def complaint(port, token=TOKEN):
    variables = os.environ | {"STREAMTEXT_PORT": str(port), "STREAMTEXT_TOKEN": token}
    done = subprocess.run([sys.executable, CHECK], env=variables, capture_output=True, text=True)
    assert done.returncode == bool(done.stderr)
    return done.stderr


def test_the_idle_start_page_is_healthy_until_it_is_killed(start, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))  # where the certificate is kept
    port = port_of(process := start("app", "--port", 0, "--https", "--token", TOKEN))
    assert complaint(port) == complaint(port, token="") == ""
    assert "Give the access token" in complaint(port, token="another-token")
    process.kill()
    process.wait()
    assert complaint(port).startswith("streamtext does not answer")


def test_a_camera_that_is_away_is_unhealthy(start, builtin_reader):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        process = start("run", f"rtsp://127.0.0.1:{closed.getsockname()[1]}/dock", "--serve", "--port", 0)
        assert '"healthy": false' in complaint(port_of(process))
