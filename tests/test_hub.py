"""The download, against a stand-in hub on loopback that serves the real model."""

import hashlib
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import pytest
import yaml

from streamtext.hub import RAPIDOCR_MODEL, REPOSITORY
from streamtext.inference import shared_network
from tests.clips import blank, with_text


@pytest.fixture(scope="module")
def published(ppocr_folder):
    """The files as the publisher has them: the characters are in the YAML, and not in the model."""
    model = ppocr_folder / RAPIDOCR_MODEL
    characters = shared_network(model).metadata["character"].split("\n")
    configuration = yaml.dump({"PostProcess": {"character_dict": characters}}, Dumper=yaml.CDumper, allow_unicode=True)
    anonymous = b"xharacter".join(model.read_bytes().rsplit(b"character", 1))
    return {"inference.onnx": anonymous, "inference.yml": configuration.encode()}


@pytest.fixture
def hub(published):
    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.requests.append(self.path)
            body = server.files.get(self.path.removeprefix(f"/{REPOSITORY}/resolve/main/"), b"")
            self.send_response(200 if body else 403)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", hashlib.sha256(body).hexdigest())
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            return body

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.requests = published, []
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def read(hub, tmp_path):
    cv2.imwrite(str(tmp_path / "sign.png"), with_text(blank(), "Exit 9"))
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("STREAMTEXT_", "HF_"))}
    environment |= {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HOME": str(tmp_path / "cache")}
    command = [sys.executable, "-m", "streamtext", "image", tmp_path / "sign.png"]
    return lambda *flags: subprocess.run([*command, *flags], env=environment, capture_output=True, text=True)


def test_the_reader_is_fetched_once_and_nothing_else_is_asked(hub, read):
    assert read("--reader", "ppocr").stdout == "Exit 9\n"
    assert {path.rpartition("/")[2] for path in hub.requests} == {"inference.onnx", "inference.yml"}
    hub.requests.clear()
    assert read("--reader", "ppocr").stdout == "Exit 9\n"
    assert hub.requests == []


def test_offline_contacts_no_hub(hub, read):
    assert read("--offline").stdout == "Exit 9\n"
    assert hub.requests == []


def test_a_refusing_hub_costs_one_line_and_the_built_in_reader_goes_on(hub, read):
    hub.files = {}
    done = read()
    assert (done.returncode, done.stdout) == (0, "Exit 9\n")
    (line,) = done.stderr.splitlines()
    assert "built-in reader" in line
    assert read("--reader", "ppocr").returncode == 1


def test_a_folder_without_the_model_is_an_error(read, tmp_path):
    done = read("--models", tmp_path)
    assert done.returncode == 1
    assert "holds neither" in done.stderr
